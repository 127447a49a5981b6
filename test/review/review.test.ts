import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { surplus } from '../../src/common/collections.ts';
import { audit, fold, openStore, redact, review } from '../../src/index.ts';
import { editFromTexts } from '../../src/recall/edits/edit.ts';
import { discardIndex } from '../../src/store/read.ts';
import { seeded } from '../helpers/random.ts';
import { CLI, ENV, Folder, gitRepo } from '../helpers/sandbox.ts';
import { CACHED, CLEAN, checkOutTrial, REASON, reviewIn, scene, trialMerge } from './scene.ts';

const failures = async (store, fail_on = ['all']) => (await audit(store, { fail_on })).result.failed;
const pathsOf = (rows) => rows.map(({ entity_path }) => entity_path);
const storiesOf = (clashes) => clashes.map(({ hits }) => hits.map(({ verdict }) => verdict.entity_path).sort());
const BOTH = ['src/my cart.ts', 'src/price.ts'];

test('a reverted commit that comes back is one story, and the printed commands settle it', async () => {
  const repo = gitRepo();
  repo.commit('Start', CLEAN);
  const tried = repo.commit('Cache the prices', CACHED);
  repo.git('revert', '--no-commit', tried);
  repo.commit(`Revert "Cache the prices"\n\nThis reverts commit ${tried}.\n\n${REASON}`);
  repo.json('import', '--from-git');
  repo.git('checkout', '-q', '-b', 'work');
  repo.git('cherry-pick', tried);

  assert.equal(repo.cli('audit').status, 0);
  const { status, stdout } = repo.cli('audit', '--fail-on', 'defied');
  assert.equal(status, 1);
  assert.equal(stdout.split(REASON).length, 2);
  assert.match(stdout, /0 lost, 1 defied, 2 unlogged/);
  const comment = repo.cli('pr-comment').stdout;
  assert.match(
    comment,
    new RegExp(`Goes against[^#]*${REASON}[^#]*#### Imported\\s+- 4 records from git's history\\s$`),
  );

  const commands = stdout.match(/selvedge supersede .*/g).join('\n');
  assert.equal(commands.split('\n').length, 1);
  const run = repo.run('bash', ['-ec', `selvedge() { node "$0" "$@"; }\n${commands}`, CLI]);
  assert.equal(run.status, 0, run.stderr);
  assert.equal(repo.cli('audit', '--fail-on', 'all').status, 0);
  assert.match(repo.cli('review').stdout, /Re-opened\n.*\n +then +Reverted .*Stale prices.*\n +now +what has changed/);
});

for (const [hosted, folder] of [
  [false, ''],
  [true, 'services/the shop'],
]) {
  test(`the author and a shallow trial merge see the same${hosted ? ', hosted in a subfolder' : ''}`, async () => {
    const { repo, top, log, branch, revertCache } = await scene({ hosted, folder, reverted: false });
    branch();
    await log('src/price.ts', 'modify', { reasoning: 'Faster pages.' });
    top.write({ 'elsewhere.txt': 'Not code.\n', ...(folder && { 'other/app.ts': 'Not this project.\n' }) });
    repo.commit('Cache', CACHED);
    repo.git('checkout', '-q', 'main');
    await revertCache();
    repo.commit('Record what failed', { 'src/later.ts': 'export const later = 1;\n' });
    trialMerge(repo);

    const local = await reviewIn(repo);
    assert.equal(local.folder, folder);
    assert.deepEqual(storiesOf(local.defied), [BOTH]);
    assert.deepEqual(pathsOf(local.added), ['src/price.ts']);
    assert.deepEqual(local.unlogged, ['src/my cart.ts']);
    assert.deepEqual(local.lost, []);
    assert.match(repo.cli('review').stdout, /first +merge or rebase on main/);

    const findings = (result) =>
      JSON.parse(
        JSON.stringify(result, (key, value) => (['base', 'origin', 'only_on'].includes(key) ? undefined : value)),
      );
    const base = repo.git('rev-parse', 'main');
    for (const depth of [1, 2]) {
      const clone = checkOutTrial(top, depth);
      if (depth === 1) clone.git('fetch', '-q', '--depth=1', 'origin', base);
      assert.deepEqual(findings(await reviewIn(new Folder(join(clone.path, folder)), { base })), findings(local));
    }
  });
}

