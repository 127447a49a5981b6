// Following the log. What is new is told by id, never by time or position: git rewrites the file and brings old events.
import { setTimeout } from 'node:timers/promises';
import { alteredWarnings, type EventRow, toRow } from '../../recall/rows.ts';
import { Lineage } from '../../recall/verdicts/lineage.ts';
import { SelvedgeError } from '../../record/error.ts';
import { type EventEntry, isEventEntry, withId } from '../../record/lookup.ts';
import { compareRecords } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import type { Mark } from '../../store/index/manifest.ts';
import type { JournalEntry } from '../../store/journal.ts';
import type { Store } from '../../store/locate.ts';
import { toFilter } from '../input.ts';
import { holdsId, toEntry } from '../journal/strays.ts';
import { type Answer, type Reading, read } from '../reading.ts';
import { JournalTail } from './journal-tail.ts';
import { type Selection, selected } from './selection.ts';

export interface WatchInput extends Selection {
  /** Seconds between looks. Default: 1. */
  interval?: number | undefined;
  /** Ends the watch. */
  signal?: AbortSignal | undefined;
}

/**
 * Yields the events since `since`, or none, and then after each look those that are new, each once, oldest first.
 * `since` limits only the first batch. A warning is given once.
 */
export async function* watch(store: Store, input: WatchInput = {}): AsyncGenerator<Answer<EventRow[]>> {
  const { interval = 1, signal } = input;
  if (!(interval >= 0.1 && interval <= 60))
    throw new SelvedgeError('bad_input', 'interval must be from 0.1 to 60 seconds.');
  const follower = new Follower(store, input);
  const warned = new Set<string>();
  while (!signal?.aborted) {
    const { result, warnings } = await follower.look();
    const fresh = warnings.filter((warning) => !warned.has(warning));
    for (const warning of fresh) warned.add(warning);
    yield { result, warnings: [...fresh, ...alteredWarnings(result)] };
    await setTimeout(interval * 1000, undefined, signal && { signal }).catch(() => {});
  }
}

interface Changes {
  mark: Mark;
  /** Ids and hashes to remember. */
  names: (string | undefined)[];
  entries: EventEntry[];
}

class Follower {
  private readonly store: Store;
  private readonly selection: Selection;
  private readonly path: string | undefined;
  private readonly journal: JournalTail;
  /** Every id and hash that the log has held while it was watched. */
  private readonly seen = new Set<string | undefined>();
  private mark: Mark | undefined;

  constructor(store: Store, selection: Selection) {
    this.store = store;
    this.selection = selection;
    this.path = toFilter(store, selection).path;
    this.journal = new JournalTail(store);
  }

  async look(): Promise<Answer<EventRow[]>> {
    // The journal goes first: what it has and the log then lacks was checked away, or written in another worktree.
    const written = this.journal.next();
    const { result, warnings } = await read(this.store, 'branch', (reading) => this.changes(reading, written));
    this.mark = result.mark;
    for (const name of result.names) this.seen.add(name);
    return { result: result.entries.sort((a, b) => compareRecords(a.record, b.record)).map(toRow), warnings };
  }

  private changes({ records, snapshot }: Reading, written: JournalEntry[]): Changes {
    const { mark, seen, selection } = this;
    const names: (string | undefined)[] = [];
    const ids = new Set<string>();
    for (const { record } of snapshot.isAt(mark) ? [] : snapshot.from(snapshot.unchangedSince(mark))) {
      if (seen.has(record.id) && seen.has(record.hash)) continue;
      names.push(record.id, record.hash);
      if (mark) ids.add(record.id);
    }
    const elsewhere = written.filter(({ record }) => !holdsId(snapshot, record.id)).map(toEntry);
    for (const { record } of elsewhere) names.push(record.id, record.hash);
    // A known id under a new hash was only chained again, unless it is a twin.
    const arrived = [...[...ids].flatMap((id) => withId(records, id)), ...elsewhere]
      .filter(({ record, twin }) => !seen.has(twin ? record.hash : record.id))
      .filter(isEventEntry);
    const earlier = !mark && selection.since ? [...selected(this.store, records, selection)] : [];
    return { mark: snapshot.mark(), names, entries: [...earlier, ...this.wanted(records, arrived)] };
  }

  private wanted(records: Records, entries: EventEntry[]): EventEntry[] {
    const { project, agent } = this.selection;
    const lineage = this.path && entries.length > 0 ? new Lineage(records, this.path, 'scope') : undefined;
    return entries.filter(
      ({ record }) =>
        (!project || record.project === project) &&
        (!agent || record.agent === agent) &&
        (!lineage || lineage.has(record)),
    );
  }
}
