import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as library from '../../src/index.ts';
import { PROJECT } from '../helpers/sandbox.ts';

test('the manual names everything that the library exports', () => {
  const manual = readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(join(PROJECT, 'docs', name), 'utf8'))
    .join('\n');
  const names = Object.keys(library);
  assert.ok(names.includes('priorAttempts'));
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\`${name}[\`(]|\\b${name}\\(`).test(manual)),
    [],
  );
});
