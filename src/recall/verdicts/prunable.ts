// Which old events can go without changing what any standing verdict says, or where it is found.
import { filter, remember, take } from '../../common/collections.ts';
import { readExpiry } from '../../record/expiry.ts';
import { EVENTS, linkKey, onKey } from '../../record/keys.ts';
import { type EventEntry, eventWithId, findEvents } from '../../record/lookup.ts';
import { compareRecords, type Event, isAddition, isVerdict, renamedFrom, timeOf } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { labelsOf } from '../rows.ts';
import { Lineage } from './lineage.ts';
import { isStanding } from './links.ts';
import { liveAdditions } from './standing.ts';

export interface Prunable {
  /** Oldest first. */
  ids: string[];
  /** How many events are old enough, and stay. */
  spared: number;
}

/** `isRemoved` tells whether a tombstone names an id already. */
export function findPrunable(records: Records, cutoff: number, isRemoved: (id: string) => boolean): Prunable {
  const entries = [...findEvents(records, [EVENTS])].reverse();
  const isOld = ({ record, origin }: EventEntry): boolean => !origin && timeOf(record) > 0 && timeOf(record) < cutoff;
  const old = new Set(entries.filter(isOld).map(({ record }) => record.id));
  const doomed = new Set(old);

  /** What stays keeps the events that it is linked with, in both directions, except the target of a supersede. */
  const spare = (spared: Iterable<EventEntry>): void => {
    const waiting = [...spared];
    for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
      doomed.delete(entry.record.id);
      for (const linked of linkedWith(records, entry.record)) if (doomed.delete(linked.record.id)) waiting.push(linked);
    }
  };
  const liftsTheUnseen = ({ supersedes: id }: Event): boolean =>
    id !== undefined && !eventWithId(records, id) && !isRemoved(id);
  const isSuspect = (entry: EventEntry): boolean => labelsOf(entry).some((label) => label !== 'unchained');

  spare(entries.filter((entry) => !isOld(entry) || isSuspect(entry) || liftsTheUnseen(entry.record)));
  const standing = entries.filter(({ record }) => isStanding(records, record));
  spare(standing);
  for (const path of new Set(standing.map(({ record }) => record.entity_path))) spare(stateOf(records, path));
  for (const path of new Set(standing.flatMap(({ record }) => watchedBy(record) ?? []))) {
    spare(take(changes(new Lineage(records, path, 'scope')), 1));
  }
  const elsewhere = new Map<string, Event[]>();
  const leadsToVerdict = ({ entity_path: path }: Event): boolean =>
    remember(elsewhere, path, () => verdictsElsewhere(records, path)).some(({ id }) => !doomed.has(id));
  for (const entry of entries) {
    const from = renamedFrom(entry.record);
    if (from !== undefined && leadsToVerdict(entry.record)) spare(renameOf(records, entry, from));
  }
  return { ids: [...doomed], spared: old.size - doomed.size };
}

function linkedWith(records: Records, { id, closes = [] }: Event): EventEntry[] {
  const names = (event: Event): boolean => event.supersedes === id || event.closes?.includes(id) === true;
  return [
    ...closes.flatMap((closed) => eventWithId(records, closed) ?? []),
    ...findEvents(records, [linkKey(id)], names),
  ];
}

const changes = (lineage: Lineage): Iterable<EventEntry> =>
  filter(lineage.events(), ({ record }) => !isVerdict(record));

/** The events that say whether an entity is in use, and whether that defies a verdict. */
const stateOf = (records: Records, path: string): EventEntry[] => [
  ...liveAdditions(records, path),
  ...take(changes(new Lineage(records, path, 'exact')), 1),
];

/** The entity whose change fires a verdict's expiry. */
function watchedBy({ expires_when = '' }: Event): string | undefined {
  const expiry = readExpiry(expires_when);
  return expiry?.shape === 'entity' ? expiry.path : undefined;
}

/** The verdicts that a path, or what lies under it, has under other names. */
function verdictsElsewhere(records: Records, path: string): Event[] {
  const removals = [...new Lineage(records, path, 'scope').events('removals')].map(({ record }) => record);
  return removals.filter((event) => isVerdict(event) && event.entity_path !== path);
}

/** Both halves of a rename, and the addition with which something else took the old name over. */
function renameOf(records: Records, arrival: EventEntry, from: string): EventEntry[] {
  const onOldPath = [...findEvents(records, [onKey('events', from)], (event) => event.entity_path === from)];
  const isLater = ({ record }: EventEntry): boolean => compareRecords(record, arrival.record) > 0;
  const departure = onOldPath.find((entry) => entry.record.change_type === 'rename' && !isLater(entry));
  const takeover = onOldPath.findLast((entry) => isAddition(entry.record) && isLater(entry));
  return [arrival, departure, takeover].filter((entry) => entry !== undefined);
}
