// The state of one entity: what is live, which verdicts stand, and whether they disagree.
import { filter, first, once, remember } from '../../common/collections.ts';
import { onKey, VERDICTS } from '../../record/keys.ts';
import { type EventEntry, findEvents } from '../../record/lookup.ts';
import {
  compareRecords,
  type Event,
  isAddition,
  isChained,
  isDeletion,
  isEvent,
  isRemoval,
  isVerdict,
  renamedFrom,
  timeOf,
} from '../../record/record.ts';
import type { Records, View } from '../../record/records.ts';
import { departuresFrom, Lineage, parentsOf, type Reach, staysAfter } from './lineage.ts';
import { isStanding, revertsOf, supersederOf } from './links.ts';

export type EntityStatus = 'active' | 'reverted' | 'reopened';

/** The verdicts that stand on a path, newest first. */
export function standingVerdicts(records: Records, path: string, reach: Reach): Iterable<EventEntry> {
  return filter(new Lineage(records, path, reach).events('removals'), ({ record }) => isStanding(records, record));
}

/**
 * The newest event that took an event's entity away, under its name then or a later one: a deletion of it, or a `delete` of
 * the table or folder that held it. It may be older than the event.
 */
export function lastDeletion(records: Records, entity: Event): Event | undefined {
  let last: Event | undefined;
  for (const { path, since, leftAt } of staysAfter(records, entity)) {
    const parents = parentsOf({ entity_path: path, entity_type: entity.entity_type });
    const takesAway = (event: Event): boolean =>
      event.entity_path === path
        ? isDeletion(event)
        : event.change_type === 'delete' && parents.includes(event.entity_path);
    const isInTime = (event: Event): boolean => !leftAt || compareRecords(event, leftAt) < 0;
    const keys = [path, ...parents].map((name) => onKey('removals', name));
    const deletion = first(findEvents(records, keys, (event) => takesAway(event) && isInTime(event)))?.record;
    if (deletion && (since === entity || compareRecords(deletion, since) > 0)) last = deletion;
  }
  return last;
}

/** The entity's `add` and `create` events that nothing has reverted or deleted since, newest first. */
export function* liveAdditions(records: Records, path: string): Generator<EventEntry> {
  // A name that nothing ever left has one answer for all its additions.
  const finders = new Map<string, (addition: Event) => Event | undefined>();
  const finderFor = (event: Event) =>
    first(departuresFrom(records, event))
      ? (addition: Event) => lastDeletion(records, addition)
      : once(() => lastDeletion(records, event));
  for (const entry of new Lineage(records, path, 'exact').events('additions')) {
    const { record } = entry;
    const deletion = remember(finders, record.entity_path, () => finderFor(record))(record);
    if (deletion && compareRecords(record, deletion) < 0) return;
    if (isAddition(record) && revertsOf(records, record).length === 0) yield entry;
  }
}

/** The live additions that were made in spite of a verdict, later or on another branch. A rename adds nothing. */
export function defiantAdditions(verdict: Event, live: readonly EventEntry[]): EventEntry[] {
  const known = new Set([...(verdict.saw ?? []), ...(verdict.closes ?? [])]);
  // Whoever types a verdict by hand lists nothing in `saw`, so only its time can say what it saw.
  const wasSeen = (event: Event): boolean =>
    known.has(event.id) || (!isChained(verdict) && compareRecords(event, verdict) < 0);
  return live.filter(({ record }) => !wasSeen(record) && renamedFrom(record) === undefined);
}

/** The attempt that a new revert closes: the latest that is not yet reverted. A rename counts only if nothing else does. */
export function latestOpenAttempt(records: Records, path: string): EventEntry | undefined {
  let rename: EventEntry | undefined;
  for (const entry of new Lineage(records, path, 'exact').events()) {
    const { record } = entry;
    if (isRemoval(record) || revertsOf(records, record).length > 0) continue;
    const isHalf =
      renamedFrom(record) !== undefined || (record.change_type === 'rename' && record.entity_path !== path);
    if (!isHalf) return entry;
    rename ??= entry;
  }
  return rename;
}

/**
 * `reverted` while a revert stands, whatever was logged after it, or a reject stands on something that is not in use.
 * Otherwise the newest event that is no standing verdict decides.
 */
export function statusOf(records: Records, path: string): EntityStatus {
  let isRejected = false;
  for (const { record } of standingVerdicts(records, path, 'exact')) {
    if (record.change_type === 'revert') return 'reverted';
    isRejected = true;
  }
  const decides = ({ record }: EventEntry): boolean => !isStanding(records, record);
  const newest = first(filter(new Lineage(records, path, 'exact').events(), decides))?.record;
  if (!newest) return isRejected ? 'reverted' : 'active';
  if (isDeletion(newest)) return supersederOf(records, newest) ? 'reopened' : 'reverted';
  // A verdict's supersede may have been logged on the table or folder above it.
  if (newest.change_type !== 'supersede' && !isVerdict(newest)) return 'active';
  return isRejected && !first(liveAdditions(records, path)) ? 'reverted' : 'reopened';
}

/** An entity with standing verdicts, in brief. */
export interface StandingEntity {
  path: string;
  /** Newest first. */
  verdicts: [id: string, time: number][];
  /** When it is contested: the ids of the additions that defy a verdict. */
  defiedBy?: string[];
  /** When it is contested: the id of the newest verdict that is defied. */
  defied?: string;
}

/** Every entity with a standing verdict, under the path that the verdict names. */
export const STANDING: View<StandingEntity> = {
  name: 'standing-3',
  seeds: [VERDICTS],
  groupOf: (record) => (isEvent(record) ? record.entity_path : undefined),
  compute(records, path) {
    const all = [...standingVerdicts(records, path, 'exact')].map(({ record }) => record);
    const own = all.filter((verdict) => verdict.entity_path === path);
    if (own.length === 0) return undefined;
    const verdicts = own.map((verdict): [string, number] => [verdict.id, timeOf(verdict)]);
    return { path, verdicts, ...contestOf(own, [...liveAdditions(records, path)]) };
  },
};

function contestOf(verdicts: Event[], live: EventEntry[]): Pick<StandingEntity, 'defied' | 'defiedBy'> {
  // An addition leaves at the first verdict that it defies, so many verdicts do not each walk many additions.
  const compliant = new Set(live);
  let defied: string | undefined;
  for (const verdict of verdicts) {
    for (const addition of defiantAdditions(verdict, [...compliant])) {
      compliant.delete(addition);
      defied ??= verdict.id;
    }
  }
  const defiedBy = live.filter((addition) => !compliant.has(addition)).map(({ record }) => record.id);
  return defied === undefined ? {} : { defied, defiedBy };
}

const standing = new WeakMap<Records, StandingEntity[]>();

/** The values of STANDING, loaded once for each read. */
export function standingEntities(records: Records): readonly StandingEntity[] {
  return remember(standing, records, () => records.view(STANDING));
}
