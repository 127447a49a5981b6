// The driver as git runs it.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { driverState, init, openStore, priorAttempts, registerDriver } from '../../src/index.ts';
import { CLI, ENV, Folder, gitRepo, PROJECT, tempDir } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { assertVerifies, LOG, pathsIn, started } from './helpers.ts';

/** Two commits on `topic` and one on main. Picking the tip of `topic` tells the driver from a union. */
async function diverge({ repo, log }, main = 'main') {
  repo.git('switch', '-qc', 'topic');
  for (const path of ['left', 'picked']) {
    await log(path, 'add');
    repo.commit(path);
  }
  repo.git('switch', '-q', main);
  await log('ours', 'add');
  repo.commit('ours');
}

async function assertDriverRuns(at, { main, env } = {}) {
  await diverge(at, main);
  const { status, stderr } = at.repo.run('git', ['cherry-pick', 'topic'], { env });
  assert.equal(status, 0, stderr);
  assert.deepEqual(pathsIn(at.repo), ['first', 'ours', 'picked', 'graft']);
  await assertVerifies(at.store);
}

/** A copy of the built package, registered in a repository as that copy's `init` does it. */
function install(repo, name = 'selvedge') {
  const folder = new Folder(join(tempDir(), name));
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(PROJECT, part), join(folder.path, part), { recursive: true });
  assert.equal(repo.run(process.execPath, [join(folder.path, 'bin/selvedge.js'), 'init']).status, 0);
  return folder;
}

