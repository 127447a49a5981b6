// What every write shares: plan against the log under the lock, chain the result, and append it whole.
import { join } from 'node:path';
import { headsOf } from '../chain/heads.ts';
import { type Head, link } from '../chain/link.ts';
import { SelvedgeError } from '../record/error.ts';
import { randomId } from '../record/hash.ts';
import { formatLine } from '../record/line.ts';
import { type ChainedRecord, type Draft, isTombstone } from '../record/record.ts';
import { toTimestamp } from '../record/time.ts';
import { isSystemError, localFolder } from '../store/files.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import { appendToJournal } from '../store/journal-write.ts';
import { hasLog, LOG_NAME, type Store } from '../store/locate.ts';
import { breathe, withLock } from '../store/lock.ts';
import { LogFiles } from '../store/log-files.ts';
import { isIndexed, withSnapshot } from '../store/read.ts';
import { readSettings } from '../store/settings.ts';
import { appendToLog, createStore, refuseHomeless } from '../store/write.ts';
import { linesToRestore } from './journal/restoring.ts';
import { incomingFile } from './merging/hosted.ts';
import { registerDriver } from './merging/register.ts';
import { type Plan, planWrite } from './planning.ts';
import { type Answer, logWarnings } from './reading.ts';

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
  return exclusively(store, async (snapshot) => {
    const { drafts, reverts, restore, head, warnings } = await planWrite(store, snapshot, settings, plan);
    const name = settings.hosted ? incomingFile(store, snapshot, head) : LOG_NAME;
    const file = join(store.dir, name);
    warnings.push(...logWarnings(store, snapshot));
    if (drafts.length + restore.length === 0) return { result: { records: [], file }, warnings };

    // The head is known exactly when nothing but Selvedge has touched the log since the last write.
    const isUntouched = snapshot.manifest.head !== undefined;
    const mending = isUntouched ? [] : await (await loadUpkeep()).beforeAppend(store, snapshot, restore);
    const restored = [...linesToRestore(snapshot, restore), ...mending];
    const records = await chain(store, [...reverts, ...drafts], headsAfter(snapshot, restored));
    const lines = [...restored, ...records].map(formatLine);
    const last = records.at(-1);
    if (lines.length > 0) await appendToLog(store, snapshot, name, lines, last && { hash: last.hash, seq: last.seq });
    const own = imported ? lines.slice(0, lines.length - drafts.length) : lines;
    if (own.length > 0) await appendToJournal(store, head.branch ?? '', own);
    if (!isUntouched || restored.some(isTombstone)) warnings.push(...(await (await loadUpkeep()).afterAppend(store)));
    return { result: { records: records.slice(reverts.length), file }, warnings };
  });
}

const loadUpkeep = () => import('./maintenance/upkeep.ts');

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
    const folder = localFolder(store.dir);
    const done = await withLock(folder, async () => {
      const log = new LogFiles(store.dir);
      return isIndexed(store, log) && { result: await withSnapshot(store, work, log) };
    });
    if (done) return done.result;
    // Indexing a large log takes longer than a lock may go unrenewed.
    await withSnapshot(store, () => {});
    return await withLock(folder, () => withSnapshot(store, work));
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
