import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { history, listRecoverable } from '../../src/index.ts';
import { LogFiles, Outdated } from '../../src/store/log-files.ts';
import { rewriteLog } from '../../src/store/write.ts';
import { PROJECT, tempDir } from '../helpers/sandbox.ts';
import { LOG, POSIX_ONLY, start, withLog } from './helpers.ts';

const LOCKS = ['.selvedge/local/lock', '.git/selvedge/_selvedge/lock'];
const IN_A_YEAR = Date.now() / 1000 + 365 * 86_400;

const FALSE_LOCKS = {
  'a file that names a live process': (path) => writeFileSync(path, `${process.pid}\n`),
  'a folder with files in it': (path) => {
    mkdirSync(join(path, 'inner'), { recursive: true });
    utimesSync(path, 1, 1);
  },
  'an empty folder': (path) => mkdirSync(path),
  'a file that is dated in the future': (path) => {
    writeFileSync(path, '');
    utimesSync(path, IN_A_YEAR, IN_A_YEAR);
  },
  'a link to nothing': (path) => symlinkSync('nothing', path),
  'a link to a folder': (path, elsewhere) => symlinkSync(elsewhere, path),
};

// A write gives up after two minutes, so the timeout tells recovery from waiting.
describe('a write goes ahead', { concurrency: true, timeout: 60_000, ...POSIX_ONLY }, () => {
  for (const [what, plant] of Object.entries(FALSE_LOCKS)) {
    test(`where a lock is ${what}`, async () => {
      const { repo, store, log } = await withLog(3);
      await log('first', 'add');
      const elsewhere = tempDir();
      writeFileSync(join(elsewhere, 'kept'), '');
      for (const lock of LOCKS) plant(join(repo.path, lock), elsewhere);
      const { id } = await log('deps/redis', 'reject');
      assert.deepEqual(readdirSync(elsewhere), ['kept']);
      repo.git('checkout', '.');
      assert.deepEqual(
        (await listRecoverable(store)).result.map((row) => row.id),
        [id],
      );
    });
  }

  test('once the holder of the lock is killed, and not before', async () => {
    const { repo, store, log } = await withLog(3);
    await log('first', 'add');
    const hold = `import { withLock } from './src/store/lock.ts';
      withLock(process.argv[1], () => new Promise(() => (console.log('held'), setInterval(() => {}, 1000))));`;
    const args = ['--import', 'tsx', '--input-type=module', '-e', hold, join(store.dir, 'local')];
    const { child, ended } = start({ path: PROJECT }, process.execPath, args);
    await once(child.stdout, 'data');
    const writing = log('second', 'add');
    assert.equal((await history(store)).result[0].entity_path, 'first');
    await new Promise((resolve) => setTimeout(resolve, 200));
    const linesWhileHeld = repo.logLines().length;
    child.kill('SIGKILL');
    await ended;
    assert.ok(existsSync(join(repo.path, LOCKS[0])));
    await writing;
    assert.deepEqual([linesWhileHeld, repo.logLines().length], [4, 5]);
  });

  test("past git's own lock, when git was killed and left it", async () => {
    const { repo, log } = await withLog(3);
    const text = repo.read(LOG);
    repo.write({ '.git/index.lock': '' }).write({ [LOG]: text });
    await log('first', 'add');
    assert.equal(repo.logLines().length, 4);
  });
});

test('a rewrite whose lock was taken from it does not replace what was written meanwhile', async () => {
  const { repo, store } = await withLog(3);
  function* slowly() {
    yield repo.logLines()[0];
    assert.equal(repo.cli('log', 'deps/redis', 'reject', '-r', 'One more service to run').status, 0);
  }
  assert.throws(() => rewriteLog(store, new LogFiles(store.dir), 'log.jsonl', slowly()), Outdated);
  assert.equal(repo.logLines().length, 4);
});

for (const [state, leave] of [
  ['missing', (repo) => rmSync(join(repo.path, LOG))],
  ['still empty', (repo) => repo.write({ [LOG]: '' })],
]) {
  async function midCheckout() {
    const setting = await withLog(3);
    const { repo } = setting;
    repo.write({ next: repo.read(LOG), '.git/index.lock': '' });
    leave(repo);
    return { ...setting, git: start(repo, 'sh', ['-c', `sleep 0.3; cat next 1<> ${LOG}; rm .git/index.lock`]) };
  }

  test(`a read waits while git is checking the log out and it is ${state}`, POSIX_ONLY, async () => {
    const { store } = await midCheckout();
    assert.equal((await history(store)).result.length, 3);
  });

  test(`a write waits while git is checking the log out and it is ${state}`, POSIX_ONLY, async () => {
    const { repo, log, git } = await midCheckout();
    const { id } = await log('deps/redis', 'reject');
    await git.ended;
    assert.deepEqual(
      repo.logLines().map((line) => JSON.parse(line).id),
      ['old-0', 'old-1', 'old-2', id],
    );
    assert.equal(JSON.parse(repo.logLines()[3]).seq, 4);
  });
}
