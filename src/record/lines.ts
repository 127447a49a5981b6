// Lookups over lines as they stand in a log: repeats, removed ids and old spellings included. served.ts makes
// Records of them. The index implements this interface on disk; linesInMemory is the plain version of it.
import { remember } from '../common/collections.ts';
import { idKey, type Key, keysOf } from './keys.ts';
import type { Entry, KeyFamily } from './records.ts';
import { mergeNewestFirst, newestFirst } from './sequence.ts';

export interface Line extends Entry {
  /** Tells two equal lines apart, and grows down the log. */
  readonly position: number;
}

export interface Lines {
  find(keys: readonly Key[], family?: KeyFamily): Iterable<Line>;
  count(key: Key, family?: KeyFamily): number;
  /** Lines by total weight; each list is newest first. */
  weigh(family: KeyFamily, weights: ReadonlyMap<Key, number>, minimum: number): Map<number, Iterable<Line>>;
  containing(text: string): Iterable<Line>;
  /** Id keys that more than one line speaks for. It may name more. */
  readonly repeats: ReadonlySet<Key>;
}

export function linesInMemory(unsorted: readonly Line[]): Lines {
  const lines = unsorted.toSorted(newestFirst);
  const tables = new Map<string | undefined, Map<Key, Line[]>>();
  const filed = (key: Key, family?: KeyFamily): Line[] =>
    remember(tables, family?.name, () => fileAll(lines, family)).get(key) ?? [];
  let repeats: Set<Key> | undefined;
  return {
    find: (keys, family) => mergeNewestFirst(keys.map((key) => filed(key, family))),
    count: (key, family) => filed(key, family).length,
    containing: () => lines,
    weigh(family, weights, minimum) {
      const totals = new Map<Line, number>();
      for (const [key, weight] of weights) {
        for (const line of filed(key, family)) totals.set(line, (totals.get(line) ?? 0) + weight);
      }
      const groups = new Map<number, Line[]>();
      for (const line of lines) {
        const total = totals.get(line);
        if (total !== undefined && total >= minimum) remember(groups, total, () => []).push(line);
      }
      return groups;
    },
    get repeats() {
      repeats ??= new Set(lines.map(({ record }) => idKey(record.id)).filter((key) => filed(key).length > 1));
      return repeats;
    },
  };
}

function fileAll(lines: readonly Line[], family: KeyFamily | undefined): Map<Key, Line[]> {
  const table = new Map<Key, Line[]>();
  for (const line of lines) {
    for (const key of new Set((family?.keysOf ?? keysOf)(line.record))) remember(table, key, () => []).push(line);
  }
  return table;
}
