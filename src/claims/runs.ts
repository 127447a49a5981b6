// The runs of one worktree: a file for each, untracked, until a claim cites it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, withoutEmpty } from '../common/json.ts';
import { quoteInput } from '../common/wording.ts';
import { isRun, type Run } from '../record/checkpoint.ts';
import { SelvedgeError } from '../record/error.ts';
import { createFile, ifPossible, localFolder } from '../store/files.ts';
import { lookAt, type Store } from '../store/locate.ts';

const folderOf = (store: Store): string => join(store.dir, 'local', 'runs');

/** Newest first. */
function runNumbers(store: Store): number[] {
  const names = ifPossible(() => readdirSync(folderOf(store))) ?? [];
  return names.flatMap((name) => /^r(\d{1,9})\.json$/.exec(name)?.slice(1).map(Number) ?? []).sort((a, b) => b - a);
}

/** Gives a run the next name. Runs that end at once each get their own. */
export function keepRun(store: Store, fields: Omit<Run, 'name'>): Run {
  const folder = localFolder(store.dir, 'runs');
  for (let number = (runNumbers(store)[0] ?? 0) + 1; ; number++) {
    const run = withoutEmpty({ name: `r${number}`, ...fields });
    if (createFile(join(folder, `${run.name}.json`), `${JSON.stringify(run)}\n`)) return run;
  }
}

function readRun(store: Store, name: string): Run | undefined {
  const path = join(folderOf(store), `${name}.json`);
  const run = lookAt(path)?.isFile() && parseJson(ifPossible(() => readFileSync(path, 'utf8')) ?? '');
  return isRun(run) && run.name === name ? run : undefined;
}

/** Newest first. */
export const listRuns = (store: Store): Run[] =>
  runNumbers(store).flatMap((number) => readRun(store, `r${number}`) ?? []);

export function requireRun(store: Store, typed: string): Run {
  const number = /^r?(\d{1,9})$/i.exec(typed.trim())?.[1];
  const run = number && readRun(store, `r${Number(number)}`);
  if (run) return run;
  const [latest] = runNumbers(store);
  const next = latest ? `The latest is r${latest}.` : 'Make one with: selvedge run --test -- COMMAND';
  throw new SelvedgeError('not_found', `${store.root} has no run ${quoteInput(typed, 40)}. ${next}`);
}

/** What makes two runs the same command. `npm test` in another folder tests something else. */
export const commandOf = ({ argv, kind, folder }: Run): string => JSON.stringify([kind, folder ?? '', argv]);

const MAX_UNCOMMITTED = 100;
const ENTRY_LENGTH = '100644 '.length + 10;

/** A run as the log holds it. Its commit and uncommitted files serve only to name what changed, so they may be cut. */
export function toLoggedRun(run: Run): Run {
  const entries = Object.entries(run.uncommitted ?? {});
  if (entries.length > MAX_UNCOMMITTED) return withoutEmpty({ ...run, commit: undefined, uncommitted: undefined });
  const uncommitted = Object.fromEntries(entries.map(([path, entry = '']) => [path, entry.slice(0, ENTRY_LENGTH)]));
  return withoutEmpty({ ...run, uncommitted });
}
