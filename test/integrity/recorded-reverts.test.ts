import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init, priorAttempts } from '../../src/index.ts';
import { project } from '../helpers/store.ts';
import { assertOutcome, attempt, plainRepo } from './scene.ts';

const outcomes = async ({ store }, entity_path) =>
  (await priorAttempts(store, { entity_path })).result.map(({ outcome }) => outcome);
const types = (repo) => repo.logLines().map((line) => JSON.parse(line).change_type ?? 'graft');

for (const hosted of [false, true]) {
  for (const place of ['the tip', 'an inner commit']) {
    test(`a git revert of ${place} is recalled in a fresh clone, and recorded by the next write${hosted ? ', in hosted mode' : ''}`, async () => {
      const { repo, store, log } = project();
      await init(store, { hosted });
      repo.commit('Start');
      await log('cache.ts', 'add');
      const target = repo.commit('Use Redis (#1)', { 'cache.ts': 'redis' });
      if (place !== 'the tip') {
        await log('other.ts', 'add');
        repo.commit('Go on');
      }
      repo.git('revert', '--no-commit', target);
      repo.commit('Revert "Use Redis (#1)" (#2)\n\nIt lost sessions.');

      const clone = project(repo.clone());
      assert.deepEqual(await outcomes(clone, 'cache.ts'), ['reverted']);
      assert.match(clone.repo.cli('prior-attempts', 'cache.ts').stdout, /It lost sessions/);
      assert.equal(clone.repo.cli('verify', '--base', 'HEAD~').status, 0);
      await clone.log('next.ts', 'add');
      clone.repo.commit('Next');
      await assertOutcome(clone.repo, [0], { deep: true });
      assert.deepEqual(await outcomes(project(clone.repo.clone('--depth=1')), 'cache.ts'), ['reverted']);

      clone.repo.git('revert', '--no-edit', 'HEAD~');
      assert.deepEqual(await outcomes(clone, 'cache.ts'), ['reopened']);
    });
  }
}

test('a revert that is logged after the git revert closes that attempt, once', async () => {
  const { repo, log } = project(plainRepo());
  attempt(repo, 'a');
  const { id } = await log('a', 'modify');
  repo.commit('Try', { a: 'tried' });
  repo.git('revert', '--no-edit', 'HEAD');
  assert.deepEqual((await log('a', 'revert')).closes, [id]);
  await log('b', 'add');
  assert.deepEqual(types(repo), ['add', 'modify', 'revert', 'add']);
});

test('the next write grafts a parent that stayed on another branch', async () => {
  const { repo, log } = project(plainRepo());
  repo.git('switch', '-qc', 'side');
  for (const path of ['a', 'b']) attempt(repo, path);
  const [, line] = repo.logLines();
  repo.git('switch', '-q', 'main');
  repo.writeLog([line]).commit('Pick b');
  await log('c', 'add');
  repo.commit('Next');
  await assertOutcome(repo.clone('--single-branch'), [0], { deep: true });
});