describe('the driver runs', () => {
  test('from an install under spaces, quotes and a percent sign, with no node on PATH', async () => {
    const repo = gitRepo();
    const name = process.platform === 'win32' ? "it's 100%A $here" : `it's "100%A" $here\\`;
    install(repo, name);
    const bin = tempDir();
    symlinkSync(execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim(), join(bin, 'git'));
    await assertDriverRuns(await started(repo), { env: { PATH: bin } });
    assert.match(repo.git('config', 'merge.selvedge.driver'), /100%%A/);
  });

  test('for a store in a subfolder of a SHA-256 repository', async () => {
    const folder = new Folder(join(gitRepo('--object-format=sha256').path, 'my app'));
    mkdirSync(folder.path);
    const at = project(folder);
    await init(openStore({ ...at.store, dir: folder.path }));
    await assertDriverRuns(await started(folder));
  });

  test('in a linked worktree', async () => {
    const linked = new Folder();
    (await started()).repo.git('worktree', 'add', '-qb', 'linked', linked.path);
    await assertDriverRuns(project(linked), { main: 'linked' });
  });

  test('in a worktree of a bare clone', async () => {
    const linked = new Folder();
    (await started()).repo.clone('--bare', '--template=').git('worktree', 'add', '-q', linked.path, 'main');
    await assertDriverRuns(project(linked));
  });

  test('in a submodule', async () => {
    const outer = gitRepo();
    outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', (await started()).repo.path, 'inner');
    await assertDriverRuns(project(new Folder(join(outer.path, 'inner'))));
    assert.doesNotMatch(outer.read('.git/config'), /selvedge"/);
  });

  test('for a store with a name of its own', async () => {
    const repo = gitRepo().write({ 'our [notes]/log.jsonl': '' });
    await registerDriver(openStore({ cwd: repo.path, dir: 'our [notes]', env: ENV }));
    assert.match(repo.git('check-attr', 'merge', 'our [notes]/log.jsonl'), /merge: selvedge$/);
  });
});

describe('a merge loses nothing and verifies', () => {
  async function assertMergeKeepsAll({ repo, store }, warning) {
    const { status, stderr } = repo.run('git', ['merge', '--no-edit', 'topic']);
    assert.equal(status, 0, stderr);
    assert.match(stderr, warning);
    assert.deepEqual(pathsIn(repo), ['first', 'ours', 'left', 'picked']);
    await assertVerifies(store);
  }

  test('in a clone without Selvedge', async () => {
    const origin = await started();
    await diverge(origin);
    const clone = project(origin.repo.clone());
    clone.repo.git('branch', 'topic', 'origin/topic');
    assert.equal(driverState(clone.store), 'unregistered');
    await assertMergeKeepsAll(clone, /^$/);
  });

  const faults = {
    'is gone': (folder) => rmSync(folder.path, { recursive: true }),
    crashes: (folder) => folder.write({ 'bin/selvedge.js': 'throw new Error("broken")' }),
    'is killed': (folder) => folder.write({ 'bin/selvedge.js': 'process.kill(process.pid, "SIGKILL")' }),
    'does nothing and exits 0': (folder) => folder.write({ 'bin/selvedge.js': '' }),
  };
  for (const [fault, cause] of Object.entries(faults)) {
    test(`when the program ${fault}`, async () => {
      const repo = gitRepo();
      const folder = install(repo);
      const at = await started(repo);
      await diverge(at);
      cause(folder);
      await assertMergeKeepsAll(at, /the merge driver did not run/);
    });
  }

  test('after a cherry-pick, with more appended on both sides', async () => {
    const at = await started();
    await assertDriverRuns(at);
    for (const branch of ['topic', 'main']) {
      at.repo.git('switch', '-q', branch);
      await at.log(`more on ${branch}`, 'add');
      at.repo.commit('More');
    }
    at.repo.git('merge', '--no-edit', 'topic');
    assert.deepEqual(pathsIn(at.repo), ['first', 'ours', 'picked', 'graft', 'more on main', 'left', 'more on topic']);
    await assertVerifies(at.store);
  });

  test('after three commits are rebased and then squashed', async () => {
    const { repo, store, log } = await started();
    await diverge({ repo, log });
    repo.git('switch', '-q', 'topic');
    await log('third', 'add');
    repo.commit('third');
    repo.git('rebase', '-q', 'main');
    repo.git('switch', '-q', 'main');
    repo.git('merge', '--squash', 'topic');
    repo.commit('Squashed');
    assert.deepEqual(pathsIn(repo), ['first', 'ours', 'left', 'picked', 'third']);
    await assertVerifies(store);
  });

  test('with the same answers in either direction, and across the criss-cross that this makes', async () => {
    const { repo, store, log } = await started();
    const lifted = {};
    for (const branch of ['one', 'two']) {
      repo.git('switch', '-qc', branch, 'main');
      const { id } = await log('deps/redis', 'reject', { reasoning: `No, says ${branch}` });
      lifted[id] = (await log('deps/redis', 'supersede', { supersedes: id })).id;
      repo.git('tag', `${branch}-alone`, repo.commit(branch));
    }
    const answers = [];
    for (const [ours, theirs] of [
      ['one', 'two'],
      ['two', 'one'],
    ]) {
      repo.git('switch', '-q', ours);
      repo.git('merge', '--no-edit', `${theirs}-alone`);
      answers.push((await priorAttempts(store, { entity_path: 'deps/redis' })).result);
      await log(ours, 'add');
      repo.commit('More');
    }
    assert.deepEqual(answers[0], answers[1]);
    assert.deepEqual(Object.fromEntries(answers[0].map(({ id, superseded_by }) => [id, superseded_by])), lifted);
    repo.git('merge', '--no-edit', 'one');
    assert.equal(repo.logLines().length, 7);
    await assertVerifies(store);
  });

  test('with an uncommitted record, by --autostash and by switch -m', async () => {
    const at = await started();
    await diverge(at);
    await at.log('uncommitted', 'add');
    at.repo.git('switch', '-m', 'topic');
    assert.deepEqual(pathsIn(at.repo), ['first', 'left', 'picked', 'uncommitted', 'graft']);
    at.repo.git('merge', '--autostash', '--no-edit', 'main');
    assert.deepEqual(pathsIn(at.repo), ['first', 'left', 'picked', 'ours', 'uncommitted', 'graft']);
    await assertVerifies(at.store);
  });
});

describe('a merge reports', () => {
  test('an entity that it left contested', async () => {
    const at = await started();
    await diverge(at);
    await at.log('picked', 'reject');
    at.repo.commit('Reject it');
    const { status, stderr } = at.repo.run('git', ['merge', '--no-edit', 'topic']);
    assert.equal(status, 0);
    assert.match(stderr, /"picked" is contested/);
  });

  test('new damage as a conflict, which repair settles', async () => {
    const { repo, store, log } = await started();
    await diverge({ repo, log });
    repo.commit('Edit', { [LOG]: repo.read(LOG).replace('add of first', 'forged') });
    const { status, stderr } = repo.run('git', ['merge', '--no-edit', 'topic']);
    assert.equal(status, 1);
    assert.match(stderr, /\(ours\) line 1 .* was edited/);
    repo.json('repair', '--apply');
    repo.commit('Merge');
    assert.deepEqual(pathsIn(repo), ['first', 'ours', 'left', 'picked']);
    assert.doesNotMatch(repo.read(LOG), /forged/);
    await assertVerifies(store);
  });

  test('a file that is missing', () => {
    const { status, stderr } = new Folder().cli('merge-driver', 'a', 'b', 'c');
    assert.equal(status, 2);
    assert.match(stderr, /Cannot read a /);
  });
});

describe('registering', () => {
  test('from twenty processes at once leaves one section and one attribute', async () => {
    const repo = gitRepo().write({ '.git/info/attributes': '*.png binary' });
    chmodSync(join(repo.path, '.git/config'), 0o600);
    const before = repo.read('.git/config');
    const run = () => promisify(execFile)(process.execPath, [CLI, 'init'], { cwd: repo.path, env: ENV });
    await Promise.all(Array.from({ length: 20 }, run));
    assert.ok(repo.read('.git/config').startsWith(before));
    assert.equal(repo.git('config', '--get-all', 'merge.selvedge.name'), 'Selvedge log');
    assert.equal(repo.read('.git/info/attributes'), '*.png binary\n**/.selvedge/log.jsonl merge=selvedge\n');
    if (process.platform !== 'win32') assert.equal(statSync(join(repo.path, '.git/config')).mode & 0o777, 0o600);
  });

  test('replaces a program that is gone, and keeps the sections around it', async () => {
    const repo = gitRepo();
    const { store } = project(repo);
    rmSync(install(repo).path, { recursive: true });
    repo.git('config', 'user.name', 'Someone');
    assert.equal(driverState(store), 'program_gone');
    assert.equal(await registerDriver(store), 'registered');
    assert.deepEqual(repo.git('config', '--get-all', 'merge.selvedge.needs').split('\n'), [process.execPath, CLI]);
    assert.equal(repo.git('config', 'user.name'), 'Someone');
  });

  test("leaves the user's own driver alone", async () => {
    const { repo, store } = project();
    repo.git('config', 'merge.selvedge.driver', 'mine %O %A %B');
    assert.equal(await registerDriver(store), 'registered');
    assert.equal(repo.git('config', '--get-all', 'merge.selvedge.driver'), 'mine %O %A %B');
  });

  test('fails no write while git holds its config, and leaves the lock to git', async () => {
    const { repo, store, log } = project(gitRepo().write({ '.git/config.lock': '' }));
    await log('a', 'add');
    assert.equal(driverState(store), 'unregistered');
    assert.ok(existsSync(join(repo.path, '.git/config.lock')));
  });
});
