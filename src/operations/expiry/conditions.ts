// Evaluating conditions during a read, with the store's clock, settings and lockfiles.
import { remember } from '../../common/collections.ts';
import { type Circumstances, type Condition, conditionOf, noCondition } from '../../recall/expiry/conditions.ts';
import { type RecentData, RecentWords } from '../../recall/expiry/recent-words.ts';
import { type LibraryState, libraryState, type Sighting } from '../../recall/expiry/versions.ts';
import { type Watch, watchOf } from '../../recall/expiry/watches.ts';
import { supersederOf } from '../../recall/verdicts/links.ts';
import type { Event } from '../../record/record.ts';
import { IndexedRecords } from '../../store/index/indexed-records.ts';
import type { Mark } from '../../store/index/manifest.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import type { Reading } from '../reading.ts';

export type { Condition, Sighting };

const RECENT_WORDS = 'recent-words-2';

/** The versions of a library that a project uses. */
export type VersionLookup = (name: string) => Sighting[];

export interface ConditionOptions {
  /** The `stale_days` setting, if the caller has read it. */
  staleDays?: number;
  /** In place of the working tree's lockfiles and installed packages. */
  versions?: VersionLookup;
}

/** The evaluator of one reading. It reads settings, lockfiles and recent events only when a condition needs them. */
export class Conditions {
  private readonly store: Store;
  private readonly reading: Pick<Reading, 'records' | 'snapshot'>;
  private readonly options: ConditionOptions;
  private readonly libraries = new Map<string, LibraryState>();

  constructor(store: Store, reading: Pick<Reading, 'records' | 'snapshot'>, options: ConditionOptions = {}) {
    this.store = store;
    this.reading = reading;
    this.options = { ...options };
  }

  /** An event's label. A superseded event has none. */
  async of(event: Event): Promise<Condition> {
    if (supersederOf(this.reading.records, event)) return noCondition();
    const watch = watchOf(this.reading.records, event);
    return conditionOf(event, watch, await this.circumstances([watch]));
  }

  /** All that is needed to judge these watches. */
  async circumstances(watches: readonly Watch[]): Promise<Circumstances> {
    const { store, options } = this;
    options.staleDays ??= (await readSettings(store)).stale_days;
    if (!options.versions && watches.some(({ library }) => library)) {
      const { projectVersions } = await import('./library-versions.ts');
      options.versions = await projectVersions(store.root, this.reading.snapshot.cache);
    }
    return {
      now: store.now(),
      staleDays: options.staleDays,
      library: (name, version) =>
        remember(this.libraries, `${name} ${version}`, () =>
          libraryState(name, version, options.versions?.(name) ?? []),
        ),
      match: (words) => recentWords(this.reading.snapshot).newestMatch(words),
    };
  }
}

/** For a process that lives on. */
const loaded = new WeakMap<Snapshot, RecentWords>();

const recentWords = (snapshot: Snapshot): RecentWords => remember(loaded, snapshot, () => loadRecentWords(snapshot));

/** They are kept for every later reader, so they come from the log alone, whatever this one sees. */
function loadRecentWords(snapshot: Snapshot): RecentWords {
  const kept = snapshot.cache.readJson<{ mark: Mark; data: RecentData }>(RECENT_WORDS);
  let recent = kept && new RecentWords(kept.data);
  if (recent && snapshot.isAt(kept?.mark)) return recent;
  const added = kept && snapshot.hasOnlyGrownSince(kept.mark) && snapshot.from(snapshot.unchangedSince(kept.mark));
  if (!added || !recent?.extend(added)) recent = RecentWords.of(new IndexedRecords(snapshot));
  if (snapshot.log.files.length > 0)
    snapshot.cache.writeJson(RECENT_WORDS, { mark: snapshot.mark(), data: recent.data });
  return recent;
}
