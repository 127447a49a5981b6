import assert from 'node:assert/strict';
import { rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { doctor, init } from '../../src/index.ts';
import { Folder, gitRepo } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { append, attempt, plainRepo, storeOf } from './scene.ts';

const troubles = async (repo, env = {}) =>
  (await doctor(storeOf(repo, env))).result.checks.filter(({ status }) => status !== 'PASS');

/** The repository has this one trouble, and none after the command that the row gives. */
async function assertMended(repo, status, label) {
  const found = await troubles(repo);
  assert.deepEqual(
    found.map((check) => [check.status, check.label]),
    [[status, label]],
  );
  const [program, ...args] = found[0].fix;
  const { status: exit, stderr } = program === 'git' ? repo.run('git', args) : repo.cli(...args);
  assert.equal(exit, 0, stderr);
  assert.deepEqual(await troubles(repo), []);
  return found[0].detail;
}

async function healthy(repo = plainRepo()) {
  await init(storeOf(repo));
  return repo;
}

test('no store, and a fresh clone with no driver, are mended by init', async () => {
  await assertMended(gitRepo(), 'FAIL', 'log');
  const clone = (await healthy()).clone();
  const { checks } = clone.json('doctor');
  assert.match(checks.find(({ label }) => label === 'merge driver').detail, /Not registered.* Run: selvedge init$/);
  await assertMended(clone, 'WARN', 'merge driver');
});

test('missing attributes fail the command', async () => {
  const repo = await healthy();
  rmSync(join(repo.path, '.selvedge/.gitattributes'));
  assert.equal(repo.cli('doctor').status, 1);
  await assertMended(repo, 'FAIL', 'attributes');
});

test('a filter on the log is named', async () => {
  const [check] = await troubles((await healthy()).write({ '.gitattributes': '*.jsonl filter=lfs\n' }));
  assert.match(check.detail, /filter lfs/);
});

test('a log that an ignore rule hides names the rule, and in hosted mode so does a tracked one', async () => {
  const repo = await healthy(gitRepo().write({ '.gitignore': 'dist\n.selvedge/\n' }));
  assert.match(await assertMended(repo, 'FAIL', 'ignore rules'), /Line 2 of \.gitignore/);
  assert.match((await troubles(repo, { SELVEDGE_HOSTED: 'true' }))[0].detail, /Delete that line/);
});

test('a remote on a host that runs no driver calls for hosted mode, and its token is not shown', async () => {
  const repo = await healthy();
  repo.git('remote', 'add', 'local', '/srv/github/repo.git');
  assert.deepEqual(await troubles(repo), []);
  repo.git('remote', 'add', 'origin', 'https://me:hunter2@github.example.com/a/b.git');
  assert.match(await assertMended(repo, 'WARN', 'remote'), /^github\.example\.com runs/);
});

test('paths that differ only by case are joined by a rename', async () => {
  const repo = await healthy();
  append(repo, '-Users.email', '-users.email', 'users.name');
  await assertMended(repo, 'WARN', 'path case');
});

test('a verdict that no branch holds is recovered', async () => {
  const { repo, log } = project(await healthy());
  await log('deps/left-pad', 'reject');
  repo.git('checkout', '.');
  await assertMended(repo, 'WARN', 'unheld verdicts');
});

test('a shallow clone is deepened', async () => {
  const origin = plainRepo();
  attempt(origin, 'a');
  await assertMended(await healthy(origin.clone('--depth=1')), 'WARN', 'git');
});

test('damage, a bad setting, a huge log and many unfolded files each get a row', async () => {
  const repo = await healthy();
  repo.write(Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`.selvedge/incoming/${at}.jsonl`, ''])));
  truncateSync(join(repo.write({ '.selvedge/config.toml': 'hostd = true' }).path, '.selvedge/log.jsonl'), 51 * 2 ** 20);
  assert.deepEqual(
    (await troubles(repo)).map(({ status, label, fix }) => [status, label, fix?.[1]]),
    [
      ['FAIL', 'log', 'repair'],
      ['WARN', 'settings', undefined],
      ['WARN', 'log size', 'prune'],
      ['WARN', 'unfolded files', 'fold'],
    ],
  );
});

test('no git, and no repository, are said once', async () => {
  assert.deepEqual(
    (await troubles(await healthy(new Folder()))).map(({ label }) => label),
    ['git'],
  );
  assert.match(
    (await troubles(await healthy(), { PATH: '' })).find(({ label }) => label === 'git').detail,
    /not on PATH/,
  );
});
