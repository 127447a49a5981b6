// Finding text in the log's bytes, without parsing it.
import type { LogFiles } from '../log-files.ts';

/** Enough of a query to narrow the search. The caller compares the whole. */
const MAX_PATTERN_CHARACTERS = 64;
/** A shorter run of plain characters is found no faster than the whole pattern. */
const MIN_RUN_LENGTH = 4;
const NEWLINE = 10;
const LOWER_CASE = 0x20;
const BOTH_LOWER_CASE = 0x2020;
const SHORT_ESCAPES: Record<string, string> = {
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\b': 'b',
  '\f': 'f',
  '"': '"',
  '\\': '\\\\',
  '/': '/',
};

/** A pattern for text as any JSON writer may have spelled it, to be run on bytes read as Latin-1. */
export function patternFor(text: string): string {
  return [...text.slice(0, 2 * MAX_PATTERN_CHARACTERS)].slice(0, MAX_PATTERN_CHARACTERS).map(spellingsOf).join('');
}

function spellingsOf(character: string): string {
  if (/[\w ]/.test(character)) return character;
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
  const raw = [...Buffer.from(character)].map((byte) => `\\x${hex(byte, 2)}`).join('');
  const escaped = character
    .split('')
    .map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
    .join('');
  const short = SHORT_ESCAPES[character];
  return `(?:${raw}|${escaped}${short ? `|\\\\${short}` : ''})`;
}

/** The positions of the lines in which a pattern matches, whatever the case. */
export function scan(log: LogFiles, pattern: string, from = 0): number[] {
  const positions: number[] = [];
  const matcher = new RegExp(pattern, 'gi');
  for (const { start, bytes } of log.blocks(from)) {
    const text = bytes?.toString('latin1') ?? '';
    matcher.lastIndex = 0;
    for (let match = matcher.exec(text); match && match.index < text.length; match = matcher.exec(text)) {
      positions.push(start + text.lastIndexOf('\n', match.index - 1) + 1);
      matcher.lastIndex = text.indexOf('\n', match.index) + 1;
    }
  }
  return positions;
}

/** The positions of the lines that hold a text, as `patternFor` spells it. */
export function scanForText(log: LogFiles, text: string, from = 0): number[] {
  const pattern = patternFor(text);
  const runs = text.slice(0, MAX_PATTERN_CHARACTERS).split(/[^\w ]/);
  const run = runs.reduce((longest, next) => (next.length > longest.length ? next : longest));
  if (run.length < MIN_RUN_LENGTH) return scan(log, pattern, from);
  const [matcher, find] = [new RegExp(pattern, 'i'), finderOf(run)];
  const positions: number[] = [];
  for (const { start, bytes = Buffer.alloc(0) } of log.blocks(from)) {
    for (let at = find(bytes, 0); at >= 0; ) {
      const [lineStart, lineEnd] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
      if (matcher.test(bytes.toString('latin1', lineStart, lineEnd))) positions.push(start + lineStart);
      at = find(bytes, lineEnd + 1);
    }
  }
  return positions;
}

/**
 * Finds ASCII text in either case, and perhaps a little else; -1 if there is none. Whatever holds n characters holds one
 * of their n - 1 pairs at any stride of n - 1, so it looks at no more than that, and is several times faster than a pattern.
 */
function finderOf(run: string): (bytes: Buffer, from: number) => number {
  const sought = Uint8Array.from(run, (character) => character.charCodeAt(0) | LOWER_CASE);
  const pairs = new Uint8Array(1 << 16);
  const stride = sought.length - 1;
  for (let at = 0; at < stride; at++) pairs[((sought[at] as number) << 8) | (sought[at + 1] as number)] = 1;
  return (bytes, from) => findRun(bytes, from, sought, pairs);
}

function findRun(bytes: Buffer, from: number, sought: Uint8Array, pairs: Uint8Array): number {
  const stride = sought.length - 1;
  for (let at = from + stride; at < bytes.length; at += stride) {
    if (pairs[((bytes[at - 1] as number) << 8) | (bytes[at] as number) | BOTH_LOWER_CASE] === 0) continue;
    for (let start = at - stride; start < at && start + stride < bytes.length; start++) {
      let same = 0;
      while (same <= stride && ((bytes[start + same] as number) | LOWER_CASE) === sought[same]) same++;
      if (same > stride) return start;
    }
  }
  return -1;
}
