// A logged attempt, a git revert, an import, the gate and a supersede, as one team meets them in turn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  checkChange,
  editFromTexts,
  importFromGit,
  init,
  logChange,
  priorAttempts,
  sessionDigest,
  supersede,
} from '../../src/index.ts';
import { project } from '../helpers/store.ts';
import { NO_GIT } from './scene.ts';

const FILES = ['a.ts', 'b.ts', 'c.ts'];
const BASE = 'export const version = 1;\n';
const pooled = (file) =>
  `${BASE}const pool = createPool('${file}', { size: 20 });\npool.on('error', report('${file}'));\n`;
const each = (text) => Object.fromEntries(FILES.map((file) => [file, text(file)]));

/** Three files change, two of them are logged with no diff, and git reverts the commit. */
async function reverted() {
  const scene = project();
  await init(scene.store, {});
  scene.repo.commit(
    'Start',
    each(() => BASE),
  );
  for (const file of FILES.slice(0, 2)) await scene.log(file, 'modify', { reasoning: 'Cut the latency' });
  scene.repo.commit('Pool connections', each(pooled));
  scene.repo.git('revert', '--no-edit', 'HEAD');
  return { ...scene, commit: scene.repo.git('rev-parse', 'HEAD').trim() };
}

/** The files in which the gate denies a text. */
async function denied(store, text = pooled) {
  const edits = FILES.map((file) => editFromTexts(file, BASE, text(file)));
  const { result } = await checkChange(store, { edits, installs: [], sql: [] });
  return result.flatMap(({ denies, path }) => (denies ? path : [])).sort();
}

test('the code of an attempt that was logged without a diff is known when it comes back', async () => {
  const { store, log } = await reverted();
  await sessionDigest(store, {});
  assert.deepEqual(await denied(store), ['a.ts', 'b.ts']);
  await log('a.ts', 'revert', { reasoning: 'The proxy allows ten' });
  assert.deepEqual(await denied(store), ['a.ts', 'b.ts']);
  assert.deepEqual(await denied(store, () => `${BASE}export const unrelated = latency();\n`), []);
});

test('clones with and without a git program record the same diff', async () => {
  const { repo } = await reverted();
  for (const env of [{}, NO_GIT]) {
    const clone = project(repo.clone(), env);
    await clone.log('next.ts', 'add');
    const revert = clone.repo
      .logLines()
      .map((line) => JSON.parse(line))
      .find(({ change_type, entity_path }) => change_type === 'revert' && entity_path === 'a.ts');
    assert.deepEqual(revert.diff.split('\n').slice(1), [
      "-const pool = createPool('a.ts', { size: 20 });",
      "-pool.on('error', report('a.ts'));",
    ]);
  }
});

test('an import adds the files that the logged revert leaves out, unless it was superseded', async () => {
  const { store } = await reverted();
  assert.equal((await importFromGit(store)).result.added, 2);
  assert.deepEqual(await denied(store), FILES);
  assert.equal((await importFromGit(store)).result.added, 0);

  const lifted = await reverted();
  await lifted.log('a.ts', 'supersede');
  assert.equal((await importFromGit(lifted.store)).result.added, 0);
});

test('the hash of a revert commit lifts its verdicts on every file, and a single supersede says so', async () => {
  const { store, commit, log } = await reverted();
  await importFromGit(store);
  await log('d.ts', 'reject', { git_commit: commit });
  const lift = (entity_path, supersedes) =>
    logChange(store, {
      entity_path,
      supersedes,
      change_type: 'supersede',
      reasoning: 'The proxy now allows a hundred',
    });
  await assert.rejects(lift('d.ts', commit), /No record has the id/);

  const { warnings } = await lift('a.ts', undefined);
  assert.deepEqual(await denied(store), ['b.ts', 'c.ts']);
  const [, path, hash] = /still stands on .* supersede (\S+) --supersedes (\w+)/.exec(warnings.join());
  const all = await supersede(store, { entity_path: path, supersedes: hash, reasoning: 'The proxy allows a hundred' });
  assert.deepEqual([all.result.entity_path, all.warnings, await denied(store)], [path, [], []]);
  assert.equal(all.result.status_line, '2 verdicts were lifted in all. No verdict stands on it now.');
  assert.match((await sessionDigest(store, {})).result, /Standing verdicts:\n- d\.ts rejected[^\n]*\n[^-]/);
});

test('the digest says what a revert undid', async () => {
  const { store } = await reverted();
  assert.match((await sessionDigest(store, {})).result, /gives no reason.* Tried: "Cut the latency"/);
});

test('reverting a revert from before the store began re-opens its imported story, while that holds', async () => {
  const { repo, store, log } = project();
  repo.commit('Start', { 'a.ts': BASE });
  repo.commit('Pool connections', { 'a.ts': pooled('a.ts') });
  repo.git('revert', '--no-edit', 'HEAD');
  await importFromGit(store);
  repo.commit('Adopt');
  const outcomes = async () => (await priorAttempts(store, { entity_path: 'a.ts' })).result.map((row) => row.outcome);
  repo.git('revert', '--no-edit', 'HEAD~');
  assert.deepEqual(await outcomes(), ['reopened']);
  repo.git('revert', '--no-edit', 'HEAD');
  assert.deepEqual(await outcomes(), ['reverted']);
  repo.git('revert', '--no-edit', 'HEAD');
  await log('b.ts', 'add');
  assert.deepEqual(
    repo.logLines().map((line) => JSON.parse(line).change_type),
    ['modify', 'revert', 'supersede', 'add'],
  );
});
