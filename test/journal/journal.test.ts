import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkChain } from '../../src/chain/check.ts';
import { forget, history, init, listRecoverable, priorAttempts, recover, status } from '../../src/index.ts';
import { LogFiles } from '../../src/store/log-files.ts';
import { Folder } from '../helpers/sandbox.ts';
import { DAY, project } from '../helpers/store.ts';

async function started(options) {
  const setting = project();
  await init(setting.store, options);
  await setting.log('README.md', 'add');
  setting.repo.commit('Start');
  return setting;
}

const recall = async ({ store }, entity_path) =>
  (await priorAttempts(store, { entity_path })).result.map(({ outcome, origin }) => [outcome, origin]);
const types = async ({ store }, entity_path) =>
  (await history(store, { entity_path })).result.map((row) => row.change_type).reverse();

function assertWhole({ store }) {
  const log = new LogFiles(store.dir);
  assert.deepEqual(checkChain(log.lines(), (position) => log.lineAt(position)).findings, []);
  log.close();
}

test('an attempt that reset --hard took comes back with its revert', async () => {
  const setting = await started();
  await setting.log('src/other.ts', 'add');
  const attempt = await setting.log('src/cache.ts', 'add');
  setting.repo.git('reset', '--hard');
  assert.deepEqual((await setting.log('src/cache.ts', 'revert')).closes, [attempt.id]);
  assert.deepEqual(await types(setting, 'src'), ['add', 'revert']);
  assertWhole(setting);
});

test("a revert does not close another branch's attempt", async () => {
  const setting = await started();
  setting.repo.git('switch', '-c', 'other');
  await setting.log('src/cache.ts', 'add');
  setting.repo.commit('Try');
  setting.repo.git('switch', 'main');
  assert.equal((await setting.log('src/cache.ts', 'revert')).closes, undefined);
});

for (const undo of [['checkout', '.'], ['reset', '--hard'], ['stash']]) {
  test(`a rejection still answers after git ${undo.join(' ')}, and history stays true to the branch`, async () => {
    const setting = await started();
    await setting.log('deps/redis', 'reject');
    assert.deepEqual(await recall(setting, 'deps/redis'), [['rejected', undefined]]);
    setting.repo.git(...undo);
    assert.deepEqual(await recall(setting, 'deps/redis'), [['rejected', 'branch main']]);
    assert.deepEqual(await types(setting, 'deps/redis'), []);
  });
}

test('a verdict outlives its branch, is named as unheld, and is recovered with its attempt', async () => {
  const setting = await started();
  const { repo, store, log } = setting;
  repo.git('switch', '-c', 'try');
  await log('src/noise.ts', 'add');
  await log('deps/redis', 'add');
  await log('deps/redis', 'revert');
  repo.commit('Try');
  repo.git('switch', 'main');
  const unheld = async () => (await listRecoverable(store)).result.map((row) => row.unheld);
  assert.deepEqual(await unheld(), [undefined, undefined]);
  repo.git('branch', '-D', 'try');
  assert.deepEqual(await recall(setting, 'deps/redis'), [['reverted', 'branch try']]);
  assert.deepEqual(await unheld(), [undefined, true]);
  assert.equal((await listRecoverable(store, { all: true })).result.length, 3);

  await recover(store);
  assert.deepEqual(await recall(setting, 'deps/redis'), [['reverted', undefined]]);
  assert.deepEqual((await recover(store)).result.restored, []);
  // The parent that was grafted over now comes back below its child.
  await recover(store, { all: true });
  await log('src/next.ts', 'add');
  assertWhole(setting);
});

test('a sibling worktree sees a rejection at once, and its supersede', async () => {
  const setting = await started();
  const sibling = project(new Folder());
  setting.repo.git('worktree', 'add', '-b', 'side', sibling.repo.path);
  const side = project(sibling.repo);
  assert.deepEqual(await recall(side, 'deps/redis'), []);
  await setting.log('deps/redis', 'reject');
  await side.log('src/own.ts', 'add');
  assert.deepEqual(await recall(side, 'deps/redis'), [['rejected', 'branch main']]);
  assert.equal((await listRecoverable(side.store)).result[0].unheld, undefined);
  await setting.log('deps/redis', 'supersede');
  assert.deepEqual(await recall(side, 'deps/redis'), [['reopened', 'branch main']]);
});

