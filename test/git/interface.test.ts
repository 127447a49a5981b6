import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { defaultBranch, openGit } from '../../src/git/git.ts';
import { isShallow, peekHead, readHead } from '../../src/git/head.ts';
import { gitText, runGit, streamGit } from '../../src/git/run.ts';
import { storeLinesAt } from '../../src/git/store-at.ts';
import { openStore } from '../../src/store/locate.ts';
import { ENV, Folder, gitRepo, tempDir } from '../helpers/sandbox.ts';
import { NO_GIT } from '../integrity/scene.ts';

const storeIn = (cwd, env = {}) => openStore({ cwd, env: { ...ENV, ...env } });

const origin = gitRepo();
const big = 'x'.repeat(200_000);
const first = origin.commit('First\n\nWith a body.', { 'a [b]/é.txt': 'one', big, empty: '' });
origin.git('tag', '-a', '-m', 'Tag', 'v1');
origin.git('switch', '-q', '-c', 'side');
const side = origin.commit('Side', { side: '' });
origin.git('switch', '-q', 'main');
const second = origin.commit('Second', {
  'sub/.selvedge/log.jsonl': '\ufeff{"a":1}\r\n\r\n{"b":2}',
  'sub/.selvedge/incoming/x.jsonl': '{"c":3}\n',
  'sub/.selvedge/incoming/.keep': '',
});
origin.git('merge', '-q', 'side');
const merge = origin.git('rev-parse', 'HEAD');

for (const [name, env] of [
  ['the git program', {}],
  ['no git on PATH', NO_GIT],
]) {
  describe(`with ${name}`, () => {
    const repo = origin.clone();
    const open = () => openGit(storeIn(repo.path, env));

    test('revisions resolve to commits', async () => {
      const git = await open();
      const expected = { HEAD: merge, 'HEAD^2': side, 'main~2': first, v1: first, 'origin/side': side };
      for (const [revision, id] of Object.entries(expected)) assert.equal(await git.resolve(revision), id, revision);
      assert.equal(await git.resolve(side.slice(0, 9)), side);
      for (const revision of ['nope', 'HEAD~9', '^HEAD', 'main..side', 'f'.repeat(40)])
        assert.equal(await git.resolve(revision), undefined, revision);
      for (const revision of ['--all', '', 'a\nb']) await assert.rejects(git.resolve(revision), { code: 'bad_input' });
    });

    test('files and folders are read at a commit', async () => {
      const git = await open();
      assert.equal(String(await git.readFile(first, 'a [b]/é.txt')), 'one');
      for (const path of ['side', 'a [b]', 'big/x']) assert.equal(await git.readFile(first, path), undefined);
      assert.deepEqual(await git.listFolder(first, 'nope'), []);
      const entries = await git.listFolder(first, '');
      assert.deepEqual(
        entries.map(({ name, type }) => `${type} ${name}`),
        ['folder a [b]', 'file big', 'file empty'],
      );
      const read = [];
      for await (const bytes of git.readObjects([entries[1].id, 'f'.repeat(40), entries[2].id, entries[1].id]))
        read.push(bytes?.toString());
      assert.deepEqual(read, [big, undefined, '', big]);
    });

    test('commits are walked children first', async () => {
      const git = await open();
      const all = await git.commits({ from: ['HEAD'] });
      assert.deepEqual(all[0].parents, [second, side]);
      assert.deepEqual([all.length, all[3].message, all[3].author], [4, 'First\n\nWith a body.', 'Test']);
      const newer = await git.commits({ from: [merge], not: [second] });
      assert.deepEqual(
        newer.map(({ id }) => id),
        [merge, side],
      );
      assert.equal((await git.commits({ from: [merge] }, 1)).length, 1);
      assert.equal(await git.mergeBase(second, side), first);
    });

    test('refs, remotes and settings are read and set', async () => {
      const git = await open();
      assert.deepEqual(await git.refs('refs/remotes'), [
        { name: 'refs/remotes/origin/main', id: merge },
        { name: 'refs/remotes/origin/side', id: side },
      ]);
      assert.equal(await git.currentBranch(), 'main');
      assert.deepEqual(await defaultBranch(git), { name: 'main', ref: 'refs/remotes/origin/main' });
      assert.deepEqual(await git.remotes(), [{ name: 'origin', url: `file://${origin.path}` }]);
      await git.setConfig('merge.x.driver', 'run %A');
      assert.equal(repo.git('config', 'merge.x.driver'), 'run %A');
      for (const _ of [1, 2]) await git.setConfig('merge.x.driver', undefined);
      assert.equal(await git.getConfig('merge.x.driver'), undefined);
    });

    test('a store in a subfolder of a linked worktree is read at a revision', async () => {
      const linked = join(tempDir(), 'linked');
      repo.git('worktree', 'add', '-q', '--detach', linked, second);
      const store = storeIn(join(linked, 'sub'), env);
      assert.deepEqual(await storeLinesAt(store, 'HEAD'), [
        { file: 'log.jsonl', line: 1, text: '{"a":1}' },
        { file: 'log.jsonl', line: 3, text: '{"b":2}' },
        { file: 'incoming/x.jsonl', line: 1, text: '{"c":3}' },
      ]);
      assert.deepEqual(await storeLinesAt(store, 'HEAD~1'), []);
      await assert.rejects(storeLinesAt(store, 'nope'), { code: 'not_found' });
    });
  });
}

test('HEAD is read from files: unborn, loose, packed and detached', async () => {
  const repo = gitRepo();
  const store = storeIn(repo.path);
  assert.deepEqual(await readHead(store), { commit: undefined, branch: 'main' });
  const commit = repo.commit('First');
  assert.deepEqual(await readHead(store), { commit, branch: 'main' });
  repo.git('pack-refs', '--all');
  assert.deepEqual(await readHead(store), { commit, branch: 'main' });
  repo.git('symbolic-ref', 'refs/heads/alias', 'refs/heads/main');
  repo.git('symbolic-ref', 'HEAD', 'refs/heads/alias');
  assert.deepEqual([peekHead(store), (await readHead(store)).commit], [undefined, commit]);
  repo.git('switch', '-q', '--detach');
  assert.deepEqual(await readHead(store), { commit, branch: undefined });
  assert.deepEqual(await readHead(storeIn(new Folder().path)), { commit: undefined, branch: undefined });
  assert.deepEqual([isShallow(store), isShallow(storeIn(origin.clone('--depth=1').path))], [false, true]);
});

test("the user's settings and a hook's variables do not change what git prints", async () => {
  const repo = origin.clone();
  const show = (env) => gitText(storeIn(repo.path, env), ['show', '--format=%s', second]);
  const plain = await show();
  repo.write({ '.git/info/attributes': '* diff=odd\n' });
  for (const setting of ['color.diff always', 'diff.noprefix true', 'diff.odd.textconv false', 'diff.external false'])
    repo.git('config', ...setting.split(' '));
  assert.equal(await show({ GIT_DIR: tempDir(), GIT_DIFF_OPTS: '-u0' }), plain);
});

test('a failure of git, or its absence, is an error that says so', async () => {
  await assert.rejects(runGit(storeIn(origin.path), ['cat-file', 'blob', 'nope']), { code: 'git', message: /nope/ });
  await assert.rejects(streamGit(storeIn(origin.path), ['cat-file', 'blob', 'nope']).next(), { code: 'git' });
  await assert.rejects(runGit(storeIn(origin.path, { PATH: '.' }), ['status']), { code: 'git', message: /PATH/ });
});
