// What `git revert` did that the log does not yet say. Every recall asks, so the usual answer costs one small read.
import { historyKey, peekHead } from '../../git/head.ts';
import type { Event } from '../../record/record.ts';
import type { Mark } from '../../store/index/manifest.ts';
import type { Store } from '../../store/locate.ts';
import type { Reading } from '../reading.ts';

export interface PendingReverts {
  /** Lines that reverts removed and the log still lacks, oldest first. They are to be restored verbatim. */
  lines: string[];
  /** The reverts and supersedes that the log still lacks, oldest first, with ids and times. They are not chained. */
  events: Event[];
}

export interface CachedPending extends PendingReverts {
  /** The history, and the state of the log, that this was worked out from. */
  key: string;
  mark: Mark;
}

export const PENDING_CACHE = 'reverts-pending-1';

/**
 * Compares git's history with this branch's log, as `snapshot` has it. With `scan: false`, history is taken as last
 * scanned and git is never run. If git fails, a warning is added and nothing is pending.
 */
export async function pendingReverts(
  store: Store,
  reading: Pick<Reading, 'snapshot' | 'warnings'>,
  { scan }: { scan: boolean },
): Promise<PendingReverts> {
  const { snapshot } = reading;
  const nothing = { lines: [], events: [] };
  if (!store.worktree || snapshot.log.files.length === 0) return nothing;
  const cached = snapshot.cache.readJson<CachedPending>(PENDING_CACHE);
  if (!cached && !scan) return nothing;
  const head = scan ? peekHead(store) : undefined;
  if (cached && (!scan || (head && cached.key === historyKey(store, head.commit)))) {
    if (snapshot.isAt(cached.mark)) return cached;
    // Adding to a log that lacked nothing leaves it lacking nothing.
    if (snapshot.hasOnlyGrownSince(cached.mark) && cached.lines.length + cached.events.length === 0) return nothing;
  }
  if (head && !head.commit) return nothing;
  const { workOutPending } = await import('./revert-events.ts');
  return (await workOutPending(store, reading, scan)) ?? nothing;
}
