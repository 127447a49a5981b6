// Merging lazy sequences of entries into the order of every read.
import { compareRecords, type LogRecord } from './record.ts';

interface HasRecord {
  readonly record: LogRecord;
}

export const newestFirst = (a: HasRecord, b: HasRecord): number => compareRecords(b.record, a.record);

/** Merges sequences that are each newest first. An item that several of them hold comes once. */
export function* mergeNewestFirst<T extends HasRecord>(sequences: Iterable<T>[]): Generator<T> {
  if (sequences.length === 1) return yield* sequences[0] as Iterable<T>;
  const cursors: { item: T; rest: Iterator<T> }[] = [];
  const advance = (rest: Iterator<T>): void => {
    const next = rest.next();
    if (next.done) return;
    let at = cursors.length;
    while (at > 0 && newestFirst((cursors[at - 1] as { item: T }).item, next.value) < 0) at--;
    cursors.splice(at, 0, { item: next.value, rest });
  };
  for (const sequence of sequences) advance(sequence[Symbol.iterator]());
  let previous: T | undefined;
  for (let cursor = cursors.pop(); cursor; cursor = cursors.pop()) {
    if (cursor.item !== previous) yield cursor.item;
    previous = cursor.item;
    advance(cursor.rest);
  }
}
