// What is known beyond this branch's log: verdicts in the journal, and reverts in git's history.
import type { ChainedRecord, Draft } from '../record/record.ts';
import type { Entry } from '../record/records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import type { Store } from '../store/locate.ts';
import { findStrays, toEntry } from './strays.ts';

export interface Beyond {
  /** To be served beside the log. */
  entries: Entry[];
  /** Lines that a `git revert` removed. The next write restores them. */
  removedByReverts: ChainedRecord[];
  /** The events that those reverts stand for. The next write appends them. */
  reverts: Draft[];
}

export async function beyondLog(store: Store, snapshot: Snapshot, _sight: 'known' | 'cached'): Promise<Beyond> {
  return { entries: findStrays(store, snapshot).map(toEntry), removedByReverts: [], reverts: [] };
}
