import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { importFromGit } from '../../src/exchange/from-git/index.ts';
import { checkChange, editFromTexts, init, openStore, priorAttempts } from '../../src/index.ts';
import { ENV, Folder } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';

const BASE = 'export function load(key) {\n  return memory.get(key);\n}\n';
const POOL = `${BASE}const pool = createPool({ size: 8 });\nconst lease = await pool.acquire(timeout);\npool.release(lease, true);\n`;

/** A project in which a pool was tried in src/cache.ts. */
function tried(subject = 'Pool connections') {
  const context = project();
  context.repo.commit('Start', { 'src/cache.ts': BASE });
  const attempt = context.repo.commit(`${subject}\n\nOpening one is slow.\n\nSigned-off-by: T <t@example.com>`, {
    'src/cache.ts': POOL,
  });
  const undo = (message) => context.repo.commit(message, { 'src/cache.ts': BASE });
  return { ...context, attempt, undo };
}

function gitRevert(repo, ...args) {
  repo.git('revert', '--no-edit', ...args);
  return repo.git('rev-parse', 'HEAD');
}

async function storiesOf(store, entity_path = 'src/cache.ts') {
  await importFromGit(store);
  return (await priorAttempts(store, { entity_path })).result;
}

const outcomesOf = async (store, path) => (await storiesOf(store, path)).map(({ outcome }) => outcome);

test('a story that is re-opened already gets no second supersede', async () => {
  for (const way of ['by git', 'by git, and recorded', 'by hand', 'on another branch']) {
    const { repo, store, log } = tried();
    const revert = gitRevert(repo, 'HEAD');
    await importFromGit(store);
    repo.commit('Import');
    if (way === 'on another branch') repo.git('switch', '-qc', 'side');
    if (!way.startsWith('by git')) await log('src/cache.ts', 'supersede');
    repo.commit('Decide');
    repo.git('switch', '-q', 'main');
    if (way.startsWith('by git')) gitRevert(repo, revert);
    else repo.commit('Pool again', { 'src/cache.ts': `${POOL}pool.drain();\n` });
    if (way.endsWith('recorded')) await log('other', 'add');

    assert.equal((await importFromGit(store)).result.added, way === 'on another branch' ? 1 : 0, way);
    await log('later', 'add');
    const reasons = (await importFromGit(store)).result.skipped.map(({ reason }) => reason);
    assert.deepEqual(reasons, ['already in the log', ...(way === 'on another branch' ? [] : ['is re-opened already'])]);
    assert.equal(repo.logLines().filter((line) => line.includes('"supersede"')).length, 1, way);
  }
});

test('a revert that the log tells under the name that the file had then is not told again', async () => {
  const { repo, store, log } = project();
  await init(store);
  repo.commit('Start', { 'old.ts': BASE.repeat(5) });
  await log('old.ts', 'modify');
  const attempt = repo.commit('Pool', { 'old.ts': BASE.repeat(4) + POOL });
  repo.git('mv', 'old.ts', 'new.ts');
  await log('new.ts', 'rename', { rename_from: 'old.ts' });
  repo.commit('Rename');
  gitRevert(repo, attempt);
  assert.deepEqual(await outcomesOf(store, 'new.ts'), ['reverted']);
});

test('a revert becomes an attempt and a verdict with their commits, once, with the same ids in every clone', async () => {
  const { repo, store, attempt, undo } = tried();
  const revert = undo(`Revert "Pool connections"\n\nThis reverts commit ${attempt}.\n\nIt leaks sockets.`);
  const clone = project(repo.clone());
  const [row, ...others] = await storiesOf(store);
  assert.deepEqual(others, []);
  assert.deepEqual(
    [row.outcome, row.confidence, row.reasoning, row.outcome_reasoning, row.git_commit, row.outcome_commit],
    ['reverted', 'exact', 'Pool connections\n\nOpening one is slow.', 'It leaks sockets.', attempt, revert],
  );
  assert.match(row.diff, /^\+const pool/m);
  assert.equal(Date.parse(row.timestamp), 1000 * Number(repo.git('show', '-s', '--format=%at', attempt)));
  assert.equal(new Set(repo.logLines().map((line) => JSON.parse(line).changeset_id)).size, 1);
  assert.equal((await importFromGit(store)).result.added, 0);
  await importFromGit(clone.store);
  assert.deepEqual(clone.repo.logLines(), repo.logLines());
  const { result: hits } = await checkChange(store, { edits: [editFromTexts('src/cache.ts', BASE, POOL)] });
  assert.deepEqual(
    hits.map(({ denies }) => denies),
    [true],
  );
});

