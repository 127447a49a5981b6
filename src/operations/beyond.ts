// What is known beyond this branch's log: verdicts in the journal, and reverts in git's history.
import type { ChainedRecord, Event } from '../record/record.ts';
import type { Entry } from '../record/records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import type { Store } from '../store/locate.ts';
import { pendingReverts } from './history/pending-reverts.ts';
import { findStrays, toEntry } from './journal/strays.ts';

export interface Beyond {
  /** To be served beside the log. The journal is read when they are first asked for. */
  readonly entries: Entry[];
  /** Lines that a `git revert` removed. The next write restores them. */
  removedByReverts: ChainedRecord[];
  /** The events that those reverts stand for. The next write appends them. */
  reverts: Event[];
}

export async function beyondLog(
  store: Store,
  snapshot: Snapshot,
  sight: 'known' | 'cached',
  warnings: string[] = [],
): Promise<Beyond> {
  const { lines, events } = await pendingReverts(store, { snapshot, warnings }, { scan: sight === 'known' });
  const removedByReverts = lines.map((line): ChainedRecord => JSON.parse(line));
  const fromHistory = [...removedByReverts, ...events].map((record) => ({
    record,
    stored: record,
    origin: 'git history',
  }));
  const ids = new Set(fromHistory.map(({ record }) => record.id));
  const strays = (): Entry[] =>
    findStrays(store, snapshot)
      .map(toEntry)
      .filter(({ record }) => !ids.has(record.id));
  let entries: Entry[] | undefined;
  return {
    get entries() {
      entries ??= [...strays(), ...fromHistory];
      return entries;
    },
    removedByReverts,
    reverts: events,
  };
}
