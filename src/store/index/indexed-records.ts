// Records over the index, with views that are kept on disk and patched as the log changes.
import { type Key, keysOf, kindKey } from '../../record/keys.ts';
import type { Line } from '../../record/lines.ts';
import { compareText, isAmend, isTombstone } from '../../record/record.ts';
import type { Entry, KeyFamily, Records, View } from '../../record/records.ts';
import { groupsOf, ServedRecords } from '../../record/served.ts';
import { uniqueName } from '../files.ts';
import { packWords, unpackWords } from './cache.ts';
import type { Mark } from './manifest.ts';
import type { Snapshot } from './snapshot.ts';

/** Patching a view for a few new records on every read is cheaper than writing it out again. */
const MAX_UNSAVED_RECORDS = 16;
const MAX_UNSAVED_GROUPS = 16;

/** A view's values, ordered by group. This is all that a read of an unchanged log loads. */
interface StoredValues<T> {
  mark: Mark;
  /** How many tombstones and amends there were. They can touch any group. */
  rewrites: number;
  /** Pairs it with its sources. */
  stamp: string;
  values: (T | null)[];
}

/** What each value was computed from. */
interface StoredSources {
  stamp: string;
  groups: string[];
  /** Base64 of 32-bit words. For each group: the highest position that it read, how many keys it looked up, the keys. */
  words: string;
}

/** The lists run in step, ordered by group. A source is the words of one group, or where they start in `words`. */
interface Table<T> {
  groups: string[];
  values: (T | null)[];
  sources: (number | number[])[];
  words: Uint32Array;
}

export class IndexedRecords extends ServedRecords {
  private readonly snapshot: Snapshot;
  readonly extras: readonly Entry[];

  constructor(snapshot: Snapshot, extras: readonly Entry[] = []) {
    super(snapshot, extras);
    this.snapshot = snapshot;
    this.extras = extras;
  }

  override view<T>(view: View<T>): T[] {
    const stored = this.snapshot.cache.readJson<StoredValues<T>>(`values-${view.name}`);
    if (this.extras.length === 0 && stored && this.snapshot.isAt(stored.mark)) return stored.values.filter(isValue);
    // What is stored describes the log alone.
    const table = (this.extras.length > 0 ? new IndexedRecords(this.snapshot) : this).upToDate(view, stored);
    if (this.extras.length > 0) this.patch(view, table, this.extras, Number.POSITIVE_INFINITY);
    return table.values.filter(isValue);
  }

  private upToDate<T>(view: View<T>, stored: StoredValues<T> | undefined): Table<T> {
    const { snapshot } = this;
    const rewrites = snapshot.count(kindKey('tombstone')) + snapshot.count(kindKey('amend'));
    const unchanged = snapshot.unchangedSince(stored?.mark);
    const isWorthPatching = stored?.rewrites === rewrites && unchanged > 0.8 * snapshot.log.size;
    const added = isWorthPatching ? [...snapshot.from(unchanged)] : [];
    const isPatchable = isWorthPatching && !added.some(({ record }) => isTombstone(record) || isAmend(record));
    let table = isPatchable ? this.load(view, stored) : undefined;
    if (table) {
      const changed = this.patch(view, table, added, unchanged);
      const isNear = changed <= MAX_UNSAVED_GROUPS && added.length <= MAX_UNSAVED_RECORDS;
      if (isNear && stored?.mark.epoch === snapshot.mark().epoch) return table;
    } else {
      table = { groups: [], values: [], sources: [], words: new Uint32Array() };
      this.recompute(view, table, groupsOf(view, this.find(view.seeds)));
    }
    if (snapshot.log.files.length > 0) this.save(view, table, rewrites);
    return table;
  }

  private load<T>(view: View<T>, { stamp, values }: StoredValues<T>): Table<T> | undefined {
    const stored = this.snapshot.cache.readJson<StoredSources>(`sources-${view.name}`);
    if (stored?.stamp !== stamp) return undefined;
    const words = unpackWords(stored.words);
    const sources: number[] = [];
    for (let start = 0; start < words.length; start += 2 + (words[start + 1] as number)) sources.push(start);
    return { groups: stored.groups, values, sources, words };
  }

  private save<T>(view: View<T>, { groups, values, sources, words }: Table<T>, rewrites: number): void {
    const { cache } = this.snapshot;
    const packed: number[] = [];
    for (const source of sources) {
      const own =
        typeof source === 'number' ? words.subarray(source, source + 2 + (words[source + 1] as number)) : source;
      for (const word of own) packed.push(word);
    }
    const stamp = uniqueName();
    cache.writeJson(`sources-${view.name}`, { stamp, groups, words: packWords(new Uint32Array(packed)) });
    cache.writeJson(`values-${view.name}`, { mark: this.snapshot.mark(), rewrites, stamp, values });
  }

  /** Computes again each group that read past `unchanged`, or looked up a key of an added record. Returns how many. */
  private patch<T>(view: View<T>, table: Table<T>, added: readonly Entry[], unchanged: number): number {
    const keyed = added.map((entry) => ({ entry, keys: keysOf(entry.record) }));
    const addedKeys = new Set(keyed.flatMap(({ keys }) => keys));
    const seeds = keyed.filter(({ keys }) => view.seeds.some((seed) => keys.includes(seed))).map(({ entry }) => entry);
    const outdated = groupsOf(view, seeds);
    table.sources.forEach((source, at) => {
      const words = typeof source === 'number' ? table.words : source;
      const start = typeof source === 'number' ? source : 0;
      let isOutdated = (words[start] as number) >= unchanged;
      for (let key = start + 2, end = key + (words[start + 1] as number); key < end && !isOutdated; key++)
        isOutdated = addedKeys.has(words[key] as number);
      if (isOutdated) outdated.add(table.groups[at] as string);
    });
    this.recompute(view, table, outdated);
    return outdated.size;
  }

  private recompute<T>(view: View<T>, { groups, values, sources }: Table<T>, outdated: Set<string>): void {
    for (const group of [...outdated].sort()) {
      const keys = new Set<Key>();
      let highest = 0;
      const watched: Records = Object.create(this);
      const find = this.find.bind(this);
      watched.find = function* (lookedUp: readonly Key[], family?: KeyFamily): Generator<Line> {
        for (const key of lookedUp) keys.add(key);
        for (const line of find(lookedUp, family)) {
          highest = Math.max(highest, line.position);
          yield line;
        }
      };
      const value = view.compute(watched, group) ?? null;
      const at = placeOf(groups, group);
      const replaced = groups[at] === group ? 1 : 0;
      groups.splice(at, replaced, group);
      values.splice(at, replaced, value);
      sources.splice(at, replaced, [highest, keys.size, ...keys]);
    }
  }
}

const isValue = <T>(value: T | null): value is T => value !== null;

/** Where a group stands, or would stand, among sorted ones. */
function placeOf(groups: readonly string[], group: string): number {
  let low = 0;
  for (let high = groups.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (compareText(groups[middle] as string, group) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
