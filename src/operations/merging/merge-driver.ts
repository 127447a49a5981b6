import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeFinding } from '../../chain/check.ts';
import { mergeLogs, type NewDamage } from '../../chain/merge.ts';
import { SelvedgeError } from '../../record/error.ts';
import { replaceFile } from '../../store/files.ts';
import type { Store } from '../../store/locate.ts';
import type { Answer } from '../reading.ts';
import { contestedBy } from './contested.ts';

/** Paths of the three versions of a log. */
export interface MergeInput {
  base: string;
  /** Receives the result. */
  ours: string;
  theirs: string;
}

export interface Merged {
  status: 'merged' | 'conflict';
  /** Lines that came from theirs. */
  added: number;
  /** Lines of ours that were left out or replaced. */
  removed: number;
  grafts: number;
  /** Entities with both a standing verdict and an addition that defies it, one of which came from theirs. */
  contested: string[];
  damage: NewDamage[];
}

const MAX_NAMED = 20;

/** Merges three files by the rule in chain/merge.ts. `ours` is replaced whole or not at all. No store is read. */
export async function mergeDriver(store: Store, input: MergeInput): Promise<Answer<Merged>> {
  const read = (path: string): Buffer => {
    try {
      return readFileSync(resolve(store.cwd, path));
    } catch (cause) {
      const problem = `Cannot read ${path} (${(cause as Error).message}). Give three files: BASE OURS THEIRS.`;
      throw new SelvedgeError('bad_input', problem, { cause });
    }
  };
  const merged = mergeLogs(read(input.base), read(input.ours), read(input.theirs));
  const { content, arrived, removed, grafts, damage } = merged;
  const contested = contestedBy(merged);
  if (arrived.length + removed + grafts > 0) replaceFile(resolve(store.cwd, input.ours), content);
  const status = damage.length > 0 ? 'conflict' : 'merged';
  return {
    result: { status, added: arrived.length, removed, grafts, contested, damage },
    warnings: [...damageWarnings(damage), ...contestedWarnings(contested)],
  };
}

function damageWarnings(damage: NewDamage[]): string[] {
  if (damage.length === 0) return [];
  return [
    ...damage.slice(0, MAX_NAMED).map(({ side, ...at }) => describeFinding({ ...at, file: `The log (${side})` })),
    'The log was damaged since the merge base. The lines of both sides are in it. Run: selvedge repair --apply, then git add the log.',
  ];
}

function contestedWarnings(paths: string[]): string[] {
  const describe = (path: string): string =>
    `${JSON.stringify(path)} is contested: it was added in spite of a standing verdict. Supersede the verdict or remove it; selvedge prior-attempts shows both.`;
  const more = paths.length > MAX_NAMED ? [`${paths.length - MAX_NAMED} more are contested. See: selvedge status`] : [];
  return [...paths.slice(0, MAX_NAMED).map(describe), ...more];
}
