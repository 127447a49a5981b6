import assert from 'node:assert/strict';
import { test } from 'node:test';
import { settingsFrom } from '../../src/store/settings.ts';

test('a bad setting is named with its line or its allowed values, and a BOM changes nothing', async () => {
  assert.match((await settingsFrom('gate = "Strict"')).problems[0], /must be one of "once", "strict", "off"/);
  assert.match((await settingsFrom('\n\ngate = strict')).problems[0], /fix line 3/);
  assert.equal((await settingsFrom('\ufeffgate = "off"\r\n')).gate, 'off');
});
