// The kinds of record, typed from schema/.
import type { AmendFields } from '../generated/amend.ts';
import type { ChainFields } from '../generated/chain.ts';
import type { ChangeType, EntityType, EventFields } from '../generated/event.ts';
import type { GraftFields } from '../generated/graft.ts';
import type { TombstoneFields } from '../generated/tombstone.ts';

export type { ChainFields, ChangeType, EntityType, EventFields };

export const FORMAT_VERSION = 1;

/** What any record may have. A line typed by hand has no chain fields; one without an id is given one when read. */
export interface LogRecord extends Partial<ChainFields> {
  kind?: string;
  id: string;
  timestamp?: string;
}

export type ChainedRecord = LogRecord & ChainFields;
export type Event = LogRecord & EventFields;
export type Tombstone = LogRecord & TombstoneFields;
export type Graft = LogRecord & GraftFields;
export type Amend = LogRecord & AmendFields;

/** A record before it is chained. The writer adds an id and the time where they are missing. */
export interface Draft {
  kind?: string;
  id?: string;
  timestamp?: string;
}

export const isChained = (record: LogRecord): record is ChainedRecord => record.hash !== undefined;

/** A record of a later format is kept and verified, but its fields are not given a meaning. */
export const isFuture = (record: LogRecord): boolean => (record.v ?? FORMAT_VERSION) > FORMAT_VERSION;

export const isKind = (record: LogRecord, kind: string): boolean => record.kind === kind && !isFuture(record);
export const isEvent = (record: LogRecord): record is Event => record.kind === undefined && !isFuture(record);
export const isTombstone = (record: LogRecord): record is Tombstone => isKind(record, 'tombstone');
export const isGraft = (record: LogRecord): record is Graft => isKind(record, 'graft');
export const isAmend = (record: LogRecord): record is Amend => isKind(record, 'amend');

/** A stated "no". */
export const isVerdict = ({ change_type }: EventFields): boolean =>
  change_type === 'reject' || change_type === 'revert';

/** Takes the entity away without saying that it was a mistake. */
export const isDeletion = ({ change_type }: EventFields): boolean =>
  change_type === 'remove' || change_type === 'delete' || change_type === 'index_remove';

export const isRemoval = (event: EventFields): boolean => isVerdict(event) || isDeletion(event);

export const isAddition = ({ change_type }: EventFields): boolean => change_type === 'add' || change_type === 'create';

export const hasCondition = (event: EventFields): boolean =>
  Boolean(event.expires_when || event.stale_when || event.revisit_after);

/** The old path, on the `create` half of a rename. */
export function renamedFrom(event: EventFields): string | undefined {
  const from = event.metadata?.renamed_from;
  return event.change_type === 'create' && typeof from === 'string' && from !== '' ? from : undefined;
}

let lastDay = { text: '1970-01-01T', time: 0 };

/** Milliseconds since 1970; 0 for a record with no readable time. A time without a zone is UTC. */
export function timeOf({ timestamp }: { timestamp?: string }): number {
  if (!timestamp) return 0;
  if (timestamp.length === 24 && timestamp.charCodeAt(23) === 0x5a) {
    // Date.parse would be a twentieth of building an index. Neighbours share their day, so only the clock is read.
    if (!timestamp.startsWith(lastDay.text))
      lastDay = { text: timestamp.slice(0, 11), time: Date.parse(timestamp.slice(0, 10)) };
    const pair = (at: number): number => timestamp.charCodeAt(at) * 10 + timestamp.charCodeAt(at + 1) - 11 * 0x30;
    const seconds = (pair(11) * 60 + pair(14)) * 60 + pair(17);
    return lastDay.time + seconds * 1000 + pair(20) * 10 + timestamp.charCodeAt(22) - 0x30 || 0;
  }
  const zoneless = !timestamp.endsWith('Z') && /T[\d:.]+$/.test(timestamp);
  return Date.parse(zoneless ? `${timestamp}Z` : timestamp) || 0;
}

/** The order of every read, oldest first: by time to the millisecond, then seq, then hash. */
export function compareRecords(a: LogRecord, b: LogRecord): number {
  return timeOf(a) - timeOf(b) || (a.seq ?? 0) - (b.seq ?? 0) || compareText(a.hash ?? a.id, b.hash ?? b.id);
}

/** By code unit, so that no locale changes an answer. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** The fewest digits that are taken to name a commit. */
export const SHORTEST_HASH = 7;
/** The agent of the events that are imported from git's history. */
export const GIT_IMPORT = 'git-import';
export const SHORT_ID_LENGTH = 8;
export const shortId = (id: string): string => id.slice(0, SHORT_ID_LENGTH);

/** The ids of the events that an event's meaning depends on. */
export const linkedIds = (record: object): string[] => {
  const { closes = [], supersedes } = record as { closes?: string[]; supersedes?: string };
  return isEvent(record as LogRecord) ? [...closes, ...(supersedes ? [supersedes] : [])] : [];
};
