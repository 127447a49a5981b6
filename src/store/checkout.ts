// Git replaces a file by deleting it, creating it and then filling it, all while it holds the lock on its own index.
// A log that is seen in between is missing, empty or cut short, and a line appended to it is written over.
import { join } from 'node:path';
import { LOG_NAME, lookAt, type Store } from './locate.ts';

/** Git also holds that lock while a hook or an editor runs, and leaves it behind when it is killed. */
const MAX_WAIT_MS = 2000;

/** Blocks while git may be in the middle of writing the log. What was seen of it before must then be checked again. */
export function waitForCheckout({ worktree, dir }: Store): void {
  if (!worktree) return;
  for (;;) {
    const lockedAt = lookAt(join(worktree.gitDir, 'index.lock'))?.mtimeMs;
    if (lockedAt === undefined) return;
    const changedAt = lookAt(join(dir, LOG_NAME))?.ctimeMs ?? lockedAt;
    if (changedAt < lockedAt || Math.abs(Date.now() - changedAt) > MAX_WAIT_MS) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  }
}
