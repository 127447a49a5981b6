// Changing the journal. It has a lock of its own, because all worktrees of a clone write to it.
import { join } from 'node:path';
import type { ChainedRecord } from '../record/record.ts';
import { ensureFolder, errorCode, replaceFile } from './files.ts';
import { journalFolder, parseEntry } from './journal.ts';
import { LOG_NAME, type Store } from './locate.ts';
import { withLock } from './lock.ts';
import { LogFiles } from './log-files.ts';
import { appendLines } from './write.ts';

/** Copies lines of the log to the journal. Returns false if the git folder cannot be written, which fails no write. */
export async function appendToJournal(store: Store, branch: string, lines: readonly string[]): Promise<boolean> {
  const entries = lines.map((line) => `{"branch":${JSON.stringify(branch)},"record":${line}}`);
  return changeJournal(store, (folder) => appendLines(join(folder, LOG_NAME), entries, { durable: false }));
}

/** Drops the records that `isForgotten` names, and returns them. */
export async function forgetInJournal(
  store: Store,
  isForgotten: (record: ChainedRecord) => boolean,
): Promise<ChainedRecord[]> {
  const forgotten: ChainedRecord[] = [];
  const isChanged = await changeJournal(store, (folder) => {
    const journal = new LogFiles(folder);
    const kept: string[] = [];
    for (const { text } of journal.lines()) {
      const record = parseEntry(text)?.record;
      if (record && isForgotten(record)) forgotten.push(record);
      else if (record) kept.push(`${text}\n`);
    }
    journal.close();
    if (forgotten.length > 0) replaceFile(join(folder, LOG_NAME), kept, { durable: true });
  });
  return isChanged ? forgotten : [];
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