test('a revert that gives no reason says so, and a dry run writes nothing', async () => {
  const { repo, store, attempt } = tried();
  gitRevert(repo, attempt);
  const { result } = await importFromGit(store, { dry_run: true, project: 'shop' });
  assert.deepEqual([result.added, result.events[1].project, repo.git('status', '--porcelain')], [2, 'shop', '']);
  assert.match(result.events[1].reasoning, /gives no reason/);
});

for (const [subject, message] of [
  ['Pool connections', 'Revert "Pool connections"'],
  ['Pool connections (#12)', 'Revert "Pooling" (#15)\n\nReverts acme/shop#12'],
  ['Pool connections (#12)', `Revert "Pool connections" (#15)\n\nThis reverts commit ${'1a'.repeat(20)}.`],
  ['feat: pool connections', 'revert: feat: pool connections'],
]) {
  test(`the attempt is found without its hash: ${message.slice(0, 50)}`, async () => {
    const { store, attempt, undo } = tried(subject);
    undo(message);
    assert.equal((await storiesOf(store))[0].git_commit, attempt);
  });
}

test('a subject that reverts counts, and a feature called revert, a deletion or a rename does not', async () => {
  const { repo, store, undo } = tried();
  repo.commit('feat(ui): add a revert button', { 'ui.ts': 'button\n', 'old.ts': 'old\n' });
  repo.commit(`Squashed work\n\nThis reverts commit ${'1a'.repeat(20)}.`, { 'work.ts': 'work\n' });
  repo.git('rm', '-q', 'old.ts');
  repo.git('mv', 'ui.ts', 'view.ts');
  repo.commit('Tidy');
  assert.equal((await importFromGit(store)).result.added, 0);
  undo('fix: revert the sso rollout');
  const [row] = await storiesOf(store);
  assert.deepEqual([row.change_type, row.outcome, row.confidence], ['revert', 'reverted', 'exact']);
  assert.match(row.reasoning, /sso rollout/);
  assert.equal((await importFromGit(store)).result.added, 0);
});

test('a commit that reverts several gives a story for each, and a reverted merge is one attempt', async () => {
  const { repo, store, attempt } = tried();
  repo.git('checkout', '-q', '-b', 'side');
  repo.commit('Add b', { 'b.ts': 'b\n' });
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', '--no-ff', '-m', 'Merge side', 'side');
  const merge = repo.git('rev-parse', 'HEAD');
  repo.git('revert', '-n', '-m', '1', merge);
  repo.git('revert', '-n', attempt);
  repo.commit(`Go back\n\nThis reverts commit ${merge}.\nThis reverts commit ${attempt}.`);
  const [[pool], [side]] = [await storiesOf(store), await storiesOf(store, 'b.ts')];
  assert.deepEqual([pool.git_commit, side.git_commit, side.change_type], [attempt, merge, 'create']);
  assert.notEqual(pool.changeset_id, side.changeset_id);
});

test('a revert of a revert re-opens, and reverting that is a new story', async () => {
  const { repo, store, attempt } = tried();
  const again = gitRevert(repo, gitRevert(repo, attempt));
  const [row] = await storiesOf(store);
  assert.deepEqual([row.outcome, row.supersede_commit], ['reopened', again]);
  gitRevert(repo, again);
  assert.deepEqual((await outcomesOf(store)).sort(), ['reopened', 'reverted']);
});

test('a later import follows renames, and re-opens when the lines come back', async () => {
  const { repo, store, attempt } = tried();
  gitRevert(repo, attempt);
  await importFromGit(store);
  repo.git('mv', 'src/cache.ts', 'src/store.ts');
  repo.commit('Rename');
  repo.commit('Mention it', { 'src/store.ts': POOL.replace(/^(const|pool)/gm, '// $1') });
  assert.deepEqual(await outcomesOf(store, 'src/store.ts'), ['reverted']);
  const back = repo.commit('Share connections', { 'src/store.ts': POOL });
  await importFromGit(store, { since: 'HEAD~1' });
  const [row] = (await priorAttempts(store, { entity_path: 'src/store.ts' })).result;
  assert.deepEqual([row.outcome, row.supersede_commit], ['reopened', back]);
  assert.equal((await importFromGit(store)).result.added, 0);
});

