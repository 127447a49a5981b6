// Stores that releases wrote. Every later release must open and verify them, so these fixtures never change.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gitRepo, PROJECT } from '../helpers/sandbox.ts';

function storeFrom(folder) {
  const repo = gitRepo();
  cpSync(join(PROJECT, folder), join(repo.path, '.selvedge'), {
    recursive: true,
    filter: (path) => !path.endsWith('local'),
  });
  repo.commit('Start', { 'a.txt': 'a\n' });
  return repo;
}

test('a store of format 1, with every kind of record, opens whole and verifies', () => {
  const repo = storeFrom('test/project/fixtures/format-1');
  assert.equal(repo.json('verify', '--deep').exit_code, 0);
  assert.deepEqual(
    repo
      .json('history')
      .map((row) => [row.change_type, row.entity_path, ...(row.labels ?? [])].join(' '))
      .reverse(),
    [
      'reject src/typed.ts unchained',
      'add scratch.txt',
      'reject users.card_pan',
      'add src/cache.ts',
      'revert src/cache.ts',
      'reject deps/redis',
      'rename src/cache.ts',
      'create src/prices.ts',
      'supersede deps/redis',
      'reject env/VENDOR_KEY redacted',
    ],
  );
  const outcome = (path) => repo.json('prior-attempts', path).map((row) => [row.outcome, row.outcome_reasoning]);
  assert.deepEqual(outcome('src/prices.ts'), [['reverted', 'Served old prices.']]);
  assert.deepEqual(outcome('deps/redis'), [['reopened', 'One more service; chose a Map instead.']]);
  assert.match(outcome('users')[0][1], /缓存 😀$/);

  const { next, open, facts, decisions } = repo.json('resume', '--task', 'release');
  assert.deepEqual(
    [next, open, facts, decisions].map(([claim]) => claim.text),
    ['Write the broadcaster', 'Broadcast prices', 'The tests pass', 'Use one queue'],
  );
  // The state of a tree is computed from SHA-1 blob ids here.
  if (repo.git('rev-parse', '--show-object-format') === 'sha1') assert.equal(facts[0].verdict, 'verified');

  repo.json('log', 'src/next.ts', 'add', '-r', 'Written by a later release');
  assert.equal(repo.json('verify').exit_code, 0);
});

test("the project's own log verifies", () => {
  const repo = storeFrom('.selvedge');
  assert.ok(repo.json('status').standing_verdicts > 0);
  assert.equal(repo.json('verify').exit_code, 0);
});
