// The numbers that people type for claims and sessions. A merge puts claims between others, so a number is given when
// this clone first sees its claim, and kept in a file that only grows: lines of "NUMBER KEY", where the first line with
// a number or a key wins. That needs no lock.
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../common/json.ts';
import { ifPossible, localFolder, refuseLink } from '../store/files.ts';
import { lookAt, type Store } from '../store/locate.ts';

export type Series = 'claim' | 'session';

/** Ids are shown with eight characters, which may all be digits. */
export const CLAIM_NUMBER = /^#?(\d{1,7})$/;

/** The number of every key that has one. Those of `keys` that have none are given the next, in order. */
export function numbersFor(store: Store, series: Series, keys: readonly string[]): Map<string, number> {
  const name = `${series}-numbers`;
  const shared = store.worktree && join(store.worktree.commonDir, 'selvedge');
  const append = (folder: () => string, text: string): true | undefined =>
    ifPossible(() => {
      const path = join(folder(), name);
      refuseLink(path);
      appendFileSync(path, text);
      return true;
    });
  const sharedFolder = (): string => {
    mkdirSync(`${shared}`, { recursive: true });
    return `${shared}`;
  };
  // An agent's sandbox may forbid writing to the git folder. Numbers that were given meanwhile stay with the worktree.
  const files = [join(store.dir, 'local', name), ...(shared ? [join(shared, name)] : [])];
  for (let attempt = 1; ; attempt++) {
    const { numbers, highest } = readNumbers(files);
    const missing = [...new Set(keys)].filter((key) => !numbers.has(key));
    if (missing.length === 0) return numbers;
    for (const [at, key] of missing.entries()) numbers.set(key, highest + 1 + at);
    // The first newline ends a line that a crash cut short.
    const text = `\n${missing.map((key) => `${numbers.get(key)} ${JSON.stringify(key)}\n`).join('')}`;
    const isKept =
      attempt < 20 && ((shared && append(sharedFolder, text)) || append(() => localFolder(store.dir), text));
    if (!isKept) return numbers;
  }
}

/** The id of the claim that `3` or `#3` names in this clone. */
export function claimNumbered(store: Store, typed: string): string | undefined {
  const digits = CLAIM_NUMBER.exec(typed.trim())?.[1];
  if (digits === undefined) return undefined;
  return [...numbersFor(store, 'claim', [])].find(([, number]) => number === Number(digits))?.[0];
}

function readNumbers(files: string[]): { numbers: Map<string, number>; highest: number } {
  const numbers = new Map<string, number>();
  const taken = new Set<number>();
  let highest = 0;
  for (const file of files.filter((path) => lookAt(path)?.isFile())) {
    for (const line of readFileSync(file, 'utf8').split('\n')) {
      const [, digits, quoted] = /^([1-9]\d{0,6}) (".*")\r?$/s.exec(line) ?? [];
      const [number, key] = [Number(digits), quoted && parseJson(quoted)];
      if (typeof key !== 'string') continue;
      highest = Math.max(highest, number);
      if (taken.has(number) || numbers.has(key)) continue;
      taken.add(number);
      numbers.set(key, number);
    }
  }
  return { numbers, highest };
}