test('code that came back line by line is not dead', async () => {
  const { repo, store, attempt } = tried();
  gitRevert(repo, attempt);
  for (const count of [4, 5, 6]) repo.commit('Step', { 'src/cache.ts': `${POOL.split('\n', count).join('\n')}\n` });
  assert.deepEqual(await outcomesOf(store), ['reopened']);
});

test('reverted DDL is also told of its tables and columns', async () => {
  const { repo, store } = project();
  const table = (extra) => `CREATE TABLE users (\n  a INT,\n  b INT,\n  c INT,\n  d INT,\n${extra}  e INT\n);\n`;
  repo.commit('Start', { 'schema.sql': table('') });
  const files = {
    'schema.sql': table('  sso_token TEXT,\n'),
    'migrations/2.sql': 'ALTER TABLE users ADD sso_token TEXT;\nCREATE TABLE logins (id INT);\n',
    'test/a.test.ts': "run('CREATE TABLE fixture (id INT)');\n",
  };
  gitRevert(repo, repo.commit('Add SSO', files));
  assert.deepEqual(
    (await storiesOf(store, 'users')).map(({ entity_path }) => entity_path),
    ['users.sso_token'],
  );
  assert.deepEqual(await outcomesOf(store, 'logins'), ['reverted', 'reverted']);
  assert.deepEqual(await outcomesOf(store, 'fixture'), []);
});

test('the store is never an entity, and what was logged at the time is not told twice', async () => {
  const { repo, store, attempt, log } = tried();
  await log('src/cache.ts', 'modify');
  repo.commit('Log it');
  repo.git('revert', '-n', attempt);
  await log('src/cache.ts', 'revert');
  repo.commit(`Revert "Pool connections"\n\nThis reverts commit ${attempt}.`);
  gitRevert(repo, repo.commit('Configure', { '.selvedge/config.toml': 'stale_days = 30\n' }));
  const { result } = await importFromGit(store);
  assert.equal(result.added, 0);
  assert.deepEqual(result.skipped.map(({ reason }) => reason).sort(), [
    'changes no file of the project',
    'the log already tells of this revert',
  ]);
});

test('a store in a subfolder gets only its own files, by its own paths', async () => {
  const { repo } = project();
  repo.commit('Start', { 'web/a.ts': BASE, 'api/a.ts': BASE });
  gitRevert(repo, repo.commit('Pool', { 'web/a.ts': POOL, 'api/a.ts': POOL }));
  const store = openStore({ dir: join(repo.path, 'web'), env: ENV });
  await init(store);
  assert.equal((await importFromGit(store)).result.added, 2);
  assert.deepEqual(await outcomesOf(store, 'a.ts'), ['reverted']);
});

test('a shallow clone says so, and its first commit is not taken for an attempt', async () => {
  const { repo, attempt } = tried();
  gitRevert(repo, attempt);
  const { result, warnings } = await importFromGit(project(repo.clone('--depth=2')).store);
  assert.deepEqual(result.by_type, { revert: 1 });
  assert.match(warnings[0], /shallow.*git fetch --unshallow/);
});

test('since takes a date or a revision, and anything else is refused', async () => {
  const { repo, store, attempt } = tried();
  gitRevert(repo, attempt);
  const added = async (since) => (await importFromGit(store, { since, dry_run: true })).result.added;
  assert.deepEqual(
    [await added('2000-01-01'), await added('2999-01-01'), await added('HEAD~1'), await added('HEAD')],
    [2, 0, 2, 0],
  );
  await assert.rejects(added('yesterday'), { code: 'bad_input' });
  await assert.rejects(added('--all'), { code: 'bad_input' });
});

test('an empty repository gives nothing, and a folder outside git is refused', async () => {
  assert.equal((await importFromGit(project().store)).result.added, 0);
  await assert.rejects(importFromGit(project(new Folder()).store), { code: 'git' });
});

test('a file whose blob the clone lacks is skipped and named, and the rest is imported', async () => {
  const { repo, store, attempt } = tried();
  repo.commit('Add a large file', { 'big file.bin': 'large\n' });
  gitRevert(repo, attempt);
  const blob = repo.git('rev-parse', 'HEAD:big file.bin');
  repo.git('rm', '-q', 'big file.bin');
  repo.commit('Drop it');
  rmSync(join(repo.path, '.git/objects', blob.slice(0, 2), blob.slice(2)));
  const { result } = await importFromGit(store);
  assert.equal(result.added, 2);
  assert.match(JSON.stringify(result.skipped), /lacks a version of the file.*big file\.bin/);
});
