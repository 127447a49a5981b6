// The journal: a copy of every write, kept in the clone's git folder, where checkout and reset do not reach.
// Each line is {"branch":…,"record":…}. All worktrees of a clone share it.
import { parseLine } from '../record/line.ts';
import { type ChainedRecord, isChained } from '../record/record.ts';
import { ifPossible } from './files.ts';
import { scan } from './index/scan.ts';
import { type Store, slashPath, under } from './locate.ts';
import { eachLine, LogFiles } from './log-files.ts';

export interface JournalEntry {
  /** Where it was written: a branch's name, or "" on a detached HEAD. */
  branch: string;
  record: ChainedRecord;
}

/** A journal as it is now. Close it after use. */
export const openJournal = (store: Store): LogFiles | undefined => {
  const folder = journalFolder(store);
  return folder === undefined ? undefined : ifPossible(() => new LogFiles(folder));
};

/** The entries in whose lines a pattern matches, or all of them, oldest first. Lines that are torn are passed over. */
export function readJournal(
  journal: LogFiles,
  { pattern, from = 0 }: { pattern?: string; from?: number } = {},
): JournalEntry[] {
  const lines: string[] = [];
  if (pattern === undefined) for (const block of journal.blocks(from)) eachLine(block, (text) => lines.push(text));
  else for (const position of scan(journal, pattern, from)) lines.push(journal.lineAt(position));
  return lines.flatMap((line) => parseEntry(line) ?? []);
}

export function parseEntry(line: string): JournalEntry | undefined {
  const [prefix, branch] = /^\{"branch":("(?:[ !#-[\]-\uffff]|\\["\\])*"),"record":/.exec(line) ?? [];
  const record = prefix && parseLine(line.slice(prefix.length, -1));
  return branch && typeof record === 'object' && isChained(record) ? { branch: JSON.parse(branch), record } : undefined;
}

/** One journal for each store, named for the store's place in the worktree. */
export function journalFolder({ worktree, dir }: Store): string | undefined {
  if (!worktree) return undefined;
  const name = encodeURIComponent(slashPath(worktree.root, dir));
  return under(worktree.commonDir, 'selvedge', name.startsWith('.') ? `_${name.slice(1)}` : name);
}

export function oldestInJournal(store: Store): ChainedRecord | undefined {
  const journal = openJournal(store);
  try {
    return journal?.files[0] && parseEntry(journal.lineAt(0))?.record;
  } finally {
    journal?.close();
  }
}