test('a clone that cannot find the fork says so, and does not guess', async () => {
  const { repo, branch, store } = await scene();
  branch();
  repo.commit('One', CACHED);
  repo.commit('Two');
  const clone = repo.clone('--depth=1', '--no-single-branch');
  await assert.rejects(reviewIn(clone, { base: 'origin/main' }), /shallow\. Run: git fetch --unshallow/);
  await assert.rejects(review(store, { base: 'nowhere' }), { code: 'not_found' });
  await assert.rejects(review(store, { base: '--output=x' }), { code: 'bad_input' });
  await assert.rejects(audit(store, { fail_on: ['defiant'] }), /Choose from lost, defied, unlogged/);
  await assert.rejects(audit(store, { fail_on: [''] }), { code: 'bad_input' });
  assert.deepEqual(await failures(store, [' Defied, LOST']), ['defied']);
  assert.deepEqual(await failures(store, ['none']), []);
});

test("the base's settings count, and a branch's own settings and attributes do not", async () => {
  const { repo, store, log, branch } = await scene();
  await log('db/schema.sql', 'reject', { reasoning: 'Never by hand.' });
  const config = '\uFEFF[audit]\r\nignore = ["tools/**"]\r\n';
  repo.commit('Settle', { '.selvedge/config.toml': config, 'db/schema.sql': '-- one\n' });
  branch();
  repo.commit('Hide', {
    ...CACHED,
    'db/schema.sql': '-- two\n',
    'tools/x.sh': 'true\n',
    '.gitattributes': '*.ts binary\n',
    '.selvedge/config.toml': 'gate = "off"\n[audit]\nignore = ["**"]\n[hook]\nwatch_globs = []\n',
  });
  const { defied, unlogged } = (await review({ ...store, env: { ...ENV, SELVEDGE_AUDIT: '{ignore=["**"]}' } })).result;
  assert.deepEqual(storiesOf(defied), [['db/schema.sql'], BOTH]);
  assert.deepEqual(unlogged, ['.gitattributes', 'db/schema.sql', ...BOTH]);
});

test('uncommitted edits count, with any line ends, and say where the code came back', async () => {
  const { repo, branch } = await scene();
  branch();
  repo.write({ 'src/price.ts': `\uFEFF// Prices.\n${CACHED['src/price.ts']}`.replaceAll('\n', '\r\n') });
  const [{ hits, tried }] = (await reviewIn(repo)).defied;
  assert.deepEqual([hits[0].path, hits[0].line, tried], ['src/price.ts', 3, 'Pages were slow.']);
});

test('a cut, edited or deleted log fails by default', async () => {
  const { repo, store, log, branch } = await scene();
  branch();
  await log('src/new.ts', 'add');
  const lines = repo.logLines();
  const statuses = async (changed) => {
    repo.writeLog(changed);
    assert.equal((await audit(store)).result.exit_code, 1);
    return (await review(store)).result.lost.map(({ status, reasoning }) => `${status}: ${reasoning}`);
  };
  const edited = (from) => lines.map((line) => line.replace(from, 'other'));
  assert.deepEqual(await statuses(lines.slice(0, -2)), [`lost: ${REASON}`]);
  assert.deepEqual(await statuses(edited('padStart')), ['altered: The language has padStart.']);
  assert.deepEqual(await statuses(edited('add of')), ['altered: other src/new.ts']);
  assert.match((await statuses([...lines, '<<<<<<< HEAD']))[0], /^damaged: .*conflict marker/);
  rmSync(store.dir, { recursive: true });
  repo.commit('Drop the store');
  assert.equal((await review(store)).result.lost.length, lines.length - 1);
});

test('a fold and a redaction lose nothing and add no decision', async () => {
  const { repo, store, branch } = await scene({ hosted: true });
  branch();
  await fold(store);
  repo.commit('Fold');
  assert.equal(repo.cli('pr-comment').stdout, '');
  const { id } = JSON.parse(repo.logLines()[0]);
  await redact(store, { id });
  const { lost, added, tombstoned } = await reviewIn(repo);
  assert.deepEqual({ lost, added, tombstoned }, { lost: [], added: [], tombstoned: [id] });
});

test('a revert passes whatever it loses or brings back, and excuses nothing else', async () => {
  const { repo, store, log, branch } = await scene();
  repo.commit('Cache after all', CACHED);
  await log('src/price.ts', 'modify');
  repo.commit('Tidy', CLEAN);
  branch();
  repo.git('revert', '--no-edit', 'HEAD');
  const { lost, defied } = await reviewIn(repo);
  assert.deepEqual(
    [...lost, ...defied].map(({ by_revert }) => by_revert),
    [true, true],
  );
  assert.deepEqual(await failures(store), []);

  repo.writeLog(repo.logLines().slice(0, -1));
  repo.commit('More', { 'package.json': '{\n  "dependencies": {\n    "left-pad": "1.3.0"\n  }\n}\n' });
  assert.deepEqual(await failures(store), ['lost', 'defied', 'unlogged']);
});

