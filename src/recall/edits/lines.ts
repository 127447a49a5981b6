// Which lines tell an attempt from other code, and how many of them make a return.
import { parsePatch, signedLines } from '../../common/patch.ts';
import { codeOf } from './code.ts';
import { withNewlines } from './edit.ts';

/** One line alone is a return only when it was the whole attempt, and this long. */
const MIN_LONE_LENGTH = 24;
/** So many equal lines are no accident, even when the rest was written anew: a third will do, and not a half. */
const MANY_LINES = 5;
/** In another file than the attempt's, this many lines must come back. */
export const MIN_LINES_ELSEWHERE = 6;

/** Imports, and the inside of a block comment whose start a diff does not show. */
const TELLS_NOTHING =
  /^[ \t]*(?:\*[ \t/]|#[ \t]*include\b|import\b|from \S+ import\b|use [\w:]+[:;]|using [\w.]+;).*/gm;
/** Ten characters or more, and not punctuation alone. */
const TELLING = /^(?=.*(?:\w\w|[^ -~\n])).{10,}/gm;

/** The lines of a text that could tell it from other code, spelled so that a formatter changes none. */
export function distinctiveLines(path: string, text: string): Set<string> {
  const code = codeOf(path, withNewlines(text)).replace(TELLS_NOTHING, '');
  return new Set(
    code
      .replace(/[ \t;,]+/g, '')
      .replaceAll("'", '"')
      .match(TELLING),
  );
}

export const without = (lines: Iterable<string>, others: ReadonlySet<string>): string[] =>
  [...lines].filter((line) => !others.has(line));

/** The distinctive lines that some hunks bring in ("+") or take out ("-"), and do not merely move. */
export function changedLines(path: string, hunks: string[][], sign: '+' | '-'): string[] {
  const side = (left: string): Set<string> => {
    const texts = hunks.map((hunk) => hunk.flatMap((line) => (line[0] === left ? [] : line.slice(1))).join('\n'));
    return new Set(texts.flatMap((text) => [...distinctiveLines(path, text)]));
  };
  return sign === '+' ? without(side('-'), side('+')) : without(side('+'), side('-'));
}

/**
 * The distinctive lines that a logged diff stands for. A revert's own diff takes them out, unless its author pasted
 * the attempt. A diff without signs is taken for a piece of the code.
 */
export function linesOfDiff(path: string, diff: string, isRevert: boolean): string[] {
  if (!isPatch(diff)) return [...distinctiveLines(path, diff)];
  const hunks = parsePatch(diff).flatMap((file) => file.hunks);
  return changedLines(path, hunks, isRevert && signedLines({ hunks }, '-').length > 0 ? '-' : '+');
}

/** Tells a patch from a summary in words. */
export const isPatch = (diff: string): boolean => /^(?:[+-]|@@)/m.test(diff);

/** Whether `back`, some of an attempt's `missing` lines, are enough of them to be the attempt again. */
export function isReturn(back: readonly string[], missing: readonly string[]): boolean {
  if (back.length === 1) return missing.length === 1 && size(back) >= MIN_LONE_LENGTH;
  // By length: a long line is less likely to be written twice by chance.
  return back.length > 1 && (back.length >= MANY_LINES ? 3 : 2) * size(back) >= size(missing);
}

/** From this many files on, an attempt's single line in one of them is a detail. */
export const MANY_FILES = 4;

/** Whether a return is so small a part of an attempt on several files that it may be groundwork which others need too. */
export function isSlight(back: readonly string[], missing: readonly string[], files: number): boolean {
  if (back.length === 1) return files >= MANY_FILES;
  return files > 1 && back.length < Math.min(missing.length, MANY_LINES - 1);
}

const size = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + Math.min(line.length, 60), 0);
