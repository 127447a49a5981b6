// The one way in for history from elsewhere: draft each record, leave out what the log knows, link the rest, append.

import { type Answer, read } from '../operations/reading.ts';
import { write } from '../operations/writing.ts';
import { SelvedgeError } from '../record/error.ts';
import { sameContent } from '../record/hash.ts';
import { EVENTS, FUTURE, idKey, kindKey, OTHER_KINDS } from '../record/keys.ts';
import { isTombstone, type LogRecord } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { removes } from '../record/served.ts';
import { toTimestamp } from '../record/time.ts';
import type { Store } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { type Arrival, admit, type Incoming, inTimeOrder } from './admit.ts';
import { linkArrivals } from './relink.ts';
import { type Skipped, Tally } from './tally.ts';

export type { Incoming, Skipped };

/** Something in a source that gives no record. */
export interface Omission {
  place: string;
  /** Omissions with one reason are counted together. */
  skipped: string;
  /** The source is at fault, and something of it is lost until that is mended. */
  invalid?: true;
}

export type ImportItem = Incoming | Omission;

export interface ImportOptions {
  /** Work everything out and write nothing. */
  dry_run?: boolean;
  /** For events that name no project. */
  project?: string;
}

export interface Imported {
  dry_run: boolean;
  /** How many records were added, or in a dry run would be. */
  added: number;
  /** `added`, by change type or kind of record. */
  by_type: Record<string, number>;
  skipped: Skipped[];
  /** The file to commit, as an absolute path. Empty when nothing was written. */
  file: string;
  /** In a dry run: the records that would be added, oldest first. */
  events?: LogRecord[];
}

/**
 * Appends the items that the log does not hold, all or none, in time order; items of one time keep their order.
 * An item that cannot be a record is counted in `skipped` with its place, and stops nothing.
 */
export async function importItems(
  store: Store,
  items: Iterable<ImportItem>,
  { dry_run = false, project }: ImportOptions = {},
): Promise<Answer<Imported>> {
  const settings = await readSettings(store);
  const tally = new Tally();
  const context = { rules: settings, project, now: toTimestamp(store.now()) };
  const arrivals: Arrival[] = [];
  const firstWithId = new Map<string, Arrival>();
  for (const item of items) {
    try {
      if ('skipped' in item) {
        tally.skip(item.skipped, item.place, item.invalid);
        continue;
      }
      const arrival = admit(item, context);
      const earlier = firstWithId.get(arrival.record.id);
      if (!earlier) firstWithId.set(arrival.record.id, arrival);
      if (earlier && sameContent(earlier.record, arrival.record)) tally.skip('repeated in the source', item.place);
      else if (earlier && !item.linked) tally.skip('Another row has this id. Give each its own.', item.place, true);
      else if (arrivals.push(arrival) % 1000 === 0) store.onProgress('Reading', arrivals.length, 0);
    } catch (error) {
      if (!(error instanceof SelvedgeError)) throw error;
      tally.skip(error.message, item.place, true);
    }
  }
  inTimeOrder(arrivals);

  let plan: Plan | undefined;
  const planOn = async (records: Records, logSize: number): Promise<LogRecord[]> => {
    // A first write plans before and after it creates the store, against an empty log both times.
    if (logSize > 0 || plan?.logSize !== 0) plan = { logSize, ...(await select(records, arrivals)) };
    return plan.records;
  };
  const isIdle = dry_run || arrivals.length === 0;
  const written = isIdle
    ? void (await read(store, 'branch', ({ records, snapshot }) => planOn(records, snapshot.log.size)))
    : await write(store, ({ records, snapshot }) => planOn(records, snapshot.log.size), { imported: true });
  const { records, tally: planned } = plan as Plan;
  return {
    result: {
      dry_run,
      added: records.length,
      by_type: countTypes(records),
      skipped: [...planned.skipped(), ...tally.skipped()],
      file: records.length > 0 ? (written?.result.file ?? '') : '',
      ...(dry_run && { events: records }),
    },
    warnings: [...(written?.warnings ?? settings.problems), ...planned.warnings()],
  };
}

interface Plan {
  logSize: number;
  records: LogRecord[];
  tally: Tally;
}

async function select(log: Records, arrivals: readonly Arrival[]): Promise<Omit<Plan, 'logSize'>> {
  const tally = new Tally();
  const removed = removedIds(log);
  const isEmpty = log.estimate(EVENTS) + log.estimate(OTHER_KINDS) + log.estimate(FUTURE) === 0;
  const isLogged = (id: string): boolean => {
    for (const { record, origin } of log.find([idKey(id)])) if (record.id === id && !origin) return true;
    return false;
  };
  const fresh = arrivals.filter(({ record: { id }, place, notes }) => {
    if (removed.has(id)) tally.skip('pruned or redacted from the log', place);
    else if (!isEmpty && isLogged(id)) tally.skip('already in the log', place);
    else {
      for (const note of notes) tally.warn(note, place);
      return true;
    }
    return false;
  });
  return { records: await linkArrivals(log, fresh, tally), tally };
}

function removedIds(log: Records): Set<string> {
  const ids = new Set<string>();
  for (const { record } of log.find([kindKey('tombstone')])) {
    const named = isTombstone(record) ? record.removed.map(({ id }) => id) : [];
    if (named[0] !== undefined && removes(record, named[0])) for (const id of named) ids.add(id);
  }
  return ids;
}

function countTypes(records: readonly (LogRecord & { change_type?: string })[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { kind, change_type = '' } of records)
    counts.set(kind ?? change_type, (counts.get(kind ?? change_type) ?? 0) + 1);
  return Object.fromEntries(counts);
}
