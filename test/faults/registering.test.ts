// SIGKILL before each file operation of the first write in a clone, up to the one that ends the driver's registration.
import assert from 'node:assert/strict';
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { driverState } from '../../src/index.ts';
import { CLI, Folder } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { POSIX_ONLY } from './helpers.ts';

const KILLER = `
const fs = require('node:fs');
let left = Number(process.env.KILL_AT);
for (const name of ['writeFileSync', 'chmodSync', 'linkSync', 'renameSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (/\\.git.(config|info)/.test(path) && --left === 0) process.kill(process.pid, 'SIGKILL');
    return real(path, ...rest);
  };
}`;

test(
  "a kill during registration leaves git's config locked at one step only, and a write mends that",
  POSIX_ONLY,
  async () => {
    const killer = join(new Folder().write({ 'kill.cjs': KILLER }).path, 'kill.cjs');
    const leftLocked = [];
    for (let step = 1; ; step++) {
      const { repo, store, log } = project();
      const { signal } = repo.run(process.execPath, ['-r', killer, CLI, 'log', 'a', 'add'], { env: { KILL_AT: step } });
      if (!signal) break;
      const lock = join(repo.path, '.git/config.lock');
      leftLocked.push(existsSync(lock));
      if (existsSync(lock)) utimesSync(lock, 0, 0);
      await log('b', 'add');
      assert.equal(driverState(store), 'registered', `step ${step}`);
      repo.git('config', 'user.name', 'Someone');
    }
    assert.ok(leftLocked.length >= 4);
    assert.equal(leftLocked.filter(Boolean).length, 1);
  },
);

test("an old lock of git's own stays", async () => {
  const { repo, log } = project();
  const lock = join(
    repo.write({ '.git/config.lock': `${repo.read('.git/config')}[user]\n\tname = A\n` }).path,
    '.git/config.lock',
  );
  utimesSync(lock, 0, 0);
  await log('a', 'add');
  assert.ok(existsSync(lock));
});
