// The log and an import so far, as they stood at some moment. It serves `find`, which is all that linking needs.
import { filter, remember } from '../common/collections.ts';
import { type Key, keysOf } from '../record/keys.ts';
import { type Line, linesInMemory } from '../record/lines.ts';
import { type LogRecord, timeOf } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { mergeNewestFirst } from '../record/sequence.ts';
import { ServedRecords } from '../record/served.ts';

/** Above any real seq: at one instant, what is imported comes after what the log holds. */
const FIRST_SEQ = 2 ** 30;
const KEYS_PER_RECORD = 8;

export class LogSoFar {
  private readonly imported: readonly LogRecord[];
  private readonly records: Records;
  private readonly lines = new Map<number, Line>();
  /** A hash table without an object for each entry, which would cost more than the rest of an import's linking. */
  private readonly buckets: Int32Array;
  /** Three numbers for each entry: its key, its record's position, and where the bucket's previous entry is. */
  private entries: Int32Array;
  private end = 3;
  private filed = 0;
  private moment = -Infinity;

  /** `imported` grows, in time order, to `size` records. */
  constructor(log: Records, imported: readonly LogRecord[], size: number) {
    this.imported = imported;
    this.buckets = new Int32Array(1 + size * KEYS_PER_RECORD);
    this.entries = new Int32Array(3 * this.buckets.length);
    const logged = (keys: readonly Key[]): Iterable<Line> =>
      filter(log.find(keys) as Iterable<Line>, ({ record, origin }) => !origin && timeOf(record) <= this.moment);
    this.records = new ServedRecords({
      ...linesInMemory([]),
      find: (keys) => mergeNewestFirst([logged(keys), ...keys.map((key) => this.filedUnder(key))]),
    });
  }

  /** Moments must not go backward. */
  at(moment: number): Records {
    this.moment = moment;
    for (; this.filed < this.imported.length; this.filed++) {
      for (const key of keysOf(this.imported[this.filed] as LogRecord)) this.file(key, this.filed);
    }
    return this.records;
  }

  private file(key: Key, position: number): void {
    if (this.end === this.entries.length) {
      const grown = new Int32Array(2 * this.end);
      grown.set(this.entries);
      this.entries = grown;
    }
    const bucket = key % this.buckets.length;
    const { entries, end } = this;
    entries[end] = key;
    entries[end + 1] = position;
    entries[end + 2] = this.buckets[bucket] as number;
    this.buckets[bucket] = end;
    this.end += 3;
  }

  private *filedUnder(key: Key): Generator<Line> {
    for (let at = this.buckets[key % this.buckets.length]; at; at = this.entries[at + 2]) {
      if (this.entries[at] !== key) continue;
      const position = this.entries[at + 1] as number;
      yield remember(this.lines, position, () => {
        const record = { seq: FIRST_SEQ + position, ...(this.imported[position] as LogRecord) };
        return { record, stored: record, position };
      });
    }
  }
}
