// What every write shares: plan against the log under the lock, chain the result, and append it whole.
import { join } from 'node:path';
import { type Head, link } from '../chain/link.ts';
import { SelvedgeError } from '../record/error.ts';
import { randomId } from '../record/hash.ts';
import { formatLine } from '../record/line.ts';
import type { ChainedRecord, Draft } from '../record/record.ts';
import { toTimestamp } from '../record/time.ts';
import { isSystemError, localFolder } from '../store/files.ts';
import { IndexedRecords } from '../store/index/indexed-records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import { hasLog, LOG_NAME, type Store } from '../store/locate.ts';
import { breathe, withLock } from '../store/lock.ts';
import { withSnapshot } from '../store/read.ts';
import { readSettings, type Settings } from '../store/settings.ts';
import { appendToLog, createStore, refuseHomeless } from '../store/write.ts';
import { type Answer, logWarnings, type Reading } from './reading.ts';

export interface Planning extends Reading {
  settings: Settings;
}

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
 * Appends the drafts that `plan` returns, all or none. `plan` sees the log as `known` reads do. It may run more than
 * once, so it must change nothing. Events come from draftEvent.
 */
export async function write(
  store: Store,
  plan: (planning: Planning) => readonly Draft[] | Promise<readonly Draft[]>,
  _options: WriteOptions = {},
): Promise<Answer<Written>> {
  refuseHomeless(store);
  const settings = await readSettings(store);
  const planOn = async (snapshot: Snapshot): Promise<Answer<readonly Draft[]>> => {
    const warnings = [...settings.problems];
    return { result: await plan({ records: new IndexedRecords(snapshot), snapshot, warnings, settings }), warnings };
  };
  // A write that is refused leaves no store behind.
  if (!hasLog(store.dir)) await withSnapshot(store, planOn);
  return exclusively(store, async (snapshot) => {
    const { result: drafts, warnings } = await planOn(snapshot);
    const records = await chain(store, drafts, drafts.length > 0 ? snapshot.heads() : []);
    const lines = records.map(formatLine);
    warnings.push(...logWarnings(store, snapshot));
    const last = records.at(-1);
    if (last) await appendToLog(store, snapshot, LOG_NAME, lines, { hash: last.hash, seq: last.seq });
    return { result: { records, file: join(store.dir, LOG_NAME) }, warnings };
  });
}

/** Runs `work` under the store's lock, creating the store if need be. It starts again if `work` throws Outdated. */
export async function exclusively<T>(store: Store, work: (snapshot: Snapshot) => T | Promise<T>): Promise<T> {
  try {
    refuseHomeless(store);
    if (!hasLog(store.dir)) createStore(store);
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

const DRAFTS_PER_BREATH = 5000;

/** Chains drafts one below the other, giving each an id and the time unless it has its own. */
export async function chain(store: Store, drafts: readonly Draft[], heads: readonly Head[]): Promise<ChainedRecord[]> {
  const now = toTimestamp(store.now());
  const records: ChainedRecord[] = [];
  for (const { timestamp = now, id = randomId(), ...fields } of drafts) {
    const parent = records.at(-1);
    records.push(link({ ...fields, timestamp, id }, parent ? [parent] : heads));
    if (records.length % DRAFTS_PER_BREATH === 0) {
      store.onProgress('Writing', records.length, drafts.length);
      await breathe();
    }
  }
  return records;
}