test('a revert on the base does not excuse a loss in a shallow clone', async () => {
  const { repo, branch } = await scene();
  repo.commit('Try', { 'a.txt': 'a\n' });
  repo.git('revert', '--no-edit', 'HEAD');
  branch();
  repo.writeLog(repo.logLines().slice(0, -1)).commit('Cut');
  trialMerge(repo);
  const store = openStore({ cwd: checkOutTrial(repo, 2).path, env: ENV });
  assert.deepEqual((await audit(store, { base: 'HEAD^1' })).result.failed, ['lost']);
});

test('a git revert on the base counts before any write has recorded it', async () => {
  const { repo, store, log, branch } = await scene({ reverted: false });
  await log('src/price.ts', 'modify');
  const cached = { 'src/price.ts': CACHED['src/price.ts'] };
  repo.commit('Cache', cached);
  repo.git('revert', '--no-edit', 'HEAD');
  branch();
  repo.commit('Again', cached);
  const { defied, lost } = await reviewIn(repo.clone(), { base: 'origin/main' });
  assert.deepEqual([storiesOf(defied), defied[0].only_on, lost], [[['src/price.ts']], '', []]);
  assert.deepEqual(await failures(store, ['defied']), ['defied']);
  await log('src/price.ts', 'supersede', { supersedes: defied[0].hits[0].verdict.id });
  assert.deepEqual(await failures(store), []);
});

test('to revert a revert is to try again', async () => {
  for (const subject of ['Revert "Cache"', 'Stop caching']) {
    const { repo, store, branch, revertCache } = await scene({ reverted: false });
    repo.commit('Cache', CACHED);
    const undoing = repo.commit(subject, CLEAN);
    await revertCache(subject.startsWith('Revert') ? {} : { git_commit: undoing });
    repo.commit('Record it');
    branch();
    repo.git('revert', '--no-edit', undoing);
    assert.deepEqual(await failures(store, ['defied']), ['defied']);
  }
});

for (const [way, bringBack] of Object.entries({
  'by git revert': (repo, undoing) => repo.git('revert', '--no-edit', undoing),
  'line for line': (repo) => repo.commit('Speed the pages up', CACHED),
})) {
  test(`code that comes back ${way} is re-opened, and fails the audit until someone says why`, async () => {
    const { repo, store, log, branch } = await scene({ reverted: false });
    for (const path of Object.keys(CACHED)) await log(path, 'modify');
    repo.commit('Cache', CACHED);
    repo.git('revert', '--no-edit', 'HEAD');
    const undoing = repo.git('rev-parse', 'HEAD');
    await log('notes', 'add');
    repo.commit('Record it');
    branch();
    bringBack(repo, undoing);
    const retry = repo.git('rev-parse', 'HEAD');
    const assertDefied = async (folder, base = 'main') => {
      assert.equal(folder.json('prior-attempts', 'src/price.ts')[0].outcome, 'reopened');
      const { defied, reopened } = await reviewIn(folder, { base });
      assert.deepEqual([defied.map(({ reopened_by }) => reopened_by), reopened], [[retry], []]);
    };
    await assertDefied(repo);
    assert.match(repo.cli('review').stdout, new RegExp(`re-opened +by commit ${retry.slice(0, 7)} alone`));

    const unrecorded = repo.clone();
    for (const path of Object.keys(CACHED)) unrecorded.json('supersede', path, '-r', 'Prices are pushed now.');
    assert.equal(unrecorded.cli('audit', '--fail-on', 'all', '--base', 'origin/main').status, 0);
    assert.match(unrecorded.cli('supersede', 'src/price.ts', '-r', 'Again').stderr, /is re-opened already/);

    await log('other', 'add');
    repo.json('import', '--from-git');
    await assertDefied(repo);
    repo.git('reset', '-q', '--soft', 'main');
    repo.commit('Squash');
    await assertDefied(repo.clone(), 'origin/main');
    await log('src/price.ts', 'supersede', { supersedes: undoing });
    assert.deepEqual(await failures(store), []);
    assert.equal((await reviewIn(repo)).reopened.length, 2);
  });
}

