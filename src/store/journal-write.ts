// Changing the journal. It has a lock of its own, because all worktrees of a clone write to it.
import { join } from 'node:path';
import type { ChainedRecord } from '../record/record.ts';
import { ensureFolder, errorCode, removeLeftovers, replaceFile } from './files.ts';
import { journalFolder, parseEntry } from './journal.ts';
import { hasLog, LOG_NAME, type Store } from './locate.ts';
import { withLock } from './lock.ts';
import { LogFiles, Outdated } from './log-files.ts';
import { appendLines } from './write.ts';

/** Copies lines of the log to the journal. Returns false if the git folder cannot be written, which fails no write. */
export async function appendToJournal(store: Store, branch: string, lines: readonly string[]): Promise<boolean> {
  const entries = lines.map((line) => `{"branch":${JSON.stringify(branch)},"record":${line}}`);
  return changeJournal(store, (folder) => appendLines(join(folder, LOG_NAME), entries, { durable: false }));
}

/** Drops the records that `isForgotten` names. Returns false if the journal is there and cannot be changed. */
export async function forgetInJournal(store: Store, isForgotten: (record: ChainedRecord) => boolean): Promise<boolean> {
  const folder = journalFolder(store);
  if (folder === undefined || !hasLog(folder)) return true;
  return changeJournal(store, () => {
    removeLeftovers(folder);
    while (!rewriteJournal(folder, isForgotten));
  });
}

/** Returns false, having changed nothing, if another process took the lock for stale and wrote meanwhile. */
function rewriteJournal(folder: string, isForgotten: (record: ChainedRecord) => boolean): boolean {
  const journal = new LogFiles(folder);
  const lastCheck = (): void => {
    journal.close();
    if (new LogFiles(folder).signature !== journal.signature) throw new Outdated('log');
  };
  try {
    const kept: string[] = [];
    let count = 0;
    for (const { text } of journal.lines()) {
      const record = parseEntry(text)?.record;
      if (record && !isForgotten(record)) kept.push(`${text}\n`);
      count++;
    }
    if (kept.length < count) replaceFile(join(folder, LOG_NAME), kept, { durable: true, lastCheck });
    return true;
  } catch (error) {
    if (error instanceof Outdated) return false;
    throw error;
  } finally {
    journal.close();
  }
}

async function changeJournal(store: Store, change: (folder: string) => unknown): Promise<boolean> {
  const folder = journalFolder(store);
  if (folder === undefined) return false;
  try {
    ensureFolder(folder);
    await withLock(folder, () => change(folder));
    return true;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return false;
  }
}
