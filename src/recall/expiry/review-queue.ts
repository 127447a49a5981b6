// Every decision that needs review, in order, from the two views alone: no line of the log is read.
import { compareText } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { standingEntities } from '../verdicts/standing.ts';
import { type Circumstances, type ConditionFlag, daysSince, dueByAge, triggerOf } from './conditions.ts';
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
  /** Unless it is here only for being contested. */
  watch?: Watch;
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

const isOverdue = ({ flag }: { flag: StaleFlag }): boolean => flag === 'expired' || flag === 'revisit_due';

/** In no order. This runs over thousands before the engine has warmed up, so its loops are kept plain. */
export function reviewQueue(records: Records, watches: readonly Watch[], circumstances: Circumstances): Queued[] {
  const entities = standingEntities(records);
  const contested = new Map<string, Queued>();
  for (const { verdicts, defied: id = '', defiedBy } of entities.filter((entity) => entity.defied)) {
    const time = verdicts.find((verdict) => verdict[0] === id)?.[1] ?? 0;
    contested.set(id, { id, time, isVerdict: true, flag: 'contested', defiedBy });
  }
  const queue: Queued[] = [];
  const consider = (watch: Watch): void => {
    const trigger = triggerOf(watch, circumstances);
    if (!trigger) return;
    const { id, time } = watch;
    const defiedBy = contested.get(id)?.defiedBy;
    if (defiedBy && !isOverdue(trigger)) return;
    if (defiedBy) contested.delete(id);
    queue.push({ id, time, isVerdict: watch.verdict === 1, flag: trigger.flag, since: trigger.since, defiedBy, watch });
  };
  watches.forEach(consider);
  if (circumstances.staleDays > 0) {
    const watched = new Set(watches.map(({ id }) => id));
    for (const [id, time] of new Map(entities.flatMap(({ verdicts }) => verdicts)))
      if (!watched.has(id)) consider({ id, time, verdict: 1, due: dueByAge(time, circumstances) });
  }
  return queue.concat([...contested.values()]);
}

/** The first few: by rank, the longest overdue first, and otherwise the oldest first. */
export function foremost(queue: readonly Queued[], limit: number): Queued[] {
  const waitingSince = (queued: Queued): number => (isOverdue(queued) && queued.since) || queued.time;
  const compare = (a: Queued, b: Queued): number =>
    RANKS[a.flag] - RANKS[b.flag] || waitingSince(a) - waitingSince(b) || compareText(a.id, b.id);
  // Sorting thousands to show twenty would be most of the cost of a read.
  const kept: Queued[] = [];
  if (limit === 0) return kept;
  queue.forEach((queued) => {
    const last = kept[limit - 1];
    if (last && compare(queued, last) > 0) return;
    kept.splice(kept.findLastIndex((other) => compare(other, queued) < 0) + 1, 0, queued);
    if (kept.length > limit) kept.pop();
  });
  return kept;
}

/** A queue in brief, as JSON data that does not age. */
export interface Outline {
  /** The foremost of those whose flag is not `contested`. */
  flagged: Queued[];
  /** The foremost of those that are defied, whatever their flag. */
  contested: Queued[];
  counts: Omit<StaleSummary, 'longest_overdue_days' | 'median_overdue_days'>;
  longestSince?: number;
  medianSince?: number;
}

export function outlineOf(queue: readonly Queued[], limit: number): Outline {
  const byFlag = { expired: 0, revisit_due: 0, contested: 0, review_suggested: 0, manual_review: 0 };
  const flagged: Queued[] = [];
  const contested: Queued[] = [];
  const dates: number[] = [];
  let overdue = 0;
  queue.forEach((queued) => {
    byFlag[queued.flag]++;
    if (queued.flag !== 'contested') flagged.push(queued);
    if (queued.defiedBy) contested.push(queued);
    if (!queued.isVerdict || !isOverdue(queued)) return;
    overdue++;
    if (queued.since !== undefined) dates.push(queued.since);
  });
  const times = new Float64Array(dates).sort();
  return {
    flagged: foremost(flagged, limit),
    contested: foremost(contested, limit),
    counts: { total: queue.length, by_flag: byFlag, contested: contested.length, overdue_verdicts: overdue },
    longestSince: times[0],
    medianSince: times[times.length >> 1],
  };
}

export const summaryOf = ({ counts, longestSince, medianSince }: Outline, now: number): StaleSummary => ({
  ...counts,
  longest_overdue_days: daysSince(longestSince, now),
  median_overdue_days: daysSince(medianSince, now),
});

/** The first moment after now at which the clock alone could change the queue. */
export function nextDue(records: Records, watches: readonly Watch[], circumstances: Circumstances): number {
  let next = Number.MAX_SAFE_INTEGER;
  const consider = (time: number | undefined): void => {
    if (time !== undefined && time > circumstances.now && time < next) next = time;
  };
  watches.forEach((watch) => {
    consider(watch.date);
    consider(watch.due);
  });
  for (const { verdicts } of circumstances.staleDays > 0 ? standingEntities(records) : [])
    for (const [, time] of verdicts) consider(dueByAge(time, circumstances));
  return next;
}
