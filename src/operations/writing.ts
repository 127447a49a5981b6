// What every write shares: plan against the log under the lock, chain the result, and append it whole.
import { join } from 'node:path';
import { headsOf } from '../chain/heads.ts';
import { type Head, link } from '../chain/link.ts';
import { readHead } from '../git/head.ts';
import { SelvedgeError } from '../record/error.ts';
import { randomId } from '../record/hash.ts';
import { formatLine } from '../record/line.ts';
import { type ChainedRecord, type Draft, type Event, isChained, isTombstone } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { toTimestamp } from '../record/time.ts';
import { isSystemError, localFolder } from '../store/files.ts';
import { IndexedRecords } from '../store/index/indexed-records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import { appendToJournal } from '../store/journal-write.ts';
import { hasLog, LOG_NAME, type Store } from '../store/locate.ts';
import { breathe, withLock } from '../store/lock.ts';
import { withSnapshot } from '../store/read.ts';
import { readSettings, type Settings } from '../store/settings.ts';
import { appendToLog, createStore, refuseHomeless } from '../store/write.ts';
import { beyondLog } from './beyond.ts';
import { incomingFile } from './hosted.ts';
import { registerDriver } from './merging/register.ts';
import { type Answer, logWarnings, type Reading } from './reading.ts';
import { linesToRestore, withReferents } from './restoring.ts';
import { discardedOn, linkedIds, toEntry } from './strays.ts';

export interface Planning extends Reading {
  settings: Settings;
  /** `records`, and the events on a path that this branch logged and git then took away. */
  withDiscarded(path: string): Records;
  /** Add chained records here to have them put back in the log, unchanged, before the drafts. */
  restore: ChainedRecord[];
}

/** It may run more than once, so it must change nothing. Events come from draftEvent. */
export type Plan = (planning: Planning) => readonly Draft[] | Promise<readonly Draft[]>;

export interface Written {
  /** One for each draft, in order. */
  records: ChainedRecord[];
  /** The file to commit, as an absolute path. */
  file: string;
}

export interface WriteOptions {
  /** Imported records can be imported again, so the journal is spared them. */
  imported?: boolean;
}

/**
 * Appends the drafts that `plan` returns, all or none. `plan` sees what `known` reads see. Before the drafts go the
 * records that they refer to and the log lacks, and whatever git has left to be recorded.
 */
export async function write(
  store: Store,
  plan: Plan,
  { imported = false }: WriteOptions = {},
): Promise<Answer<Written>> {
  refuseHomeless(store);
  const settings = await readSettings(store);
  // A write that is refused leaves no store behind.
  if (!hasLog(store.dir)) await withSnapshot(store, (snapshot) => planWrite(store, snapshot, settings, plan));
  let restoresTombstone = false;
  const answer = await exclusively(store, async (snapshot) => {
    const { drafts, reverts, restore, head, warnings } = await planWrite(store, snapshot, settings, plan);
    const name = settings.hosted ? incomingFile(store, snapshot, head) : LOG_NAME;
    const file = join(store.dir, name);
    warnings.push(...logWarnings(store, snapshot));
    if (drafts.length + restore.length === 0) return { result: { records: [], file }, warnings };

    // The head is known exactly when nothing but Selvedge has touched the log since the last write.
    const mending = snapshot.manifest.head
      ? []
      : await (await import('./upkeep.ts')).upkeep(store, snapshot, settings, restore);
    const restored = [...linesToRestore(snapshot, restore), ...mending];
    restoresTombstone = restored.some(isTombstone);
    const records = await chain(store, [...reverts, ...drafts], headsAfter(snapshot, restored));
    const lines = [...restored, ...records].map(formatLine);
    const last = records.at(-1);
    if (lines.length > 0) await appendToLog(store, snapshot, name, lines, last && { hash: last.hash, seq: last.seq });
    const own = imported ? lines.slice(0, lines.length - drafts.length) : lines;
    if (own.length > 0) await appendToJournal(store, head.branch ?? '', own);
    return { result: { records: records.slice(reverts.length), file }, warnings };
  });
  // The revert that took a tombstone away brought its lines back.
  if (restoresTombstone) await (await import('./merging/removal.ts')).deleteTombstoned(store);
  return answer;
}

