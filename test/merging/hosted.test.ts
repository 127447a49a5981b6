// Hosted mode, merged as a host does it: in a clone with no driver, where no attribute counts.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fold, history, redact, repair } from '../../src/index.ts';
import { project } from '../helpers/store.ts';
import { assertFails, assertVerifies, LOG, pathsIn, started } from './helpers.ts';

const hosted = () => started(undefined, { hosted: true });
const hostOf = (repo) => project(repo.clone().write({ '.git/info/attributes': '* !merge !text !eol\n' }));
const incoming = (repo) =>
  readdirSync(join(repo.path, '.selvedge/incoming'))
    .filter((name) => name !== '.keep')
    .sort()
    .map((name) => `.selvedge/incoming/${name}`);
const served = async (store) =>
  (await history(store, { limit: 1000 })).result.map(({ entity_path }) => entity_path).sort();

const BUTTONS = [
  (host, branch) => host.git('merge', '--no-ff', '--no-edit', branch),
  (host, branch) => [host.git('merge', '--squash', branch), host.commit('Squash')],
  (host, branch) => host.git('cherry-pick', `main..${branch}`),
];

test('twenty branches from one commit merge, squash and rebase in turn, around folds', async () => {
  const { repo, log } = await hosted();
  const paths = ['first'];
  for (let number = 0; number < 20; number++) {
    repo.git('switch', '-qc', `pr-${number}`, 'main');
    for (const part of number % 4 === 0 ? ['a', 'b'] : ['a']) {
      paths.push((await log(`${number}/${part}`, 'add')).entity_path);
      repo.commit(`Add ${number}/${part}`);
    }
  }
  repo.git('switch', '-q', 'main');
  const host = hostOf(repo);
  for (let number = 0; number < 20; number++) {
    BUTTONS[number % 3](host.repo, `origin/pr-${number}`);
    if (number % 7 !== 6) continue;
    await assertVerifies(host.store);
    // A fold is made in someone's clone, and arrives as a pull request.
    const folder = project(host.repo.clone());
    await fold(folder.store);
    folder.repo.commit('Fold');
    host.repo.git('fetch', '-q', folder.repo.path, 'main');
    BUTTONS[number % 3](host.repo, 'FETCH_HEAD');
  }
  assert.equal(host.repo.run('git', ['config', 'merge.selvedge.driver']).status, 1);
  assert.deepEqual(await served(host.store), paths.sort());
  await assertVerifies(host.store, { deep: true });

  const lines = [LOG, ...incoming(host.repo)].map((name) => host.repo.read(name)).join('');
  await fold(host.store);
  assert.equal(host.repo.read(LOG), lines);
  assert.deepEqual(readdirSync(join(host.repo.path, '.selvedge/incoming')), ['.keep']);
  await assertVerifies(host.store, { deep: true });
  assert.deepEqual((await fold(host.store)).result, { files: 0, moved: 0, deleted: 0, grafts: 0 });
});

test('a fold grafts the parent that a pick left behind, and takes that parent in later', async () => {
  const { repo, store, log } = await hosted();
  repo.git('switch', '-qc', 'topic');
  for (const path of ['left', 'picked']) {
    await log(path, 'add');
    repo.commit(path);
  }
  repo.git('switch', '-q', 'main');
  repo.git('cherry-pick', 'topic');
  await fold(store);
  repo.commit('Fold');
  await assertVerifies(store);
  repo.git('merge', '--no-edit', 'topic');
  await fold(store);
  assert.deepEqual(pathsIn(repo), ['first', 'picked', 'graft', 'left']);
  await assertVerifies(store, { deep: true });
});

test('a fold puts parents first, whatever the clocks said', async () => {
  const { repo, store, log, clock } = await hosted();
  clock.now -= 3_600_000;
  await log('second', 'add');
  await fold(store);
  assert.deepEqual(pathsIn(repo), ['first', 'second']);
});

test('a fold keeps a valid line whose hash an edited line of the log claims', async () => {
  const { repo, store } = await hosted();
  const valid = repo.read(incoming(repo)[0]);
  const edited = valid.replace('add of', 'forged');
  repo.write({ [LOG]: edited });
  await fold(store);
  assert.equal(repo.read(LOG), edited + valid);
});

test('a fold refuses an edited line, and excuses none that was deleted from the middle of a file', async () => {
  const { repo, store, log } = await hosted();
  for (const path of ['a', 'b', 'c']) await log(path, 'add');
  const name = incoming(repo).at(-1);
  const [a, b, c] = repo.read(name).split('\n');
  repo.write({ [name]: `${a}\n${b.replace('add of', 'forged')}\n${c}\n` });
  await assert.rejects(fold(store), /line 2 .* was edited/);
  repo.write({ [name]: `${a}\n${c}\n` });
  await assert.rejects(fold(store), /line 2 .* names a parent/);
  assert.equal(repo.read(LOG), '');
});

test('redact changes no committed file, and the fold deletes the line', async () => {
  const { repo, store } = await hosted();
  const [{ id }] = (await history(store)).result;
  const { warnings } = await redact(store, { id });
  assert.match(warnings.join('\n'), /selvedge fold/);
  assert.match(repo.git('status', '--porcelain'), /^\?\? \S+jsonl$/);
  repo.commit('Redact');
  await assertVerifies(store);
  assert.equal((await fold(store)).result.deleted, 1);
  assert.deepEqual(pathsIn(repo), ['tombstone']);
  await assertVerifies(store, { deep: true });
});

test('redact keeps text that was never committed out of git', async () => {
  const { repo, store, log } = await hosted();
  await redact(store, await log('env/KEY', 'add', { reasoning: 'hunter2' }));
  repo.commit('Add a key');
  assert.doesNotMatch(repo.git('log', '-p'), /hunter2/);
  await assertVerifies(store);
});

test('a write deletes a redacted line that came back in an uncommitted file, and changes no committed one', async () => {
  const { repo, store, log } = await hosted();
  await redact(store, (await history(store)).result[0]);
  repo.commit('Redact');
  const secret = await log('env/KEY', 'add', { reasoning: 'hunter2' });
  const file = incoming(repo).find((name) => repo.read(name).includes('hunter2'));
  const line = repo.read(file);
  await redact(store, secret);
  repo.write({ [file]: line + repo.read(file) });
  await log('later', 'add');
  assert.doesNotMatch(repo.git('status', '--porcelain'), /^ ?M/m);
  repo.commit('More');
  assert.doesNotMatch(repo.git('log', '-p'), /hunter2/);
  await assertVerifies(store);
});

test('repair restores a deleted file into a new one', async () => {
  const { repo, store } = await hosted();
  rmSync(join(repo.path, incoming(repo)[0]));
  repo.commit('Tidy');
  await assertFails(store);
  await repair(store, { apply: true });
  assert.match(repo.git('status', '--porcelain'), /^\?\? \S+jsonl$/);
  await assertVerifies(store);
});