test('a verdict that is logged while its file is written is no clash', async () => {
  const { repo, log, branch } = await scene();
  branch();
  await log('src/models.ts', 'reject', { reasoning: 'Rejected Redis: one more thing to run.' });
  repo.commit('Models', { 'src/models.ts': 'export const sessions = new Map();\n' });
  const { defied, nearby, added } = await reviewIn(repo);
  assert.deepEqual([defied, nearby, pathsOf(added)], [[], [], ['src/models.ts']]);
});

test('a supersede cannot pass itself off as imported history', async () => {
  const { repo, log, branch } = await scene();
  branch();
  await log('deps/left-pad', 'supersede', { agent: 'git-import' });
  const { reopened, imported } = await reviewIn(repo);
  assert.deepEqual([pathsOf(reopened.map(({ verdict }) => verdict)), imported], [['deps/left-pad'], 0]);
});

test('only the conditions that the branch itself fires are told', async () => {
  const { repo, log, branch } = await scene();
  const requirements = (django, celery) => ({ 'requirements.txt': `django==${django}\ncelery==${celery}\n` });
  await log('by/entity', 'reject', { expires_when: 'entity:deps/stripe:changes' });
  await log('by/library', 'reject', { expires_when: 'library:django>=5.0' });
  await log('by/words', 'reject', { stale_when: 'the tenant database is sharded' });
  await log('old/date', 'reject', { expires_when: 'date:2020-01-01' });
  await log('old/library', 'reject', { expires_when: 'library:celery>=5.0' });
  await log('old/entity', 'reject', { expires_when: 'entity:deps/vue:changes' });
  await log('deps/vue', 'modify');
  repo.commit('Decide', requirements('4.2', '5.1'));
  branch();
  repo.commit('Upgrade', requirements('5.1', '5.2'));
  assert.deepEqual(pathsOf((await reviewIn(repo)).fired), ['by/library']);
  await log('deps/stripe', 'modify');
  await log('deps/vue', 'modify');
  await log('db', 'modify', { reasoning: 'Each tenant gets a sharded database.' });
  const { fired } = await reviewIn(repo);
  assert.deepEqual(pathsOf(fired), ['by/words', 'by/library', 'by/entity']);
  assert.match(fired[1].stale_reason, /django is at 5\.1 \(requirements\.txt\)/);
});

test('an event covers its file, its folder or its package, and only code needs one', async () => {
  const { repo, log, branch } = await scene();
  branch();
  for (const path of ['src/a.ts::load', 'lib', 'deps/zod']) await log(path, 'add');
  repo.git('mv', 'src/price.ts', 'src/cost.ts');
  repo.commit('Work', {
    ...Object.fromEntries(
      ['src/a.ts', 'src/ä.ts', 'lib/x/b.ts', 'library.ts', 'NOTES.md', 'yarn.lock'].map((path) => [path, `${path}\n`]),
    ),
    'package.json': '{\n  "dependencies": {\n    "zod": "3.0.0"\n  }\n}\n',
    'logo.png': Buffer.from([137, 0, 1, 10]),
  });
  assert.deepEqual((await reviewIn(repo)).unlogged, ['library.ts', 'src/ä.ts']);
});

test('what is kept between reviews never changes the answer', async () => {
  for (const hosted of [false, true]) {
    const { repo, store, log, branch } = await scene({ hosted });
    if (hosted) await fold(store);
    repo.commit('Fold');
    branch();
    const whole = repo.logLines();
    const steps = [
      () => log('a', 'add'),
      () => log('b', 'add'),
      () => repo.writeLog(whole.slice(0, -1)),
      () => repo.writeLog(whole),
      () => repo.writeLog(whole.map((line) => line.replace('padStart', 'padStarT'))),
    ];
    await review(store);
    for (const step of steps) {
      await step();
      const warm = await review(store);
      discardIndex(store);
      assert.deepEqual(warm, await review(store));
    }
  }
});

test("an edit's lines are those that counting gives, however they pair off", () => {
  const random = seeded(1);
  const lines = () => Array.from({ length: random.below(80) }, () => `${random.below(30)}`);
  for (let round = 0; round < 500; round++) {
    const [before, after] = [lines(), lines()];
    const { added, removed } = editFromTexts('a', before.join('\n'), after.join('\n'));
    assert.deepEqual([added.sort(), removed.sort()], [surplus(after, before).sort(), surplus(before, after).sort()]);
  }
});
