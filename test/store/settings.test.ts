import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSettings, settingsFrom } from '../../src/store/settings.ts';
import { project } from '../helpers/store.ts';

test('a bad setting is named with its line or its allowed values, and a BOM changes nothing', async () => {
  assert.match((await settingsFrom('gate = "Strict"')).problems[0], /must be one of "once", "strict", "off"/);
  assert.match((await settingsFrom('\n\ngate = strict')).problems[0], /fix line 3/);
  assert.equal((await settingsFrom('\ufeffgate = "off"\r\n')).gate, 'off');
});

test('kept settings follow every change to the file and to the environment', async () => {
  const { repo, store, log } = project();
  await log('a', 'add');
  const gateWith = async (env) => (await readSettings({ ...store, env })).gate;
  for (const gate of ['off', 'off', 'strict', 'off']) {
    repo.write({ '.selvedge/config.toml': `gate = "${gate}"\n` });
    assert.deepEqual(
      [await gateWith({}), await gateWith({ SELVEDGE_GATE: 'once' }), await gateWith({}), await gateWith({})],
      [gate, 'once', gate, gate],
    );
  }
  repo.write({ '.selvedge/config.toml': 'gate = 1\n' });
  for (const _ of [1, 2]) assert.equal((await readSettings(store)).problems.length, 1);
});
