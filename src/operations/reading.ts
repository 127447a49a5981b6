// What every read shares: one snapshot, and the warnings that must travel with any answer from it.
import { alteredWarnings, type EventRow } from '../recall/rows.ts';
import { FUTURE } from '../record/keys.ts';
import { DAMAGE_TEXT } from '../record/line.ts';
import type { Records } from '../record/records.ts';
import { IndexedRecords } from '../store/index/indexed-records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import type { Store } from '../store/locate.ts';
import { withSnapshot } from '../store/read.ts';
import { beyondLog } from './beyond.ts';

/** A result, and what its reader should know before relying on it. */
export interface Answer<T> {
  result: T;
  warnings: string[];
}

export interface Reading {
  records: Records;
  snapshot: Snapshot;
  /** Add to this. */
  warnings: string[];
}

/**
 * - `branch`: this branch's log alone.
 * - `known`: also the verdicts that only the journal holds, and reverts that only git's history holds.
 * - `cached`: as `known`, but history is taken as last scanned, so git is never run. For the gate.
 */
export type Sight = 'branch' | 'known' | 'cached';

/** Runs `answer` on one snapshot. It may run more than once, so it must change nothing. */
export function read<T>(store: Store, sight: Sight, answer: (reading: Reading) => T | Promise<T>): Promise<Answer<T>> {
  return withSnapshot(store, async (snapshot) => {
    const warnings: string[] = [];
    const extras = sight === 'branch' ? [] : (await beyondLog(store, snapshot, sight, warnings)).entries;
    const result = await answer({ records: new IndexedRecords(snapshot, extras), snapshot, warnings });
    return { result, warnings: [...logWarnings(store, snapshot), ...warnings] };
  });
}

/** Readings with one fingerprint serve equal records, so what is worked out from them can be kept under it. */
export function fingerprintOf({ records, snapshot }: Reading): string | undefined {
  if (!(records instanceof IndexedRecords) || snapshot.log.files.length === 0) return undefined;
  return JSON.stringify([snapshot.mark(), records.extras.map(({ stored, origin }) => [stored.hash ?? stored, origin])]);
}

export function logWarnings(store: Store, snapshot: Snapshot): string[] {
  if (snapshot.log.files.length === 0)
    return [`There is no Selvedge log in ${store.root} yet. To start one, run: selvedge init`];
  const warnings: string[] = [];
  const damage = snapshot.damage();
  if (damage) {
    const lines = damage.count === 1 ? 'One line, which' : `${damage.count} lines, of which the first`;
    warnings.push(
      `The log is damaged, so answers may be incomplete. ${lines} ${DAMAGE_TEXT[damage.first]}, could not be read. Run: selvedge repair`,
    );
  }
  const future = snapshot.count(FUTURE);
  if (future > 0)
    warnings.push(`${future} of the log's records are of a later format and were not read. Upgrade Selvedge.`);
  return warnings;
}

/** A read whose result is rows: warns when any of them was altered. */
export function readRows<Row extends Pick<EventRow, 'labels'>>(
  store: Store,
  sight: Sight,
  rowsOf: (reading: Reading) => Row[] | Promise<Row[]>,
): Promise<Answer<Row[]>> {
  return read(store, sight, async (reading) => {
    const rows = await rowsOf(reading);
    reading.warnings.push(...alteredWarnings(rows));
    return rows;
  });
}
