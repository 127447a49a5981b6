// The lines that a branch took from the store and gave to it.
import type { Git } from '../git/git.ts';
import { changesSince } from '../git/history/uncommitted.ts';
import { combine, type LineDiff, textLines } from '../git/line-diff.ts';
import type { Mark } from '../store/index/manifest.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import type { Store } from '../store/locate.ts';

const CACHE_NAME = 'review-log-1';

/** Proving that the fork's log is still there takes a hash of all of it, so the proof is kept while the log only grows. */
export async function logDiff(store: Store, git: Git, snapshot: Snapshot, fork: string): Promise<LineDiff> {
  const { log, cache } = snapshot;
  const kept = cache.readJson<LineDiff & { fork: string; mark: Mark }>(CACHE_NAME);
  const end = snapshot.unchangedSince(kept?.mark);
  if (kept?.fork === fork && end >= kept.mark.size - 1) {
    return combine([kept, { removed: [], added: textLines(log.read(end, Buffer.allocUnsafe(log.size - end))) }]);
  }
  const { removed, added } = await changesSince(store, git, log, fork);
  const diff = { removed, added: added() };
  if (log.files.length > 0) cache.writeJson(CACHE_NAME, { ...diff, fork, mark: snapshot.mark() });
  return diff;
}
