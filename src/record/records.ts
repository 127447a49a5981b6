// The read interface: what recall sees of a log, whether an index or a plain array stands behind it.
import type { Key } from './keys.ts';
import type { LogRecord } from './record.ts';

/** A record as it is served: once however often its line repeats, amended, and never a removed one. */
export interface Entry<R extends LogRecord = LogRecord> {
  readonly record: R;
  /** The record as its line holds it, which is what was hashed. For a redacted record, the tombstone. */
  readonly stored: LogRecord;
  /** Another record has this id and says something else. */
  readonly twin?: true;
  readonly redacted?: true;
  /** Where it came from, when this branch's log does not hold it: "branch try-redis", "git history". */
  readonly origin?: string;
}

/** More keys for each record, indexed the first time that they are asked for. Change `name` with `keysOf`. */
export interface KeyFamily {
  readonly name: string;
  keysOf(record: LogRecord): Key[];
}

/**
 * A summary kept on disk, one value for each group. After a write or a pull only the groups whose lookups would now
 * give other records are computed again. Change `name` with `compute`.
 */
export interface View<T> {
  readonly name: string;
  /** The records that give rise to groups. */
  readonly seeds: readonly Key[];
  groupOf(record: LogRecord): string | undefined;
  /** Returns JSON data, or undefined for nothing. It may depend only on `records.find` without a family. */
  compute(records: Records, group: string): T | undefined;
}

export interface Records {
  /** Entries filed under any of the keys, newest first, read only as far as they are consumed. */
  find(keys: readonly Key[], family?: KeyFamily): Iterable<Entry>;
  /** How many lines are filed under a key, without reading them. Repeated and removed lines count too. */
  estimate(key: Key, family?: KeyFamily): number;
  /** How many entries `find` gives for one of the keys that are never shared. */
  count(key: Key): number;
  /**
   * Entries whose keys in a family add up to a weight of at least `minimum`, heaviest first and then newest first.
   * Entries below the minimum are never read.
   */
  weigh(family: KeyFamily, weights: ReadonlyMap<Key, number>, minimum: number): Iterable<Entry>;
  /** At least the entries with a string that holds this text, whatever its ASCII case, newest first. */
  containing(text: string): Iterable<Entry>;
  /** The values of a view, ordered by group. */
  view<T>(view: View<T>): T[];
}
