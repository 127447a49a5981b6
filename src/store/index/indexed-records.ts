// Records over the index, with views that are kept on disk and patched as the log changes.
import { type Key, keysOf, kindKey } from '../../record/keys.ts';
import type { Line } from '../../record/lines.ts';
import { compareText, isAmend, isTombstone } from '../../record/record.ts';
import type { Entry, KeyFamily, Records, View } from '../../record/records.ts';
import { groupsOf, ServedRecords } from '../../record/served.ts';
import type { Mark } from './manifest.ts';
import type { Snapshot } from './snapshot.ts';

/** A view's values, and what each was computed from. The lists run in step, ordered by group. */
interface StoredView<T> {
  mark: Mark;
  /** How many tombstones and amends there were. They can touch any group. */
  rewrites: number;
  groups: string[];
  values: (T | null)[];
  /** The keys that each group looked up, and last, the highest position that it read. */
  sources: number[][];
}

export class IndexedRecords extends ServedRecords {
  private readonly snapshot: Snapshot;
  private readonly extras: readonly Entry[];

  constructor(snapshot: Snapshot, extras: readonly Entry[] = []) {
    super(snapshot, extras);
    this.snapshot = snapshot;
    this.extras = extras;
  }

  override view<T>(view: View<T>): T[] {
    // What is stored describes the log alone.
    const own = this.extras.length > 0 ? new IndexedRecords(this.snapshot) : this;
    const stored = own.upToDate(view);
    const { values } = own === this ? stored : this.patch(view, stored, this.extras, Number.POSITIVE_INFINITY);
    return values.filter((value) => value !== null);
  }

  private upToDate<T>(view: View<T>): StoredView<T> {
    const { snapshot } = this;
    const name = `view-${view.name}`;
    const stored = snapshot.cache.readJson<StoredView<T>>(name);
    if (stored && snapshot.isAt(stored.mark)) return stored;
    const rewrites = snapshot.count(kindKey('tombstone')) + snapshot.count(kindKey('amend'));
    const unchanged = snapshot.unchangedSince(stored?.mark);
    const isWorthPatching = stored?.rewrites === rewrites && unchanged > 0.8 * snapshot.log.size;
    const added = isWorthPatching ? [...snapshot.from(unchanged)] : [];
    const empty = { mark: snapshot.mark(), rewrites, groups: [], values: [], sources: [] };
    const updated =
      isWorthPatching && !added.some(({ record }) => isTombstone(record) || isAmend(record))
        ? this.patch(view, stored, added, unchanged)
        : this.recompute<T>(view, empty, groupsOf(view, this.find(view.seeds)));
    updated.mark = snapshot.mark();
    if (snapshot.log.files.length > 0) snapshot.cache.writeJson(name, updated);
    return updated;
  }

  /** Computes again each group that read past `unchanged`, or looked up a key of an added record. */
  private patch<T>(view: View<T>, stored: StoredView<T>, added: readonly Entry[], unchanged: number): StoredView<T> {
    const keyed = added.map((entry) => ({ entry, keys: keysOf(entry.record) }));
    const addedKeys = new Set(keyed.flatMap(({ keys }) => keys));
    const seeds = keyed.filter(({ keys }) => view.seeds.some((seed) => keys.includes(seed))).map(({ entry }) => entry);
    const outdated = groupsOf(view, seeds);
    stored.sources.forEach((sources, at) => {
      if ((sources.at(-1) as number) >= unchanged || sources.some((key) => addedKeys.has(key))) {
        outdated.add(stored.groups[at] as string);
      }
    });
    return this.recompute(view, stored, outdated);
  }

  private recompute<T>(view: View<T>, stored: StoredView<T>, outdated: Set<string>): StoredView<T> {
    const rows = stored.groups
      .map((group, at) => ({ group, value: stored.values[at] as T | null, sources: stored.sources[at] as number[] }))
      .filter(({ group }) => !outdated.has(group));
    for (const group of outdated) {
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
      rows.push({ group, value, sources: [...keys, highest] });
    }
    rows.sort((a, b) => compareText(a.group, b.group));
    const groups = rows.map(({ group }) => group);
    return { ...stored, groups, values: rows.map(({ value }) => value), sources: rows.map(({ sources }) => sources) };
  }
}
