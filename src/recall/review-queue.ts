// Every decision that needs review, in order, from the two views alone: no line of the log is read.
import { compareText } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { type Circumstances, type ConditionFlag, daysSince, dueByAge, triggerOf } from './conditions.ts';
import { standingEntities } from './standing.ts';
import type { Watch } from './watches.ts';

export type StaleFlag = ConditionFlag | 'contested';

export interface Queued {
  id: string;
  time: number;
  isVerdict: boolean;
  flag: StaleFlag;
  since?: number;
  /** The additions that defy it. */
  defiedBy?: string[];
}

export interface StaleSummary {
  /** Every decision that needs review, whatever the limit. */
  total: number;
  /** Each decision counts once, under its flag. */
  by_flag: Record<StaleFlag, number>;
  /** Entities that are contested, whatever their row's flag. */
  contested: number;
  /** Verdicts that are expired or due, and not superseded. */
  overdue_verdicts: number;
  /** How long those have waited. A `library:` condition has no date, and is left out of these two. */
  longest_overdue_days: number;
  median_overdue_days: number;
}

/** What is certain comes before what is guessed. The last two share a rank. */
const RANKS: Record<StaleFlag, number> = {
  expired: 0,
  revisit_due: 1,
  contested: 2,
  review_suggested: 3,
  manual_review: 3,
};

const isOverdue = ({ flag }: Queued): boolean => flag === 'expired' || flag === 'revisit_due';

/** In no order. */
export function reviewQueue(records: Records, watches: readonly Watch[], circumstances: Circumstances): Queued[] {
  const queue = new Map<string, Queued>();
  for (const watch of watches) {
    const trigger = triggerOf(watch, circumstances);
    if (!trigger) continue;
    const { id, time } = watch;
    queue.set(id, { id, time, isVerdict: watch.verdict === 1, flag: trigger.flag, since: trigger.since });
  }
  const watched = circumstances.staleDays > 0 ? new Set(watches.map(({ id }) => id)) : undefined;
  for (const { verdicts, defied, defiedBy } of standingEntities(records)) {
    if (!watched && !defied) continue;
    for (const [id, time] of verdicts) {
      const due = watched?.has(id) ? undefined : dueByAge(time, circumstances);
      if (due !== undefined && due <= circumstances.now)
        queue.set(id, { id, time, isVerdict: true, flag: 'revisit_due', since: due });
      if (id !== defied) continue;
      const queued = queue.get(id);
      const flagged = queued && isOverdue(queued) ? queued : { id, time, isVerdict: true, flag: 'contested' as const };
      queue.set(id, { ...flagged, defiedBy });
    }
  }
  return [...queue.values()];
}

/** The first few: by rank, the longest overdue first, and otherwise the oldest first. */
export function foremost(queue: readonly Queued[], limit: number): Queued[] {
  const waitingSince = (queued: Queued): number => (isOverdue(queued) && queued.since) || queued.time;
  const compare = (a: Queued, b: Queued): number =>
    RANKS[a.flag] - RANKS[b.flag] || waitingSince(a) - waitingSince(b) || compareText(a.id, b.id);
  // Sorting thousands to show twenty would be most of the cost of a read.
  const kept: Queued[] = [];
  for (const queued of queue) {
    const last = kept[limit - 1];
    if (last && compare(queued, last) > 0) continue;
    kept.splice(kept.findLastIndex((other) => compare(other, queued) < 0) + 1, 0, queued);
    if (kept.length > limit) kept.pop();
  }
  return kept;
}

export function summarize(queue: readonly Queued[], now: number): StaleSummary {
  const counts = { expired: 0, revisit_due: 0, contested: 0, review_suggested: 0, manual_review: 0 };
  for (const { flag } of queue) counts[flag]++;
  const overdue = queue.filter((queued) => queued.isVerdict && isOverdue(queued));
  const times = new Float64Array(overdue.map(({ since }) => since).filter((since) => since !== undefined)).sort();
  return {
    total: queue.length,
    by_flag: counts,
    contested: queue.filter(({ defiedBy }) => defiedBy).length,
    overdue_verdicts: overdue.length,
    longest_overdue_days: daysSince(times[0], now),
    median_overdue_days: daysSince(times[times.length >> 1], now),
  };
}
