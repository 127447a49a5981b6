// One writer at a time. A lock that fails does no more than fork the chain, which the next write joins.
import { closeSync, openSync, rmSync, statSync, unlinkSync, utimesSync } from 'node:fs';
import { lockSync } from 'proper-lockfile';
import { SelvedgeError } from '../record/error.ts';
import { errorCode, ifPossible } from './files.ts';
import { lookAt, under } from './locate.ts';

/** A holder renews its lock while it lives, so one that is this old was left by a dead process. */
const STALE_MS = 4000;
const WAIT_MS = 120_000;

/** The library's lock is a folder. An empty file takes no block on the disk, and so a tenth of the time to remove. */
const LOCK_FS = {
  mkdirSync: (path: string): void => closeSync(openSync(path, 'wx')),
  rmdirSync: unlinkSync,
  statSync,
  utimesSync,
};

/** Writers in one process queue here, instead of polling the file system. */
const queues = new Map<string, Promise<unknown>>();

/** Runs `work` while holding the lock in `folder`. Long work must call `breathe` now and then. */
export function withLock<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const run = async (): Promise<T> => {
    const release = await acquire(under(folder, 'lock'));
    try {
      return await work();
    } finally {
      release();
    }
  };
  const result = (queues.get(folder) ?? Promise.resolve()).then(run, run);
  queues.set(
    folder,
    result.catch(() => {}),
  );
  return result;
}

/** Lets the lock be renewed. */
export const breathe = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

async function acquire(path: string): Promise<() => void> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; ) {
    let isLost = false;
    const onCompromised = (): void => {
      isLost = true;
    };
    try {
      const release = lockSync(path, {
        lockfilePath: path,
        realpath: false,
        fs: LOCK_FS,
        stale: STALE_MS,
        update: 1000,
        onCompromised,
      });
      // The work is done by then, so a lock that will not go is left to grow stale.
      return () => void (isLost || ifPossible(release));
    } catch (error) {
      // ENOENT: two processes cleared the same stale lock.
      if (!clearFalseLock(path) && errorCode(error) !== 'ELOCKED' && errorCode(error) !== 'ENOENT') throw error;
      await new Promise((resolve) => setTimeout(resolve, 2 + Math.random() * 20));
    }
  }
  throw new SelvedgeError('busy', `Another process has held ${path} for two minutes. Stop it or wait, then try again.`);
}

/**
 * A lock is an empty file. Anything else in its place came with a clone or a backup, and one that is dated in the
 * future was left before the clock was set back. Neither would ever be taken for stale. Returns whether one was there.
 */
function clearFalseLock(path: string): boolean {
  const stats = lookAt(path);
  if (!stats) return false;
  const isFalse = !stats.isFile() || stats.size > 0 || stats.mtimeMs > Date.now() + STALE_MS;
  if (isFalse) rmSync(path, { recursive: true, force: true });
  return isFalse;
}