async function planWrite(store: Store, snapshot: Snapshot, settings: Settings, plan: Plan) {
  const head = await readHead(store);
  const { entries, removedByReverts, reverts } = await beyondLog(store, snapshot, 'known');
  // Whoever runs `git revert` and then logs the revert means that attempt, and not an older one.
  const replaceable = reverts.filter(
    ({ id, closes }) => closes && !reverts.some(({ supersedes }) => supersedes === id),
  );
  const outside = new Map(entries.map((entry) => [entry.record.id, entry]));
  const withDiscarded = (path: string): Records => {
    for (const found of discardedOn(store, snapshot, head.branch ?? '', path)) {
      if (!outside.has(found.record.id)) outside.set(found.record.id, toEntry(found));
    }
    return new IndexedRecords(
      snapshot,
      [...outside.values()].filter(({ record }) => !replaceable.includes(record as Event)),
    );
  };
  const warnings = [...settings.problems];
  const restore: ChainedRecord[] = [];
  const drafts = await plan({
    records: new IndexedRecords(snapshot, entries),
    snapshot,
    warnings,
    settings,
    withDiscarded,
    restore,
  });
  if (drafts.length + restore.length > 0 && outside.size > 0) {
    const available = [...outside.values()].map(({ stored }) => stored).filter(isChained);
    restore.push(...removedByReverts, ...withReferents([...drafts, ...restore].flatMap(linkedIds), available));
  }
  const linked = new Set(drafts.flatMap(linkedIds));
  const isReplaced = (revert: Event): boolean =>
    replaceable.includes(revert) && linkedIds(revert).every((id) => linked.has(id));
  return { drafts, reverts: reverts.filter((revert) => !isReplaced(revert)), restore, head, warnings };
}

function headsAfter(snapshot: Snapshot, restored: readonly ChainedRecord[]): Head[] {
  const heads = snapshot.heads();
  return restored.length === 0
    ? heads
    : headsOf([...heads.map((head) => ({ ...head, id: '', prev: [] })), ...restored]);
}

/** Runs `work` under the store's lock, creating the store if need be. It starts again if `work` throws Outdated. */
export async function exclusively<T>(store: Store, work: (snapshot: Snapshot) => T | Promise<T>): Promise<T> {
  try {
    refuseHomeless(store);
    if (!hasLog(store.dir)) createStore(store);
    await registerDriver(store);
    // Indexing a large log takes longer than a lock may go unrenewed.
    await withSnapshot(store, () => {});
    return await withLock(localFolder(store.dir), () => withSnapshot(store, work));
  } catch (cause) {
    if (!isSystemError(cause)) throw cause;
    const next = cause.code === 'ENOSPC' ? 'Free some disk space' : 'Check that the folder is writable';
    throw new SelvedgeError('io', `Cannot write to ${store.dir} (${cause.message}). ${next}, then try again.`, {
      cause,
    });
  }
}

const stamp = ({ timestamp, id = randomId(), ...fields }: Draft, now: string) => ({
  ...fields,
  timestamp: timestamp ?? now,
  id,
});

const DRAFTS_PER_BREATH = 5000;

/** Chains drafts one below the other, giving each an id and the time unless it has its own. */
export async function chain(store: Store, drafts: readonly Draft[], heads: readonly Head[]): Promise<ChainedRecord[]> {
  const now = toTimestamp(store.now());
  const records: ChainedRecord[] = [];
  for (const draft of drafts) {
    const parent = records.at(-1);
    const stamped = draft.timestamp && draft.id ? (draft as Draft & { id: string }) : stamp(draft, now);
    records.push(link(stamped, parent ? [parent] : heads));
    if (records.length % DRAFTS_PER_BREATH === 0) {
      store.onProgress('Writing', records.length, drafts.length);
      await breathe();
    }
  }
  return records;
}
