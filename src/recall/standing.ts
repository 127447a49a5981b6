// The state of one entity: what is live, which verdicts stand, and whether they disagree.
import { VERDICTS } from '../record/keys.ts';
import type { EventEntry } from '../record/lookup.ts';
import {
  compareRecords,
  type Event,
  isAddition,
  isDeletion,
  isEvent,
  isRemoval,
  renamedFrom,
  timeOf,
} from '../record/record.ts';
import type { Records, View } from '../record/records.ts';
import { filter, first } from '../record/sequence.ts';
import { Lineage, type Reach } from './lineage.ts';
import { isStanding, revertsOf, supersederOf } from './links.ts';

export type EntityStatus = 'active' | 'reverted' | 'reopened';

/** The verdicts that stand on a path, newest first. */
export function standingVerdicts(records: Records, path: string, reach: Reach): Iterable<EventEntry> {
  return filter(new Lineage(records, path, reach).events('removals'), ({ record }) => isStanding(records, record));
}

/** The entity's `add` and `create` events that nothing has reverted or deleted since, newest first. */
export function* liveAdditions(records: Records, path: string): Generator<EventEntry> {
  const lineage = new Lineage(records, path, 'exact');
  const deletion = first(filter(lineage.events('removals'), ({ record }) => isDeletion(record)));
  for (const entry of lineage.events('additions')) {
    if (deletion && compareRecords(entry.record, deletion.record) < 0) return;
    if (isAddition(entry.record) && revertsOf(records, entry.record).length === 0) yield entry;
  }
}

/** The live additions that were made in spite of a verdict, later or on another branch. A rename adds nothing. */
export function defiantAdditions(verdict: Event, live: readonly EventEntry[]): EventEntry[] {
  const known = new Set([...(verdict.saw ?? []), ...(verdict.closes ?? [])]);
  return live.filter(({ record }) => !known.has(record.id) && renamedFrom(record) === undefined);
}

/** The attempt that a new revert closes: the latest that is not yet reverted. */
export function latestOpenAttempt(records: Records, path: string): EventEntry | undefined {
  const isOpen = ({ record }: EventEntry): boolean => !isRemoval(record) && revertsOf(records, record).length === 0;
  return first(filter(new Lineage(records, path, 'exact').events(), isOpen));
}

/**
 * `reverted` while a revert stands, whatever was logged after it, or a reject stands on something that is not in use.
 * Otherwise the newest event that is no verdict decides.
 */
export function statusOf(records: Records, path: string): EntityStatus {
  let isRejected = false;
  for (const { record } of standingVerdicts(records, path, 'exact')) {
    if (record.change_type === 'revert') return 'reverted';
    isRejected = true;
  }
  const isChange = ({ record }: EventEntry): boolean => !isRemoval(record) || isDeletion(record);
  const newest = first(filter(new Lineage(records, path, 'exact').events(), isChange))?.record;
  if (!newest) return isRejected ? 'reverted' : 'active';
  if (isDeletion(newest)) return supersederOf(records, newest) ? 'reopened' : 'reverted';
  if (newest.change_type !== 'supersede') return 'active';
  return isRejected && !first(liveAdditions(records, path)) ? 'reverted' : 'reopened';
}

/** An entity with standing verdicts, in brief. */
export interface StandingEntity {
  path: string;
  /** Newest first. */
  verdicts: [id: string, time: number][];
  /** When it is contested: the ids of the additions that defy a verdict. */
  defiedBy?: string[];
}

/** Every entity with a standing verdict, under the path that the verdict names. */
export const STANDING: View<StandingEntity> = {
  name: 'standing-1',
  seeds: [VERDICTS],
  groupOf: (record) => (isEvent(record) ? record.entity_path : undefined),
  compute(records, path) {
    const all = [...standingVerdicts(records, path, 'exact')].map(({ record }) => record);
    const own = all.filter((verdict) => verdict.entity_path === path);
    if (own.length === 0) return undefined;
    const live = [...liveAdditions(records, path)];
    const defiedBy = new Set(own.flatMap((verdict) => defiantAdditions(verdict, live).map(({ record }) => record.id)));
    const verdicts = own.map((verdict): [string, number] => [verdict.id, timeOf(verdict)]);
    return { path, verdicts, ...(defiedBy.size > 0 && { defiedBy: [...defiedBy] }) };
  },
};