test('superseding a verdict from the journal brings it into the log', async () => {
  const setting = await started();
  await setting.log('deps/redis', 'add');
  await setting.log('deps/redis', 'revert');
  setting.repo.git('reset', '--hard');
  await setting.log('deps/redis', 'supersede');
  assert.deepEqual(await types(setting, 'deps/redis'), ['add', 'revert', 'supersede']);
  assertWhole(setting);
});

test('a supersede that was discarded does not lift a committed verdict', async () => {
  const setting = await started();
  await setting.log('deps/redis', 'reject');
  setting.repo.commit('Reject');
  await setting.log('deps/redis', 'supersede');
  setting.repo.git('reset', '--hard');
  assert.deepEqual(await recall(setting, 'deps/redis'), [['rejected', undefined]]);
});

test('the journal forgets on request', async () => {
  const setting = await started();
  const { id } = await setting.log('deps/redis', 'reject');
  setting.repo.git('reset', '--hard');
  assert.equal((await recall(setting, 'deps/redis')).length, 1);
  await assert.rejects(forget(setting.store, ['zzzz']), { code: 'not_found' });
  await forget(setting.store, [id.slice(0, 6)]);
  assert.deepEqual(await recall(setting, 'deps/redis'), []);
});

test('the journal forgets what the default branch has held for 90 days, and nothing else', async () => {
  const setting = await started();
  const { repo, log, clock } = setting;
  await log('deps/held', 'reject');
  repo.commit('Reject');
  await log('deps/lost', 'reject');
  const journal = () => repo.read('.git/selvedge/_selvedge/log.jsonl');
  for (const [days, isKept] of [
    [80, true],
    [100, false],
  ]) {
    clock.now = Date.now() + days * DAY;
    repo.git('reset', '--hard');
    await log('src/a.ts', 'modify');
    assert.deepEqual([journal().includes('deps/held'), journal().includes('deps/lost')], [isKept, true]);
  }
});

test('a rejection in a pull request that was closed reaches another clone', async () => {
  const author = await started();
  const other = project(author.repo.clone());
  author.repo.git('switch', '-c', 'pr');
  await author.log('src/unshipped.ts', 'add');
  await author.log('deps/redis', 'reject');
  author.repo.commit('Try');
  other.repo.git('fetch', 'origin', 'pr');
  await recover(other.store, { from: 'FETCH_HEAD' });
  assert.deepEqual(await recall(other, 'deps/redis'), [['rejected', undefined]]);
  assert.deepEqual(await types(other, 'src'), []);
  assertWhole(other);
  await assert.rejects(recover(other.store, { from: '--output=x' }), { code: 'bad_input' });
});

test('a write succeeds where the journal cannot be written', async () => {
  const setting = await started();
  rmSync(join(setting.repo.path, '.git/selvedge'), { recursive: true });
  setting.repo.write({ '.git/selvedge': 'not a folder' });
  await setting.log('deps/redis', 'reject');
  assert.deepEqual(await recall(setting, 'deps/redis'), [['rejected', undefined]]);
});

test('in hosted mode each commit gets one file, and a committed file never changes', async () => {
  const setting = await started({ hosted: true });
  const { repo, log } = setting;
  const sizes = () =>
    readdirSync(join(repo.path, '.selvedge/incoming'))
      .sort()
      .slice(1)
      .map((name) => repo.read(`.selvedge/incoming/${name}`).split('\n').length - 1);
  await log('a', 'add');
  await log('b', 'add');
  assert.deepEqual(sizes(), [1, 2]);
  repo.commit('Two');
  repo.git('reset', '--soft', 'HEAD~');
  await log('c', 'add');
  assert.deepEqual(sizes(), [1, 2, 1]);
  assert.deepEqual(repo.logLines(), []);
  assertWhole(setting);
});

test('counts that were kept follow the journal, though the log stays as it is', async () => {
  const { repo, store, log } = await started();
  const lost = [];
  for (const path of ['deps/a', 'deps/b']) lost.push(await log(path, 'reject', { expires_when: 'date:2020-01-01' }));
  repo.git('checkout', '.');
  const counts = async () => {
    const { standing_verdicts, needs_review } = (await status(store)).result;
    return [standing_verdicts, needs_review.total];
  };
  assert.deepEqual(
    [await counts(), await counts()],
    [
      [2, 2],
      [2, 2],
    ],
  );
  await forget(store, [lost[0].id]);
  assert.deepEqual(await counts(), [1, 1]);
});
