import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertVerifies, pathsIn, started } from './helpers.ts';

test('recover lists, forgets and restores what a reset took away', async () => {
  const { repo, store, log } = await started();
  await log('plain', 'modify');
  const kept = await log('deps/redis', 'reject', { reasoning: 'No \x1b[2Jmore services' });
  const unwanted = await log('deps/kafka', 'reject');
  repo.git('reset', '-q', '--hard');

  assert.match(repo.cli('recover').stdout, /deps\/redis +\[from branch main; no branch holds it\] No \\u001b\[2Jmore/);
  assert.equal(repo.json('recover', '--all').length, 3);
  assert.equal(repo.cli('recover', '--forget').status, 2);
  assert.match(repo.cli('recover', '--forget', unwanted.id.slice(0, 8)).stdout, /Forgot 1 record/);
  assert.deepEqual(pathsIn(repo), ['first']);

  assert.deepEqual(
    repo.json('recover', '--apply').restored.map(({ id }) => id),
    [kept.id],
  );
  assert.deepEqual(pathsIn(repo), ['first', 'deps/redis', 'graft']);
  await assertVerifies(store);
});

test('recover --from brings another clone the verdict of a pull request that was closed', async () => {
  const origin = await started();
  const clone = origin.repo.clone();
  await origin.log('deps/redis', 'reject');
  origin.repo.git('update-ref', 'refs/pull/42/head', origin.repo.commit('Try Redis'));
  clone.git('fetch', '-q', 'origin', 'pull/42/head');
  assert.match(clone.cli('recover', '--from', 'FETCH_HEAD', '--apply').stdout, /Restored 1 record/);
  assert.deepEqual(pathsIn(clone), ['first', 'deps/redis']);
});
