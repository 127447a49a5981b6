import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { changedSince, rebuildListing, toPastTree } from '../../src/git/past-trees.ts';
import { readWorkingTree } from '../../src/git/working-tree.ts';
import { openStore } from '../../src/store/locate.ts';
import { seeded } from '../helpers/random.ts';
import { ENV, Folder, gitRepo } from '../helpers/sandbox.ts';
import { prove, sample } from './helpers.ts';

const storeOf = (repo) => openStore({ cwd: repo.path, env: ENV });
const stateOf = async (repo) => (await readWorkingTree(storeOf(repo))).state;

test('an edit changes the state; ignored files, stores and committing do not', () => {
  const repo = sample();
  const first = prove(repo).state;
  repo.write({ broken: '', '.selvedge/config.toml': '', 'packages/x/.selvedge/log.jsonl': '' });
  assert.equal(prove(repo).state, first);
  const edited = prove(repo.write({ 'src/a.ts': 'edited\n', 'new.ts': 'new\n' })).state;
  assert.notEqual(edited, first);
  repo.commit('Edit');
  assert.equal(prove(repo).state, edited);
});

test('whatever is done to a tree, its state is the hash of what git add would list', async () => {
  const repo = gitRepo().write({ a: 'first' });
  const random = seeded(5);
  const names = ['a', 'a/b', 'a.b', 'a-b/c', 'é ü\n"', '__proto__', '-n', 'z/*'];
  const clear = (name) => rmSync(join(repo.path, name.split('/')[0]), { recursive: true, force: true });
  const steps = [
    (name) => repo.write({ [name]: `${random.below(3)}` }),
    (name) => chmodSync(join(repo.write({ [name]: 'x' }).path, name), 0o755),
    (name) => symlinkSync('nowhere', join(repo.path, name.split('/')[0])),
    () => {},
  ];
  const pasts = [];
  for (let round = 0; round < 25; round++) {
    for (let step = 0; step < 3; step++) {
      const name = random.pick(names);
      clear(name);
      random.pick(steps)(name);
      repo.run(
        'git',
        random.pick([
          ['add', '-A'],
          ['add', '-N', '.'],
          ['rm', '-rq', '--cached', name],
          ['commit', '-qm', 'x'],
          ['version'],
        ]),
      );
    }
    const tree = await readWorkingTree(storeOf(repo));
    const env = { GIT_INDEX_FILE: join(repo.path, `.git/expected-${round}`) };
    repo.run('git', ['add', '-A'], { env });
    const listed = repo.run('git', ['ls-files', '--stage', '-z'], { env }).stdout;
    assert.equal(tree.state, createHash('sha256').update(listed).digest('hex'), `round ${round}`);
    pasts.push({ ...toPastTree(tree), state: tree.state, lines: listed.split('\0').filter(Boolean) });
  }
  const now = await readWorkingTree(storeOf(repo));
  const strangers = [40, 64].map((length) => ({ commit: '1'.repeat(length) }));
  const [short, long, ...changed] = await changedSince(storeOf(repo), now, [...strangers, ...pasts]);
  assert.deepEqual([short, long], [undefined, undefined]);
  for (const [at, past] of pasts.entries()) {
    const both = [...past.lines, ...pasts.at(-1).lines];
    const differing = both.filter((line) => both.indexOf(line) === both.lastIndexOf(line));
    assert.deepEqual(new Set(changed[at]), new Set(differing.map((line) => line.split('\t')[1])), `round ${at}`);
    assert.ok(await rebuildListing(storeOf(repo), past, past.state));
  }
});

test('reading the state writes neither the index nor an object', async () => {
  const repo = sample();
  repo.git('config', 'core.splitIndex', 'true');
  repo.write({ 'src/a.ts': 'edited\n', 'src/b.ts': 'b\n', 'new.ts': 'new\n' });
  const look = () => [repo.run('find', ['.git']).stdout, readFileSync(join(repo.path, '.git/index'))];
  const before = look();
  await stateOf(repo);
  assert.deepEqual(look(), before);
});

test('clones that convert line ends, lack file modes or are sparse agree', async () => {
  const repo = sample();
  chmodSync(join(repo.path, 'src/a.ts'), 0o755);
  repo.commit('Mode', { 'dos.txt': 'one\r\n' });
  const windows = repo.clone('-c', 'core.autocrlf=true');
  windows.git('config', 'core.fileMode', 'false');
  chmodSync(join(windows.path, 'src/a.ts'), 0o644);
  assert.equal(windows.read('src/b.ts'), 'b\r\n');
  assert.equal(await stateOf(windows), await stateOf(repo));
  assert.equal(await stateOf(repo.clone('--sparse')), await stateOf(repo));
  repo.write({ 'src/a.ts': 'x\ny\n', 'new.ts': 'z\n', 'dos.txt': 'two\r\n' });
  windows.write({ 'src/a.ts': 'x\r\ny\r\n', 'new.ts': 'z\r\n', 'dos.txt': 'two\r\n' });
  assert.equal(await stateOf(windows), await stateOf(repo));
});

test('an edit counts even where git was told not to look', async () => {
  for (const flag of ['--assume-unchanged', '--skip-worktree']) {
    const repo = sample();
    const before = await stateOf(repo);
    repo.git('update-index', flag, 'src/a.ts');
    assert.equal(await stateOf(repo), before);
    assert.notEqual(await stateOf(repo.write({ 'src/a.ts': 'edited\n' })), before);
  }
});

test('a submodule counts by its commit, and by each edit within it', async () => {
  const repo = sample();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', sample().path, 'lib');
  repo.commit('Add lib');
  const states = [await stateOf(repo)];
  assert.equal(await stateOf(repo.clone()), states[0]);
  for (const text of ['one', 'two']) states.push(await stateOf(repo.write({ 'lib/src/a.ts': text })));
  new Folder(join(repo.path, 'lib')).commit('Edit');
  states.push(await stateOf(repo));
  assert.equal(new Set(states).size, 4);
  repo.commit('Move lib');
  assert.equal(await stateOf(repo), states[3]);
});

test('a conflict, a SHA-256 repository and a name that is not UTF-8 are read', async () => {
  const repo = sample('--object-format=sha256');
  repo.git('checkout', '-qb', 'side');
  repo.commit('Side', { 'src/a.ts': 'side\n' });
  repo.git('checkout', '-q', 'main');
  repo.commit('Main', { 'src/a.ts': 'main\n' });
  assert.equal(repo.run('git', ['merge', 'side']).status, 1);
  if (process.platform === 'linux') writeFileSync(Buffer.from(`${repo.path}/caf\xe9`, 'latin1'), 'x');
  const during = await stateOf(repo);
  repo.commit('Merge');
  assert.equal(await stateOf(repo), during);
});
