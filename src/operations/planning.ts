// The first half of a write: what the operation wants to append, and what must go into the log before it.
import { type HeadState, readHead } from '../git/head.ts';
import { type ChainedRecord, type Draft, type Event, isChained, linkedIds } from '../record/record.ts';
import type { Entry, Records } from '../record/records.ts';
import { IndexedRecords } from '../store/index/indexed-records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import type { Store } from '../store/locate.ts';
import type { Settings } from '../store/settings.ts';
import { beyondLog } from './beyond.ts';
import { withReferents } from './journal/restoring.ts';
import { discardedOn, toEntry } from './journal/strays.ts';
import type { Reading } from './reading.ts';

export interface Planning extends Reading {
  settings: Settings;
  /** `records`, and the events on a path that this branch logged and git then took away. */
  withDiscarded(path: string): Records;
  /** What a `git revert` that the log does not yet tell of did to an attempt's file. */
  revertedDiff(attemptId: string | undefined): string | undefined;
  /** Add chained records here to have them put back in the log, unchanged, before the drafts. */
  restore: ChainedRecord[];
}

/** It may run more than once, so it must change nothing. Events come from draftEvent. */
export type Plan = (planning: Planning) => readonly Draft[] | Promise<readonly Draft[]>;

export interface Planned {
  drafts: readonly Draft[];
  /** What `git revert` did that the log does not yet say. */
  reverts: Event[];
  restore: ChainedRecord[];
  head: HeadState;
  warnings: string[];
}

export async function planWrite(store: Store, snapshot: Snapshot, settings: Settings, plan: Plan): Promise<Planned> {
  const head = await readHead(store);
  const beyond = await beyondLog(store, snapshot, 'known');
  const { reverts } = beyond;
  // Whoever runs `git revert` and then logs the revert means that attempt, and not an older one.
  const replaceable = reverts.filter(
    ({ id, closes }) => closes && !reverts.some(({ supersedes }) => supersedes === id),
  );
  const discarded: Entry[] = [];
  const outside = (): Entry[] => [
    ...new Map([...discarded, ...beyond.entries].map((entry) => [entry.record.id, entry])).values(),
  ];
  const warnings = [...settings.problems];
  const restore: ChainedRecord[] = [];
  let records: Records | undefined;
  const drafts = await plan({
    // Most writes look nothing up.
    get records() {
      records ??= new IndexedRecords(snapshot, beyond.entries);
      return records;
    },
    withDiscarded(path) {
      for (const entry of discardedOn(store, snapshot, head.branch ?? '', path)) discarded.push(toEntry(entry));
      return new IndexedRecords(
        snapshot,
        outside().filter(({ record }) => !replaceable.includes(record as Event)),
      );
    },
    revertedDiff: (attemptId = '') => replaceable.find(({ closes }) => closes?.includes(attemptId))?.diff,
    snapshot,
    warnings,
    settings,
    restore,
  });

  const linked = new Set(drafts.flatMap(linkedIds));
  const referents = [...linked, ...restore.flatMap(linkedIds)];
  if (drafts.length + restore.length > 0) {
    const available =
      referents.length > 0
        ? outside()
            .map(({ stored }) => stored)
            .filter(isChained)
        : [];
    for (const record of [...beyond.removedByReverts, ...withReferents(referents, available)]) restore.push(record);
  }
  const isReplaced = (revert: Event): boolean =>
    replaceable.includes(revert) && linkedIds(revert).every((id) => linked.has(id));
  return { drafts, reverts: reverts.filter((revert) => !isReplaced(revert)), restore, head, warnings };
}
