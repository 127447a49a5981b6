// Finding text in the log's bytes, without parsing it.
import type { LogFiles } from '../log-files.ts';

/** Enough of a query to narrow the search. The caller compares the whole. */
const MAX_PATTERN_CHARACTERS = 64;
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
