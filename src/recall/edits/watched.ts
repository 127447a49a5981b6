// Whether a file is under watch_globs.

import { withTimeLimit } from '../../common/time-limit.ts';
import { SelvedgeError } from '../../record/error.ts';

const TIME_LIMIT_MS = 1000;
/** Names and at most three wildcards, which cannot be slow. The time limit itself costs a millisecond. */
const SIMPLE = /^[\w./-]*(?:\*\*?(?!\*)[\w./-]*){0,3}$/;

export async function isWatched(path: string, globs: readonly string[]): Promise<boolean> {
  // Loading the glob library takes a third of the gate's time, and most paths lack a word that each glob needs.
  const needs = (glob: string): string[] => (/[{[(!|\\]/.test(glob) ? [] : (glob.match(/\w+/g) ?? []));
  const possible = globs.filter((glob) => glob !== '' && needs(glob).every((word) => path.includes(word)));
  if (possible.length === 0) return false;
  const { default: picomatch } = await import('picomatch');
  const matches = (): boolean => picomatch(possible, { dot: true })(path);
  try {
    return possible.every((glob) => SIMPLE.test(glob)) ? matches() : withTimeLimit(TIME_LIMIT_MS, matches);
  } catch (cause) {
    const message = `A glob in config.toml is not valid, or took over ${TIME_LIMIT_MS} ms. Simplify it.`;
    throw new SelvedgeError('bad_input', message, { cause });
  }
}
