// History that a project already has, which setup offers to bring into the log.
import { relative } from 'node:path';
import { filter, first } from '../common/collections.ts';
import { findPythonDatabase } from '../exchange/find-python.ts';
import type { Imported } from '../exchange/importing.ts';
import { readHead } from '../git/head.ts';
import { readRevert } from '../git/revert-message.ts';
import { findGit, gitText } from '../git/run.ts';
import { type Answer, read } from '../operations/reading.ts';
import { isEventEntry } from '../record/lookup.ts';
import { GIT_IMPORT } from '../record/record.ts';
import type { Store } from '../store/locate.ts';

export interface ImportOffer {
  what: string;
  /** The command that does the same. */
  command: string;
  run(): Promise<Answer<Imported>>;
}

export async function importOffers(store: Store): Promise<ImportOffer[]> {
  const offers: ImportOffer[] = [];
  const path = findPythonDatabase(store);
  if (path) {
    const { importFile } = await import('../exchange/import-file.ts');
    // A database that cannot be read is offered too: the import then says what is wrong with it.
    const trial = await importFile(store, { path, dry_run: true }).catch(() => undefined);
    if (trial?.result.added !== 0) {
      offers.push({
        what: "Python Selvedge's database",
        command: `selvedge import ${relative(store.cwd, path)}`,
        run: () => importFile(store, { path }),
      });
    }
  }
  if (!(await hasImportedReverts(store)) && (await hasReverts(store))) {
    offers.push({
      what: "the reverts in git's history",
      command: 'selvedge import --from-git',
      run: async () => (await import('../exchange/from-git/index.ts')).importFromGit(store),
    });
  }
  return offers;
}

async function hasImportedReverts(store: Store): Promise<boolean> {
  const { result } = await read(store, 'branch', ({ records }) =>
    first(filter(records.containing(GIT_IMPORT), (entry) => isEventEntry(entry) && entry.record.agent === GIT_IMPORT)),
  );
  return result !== undefined;
}

async function hasReverts(store: Store): Promise<boolean> {
  if (!findGit(store.env) || !(await readHead(store)).commit) return false;
  const messages = await gitText(store, [
    'log',
    '-z',
    '--format=%B',
    '-i',
    '--grep=revert',
    '--max-count=100',
    'HEAD',
    '--',
  ]);
  return messages.split('\0').some((message) => readRevert(message.trim()));
}
