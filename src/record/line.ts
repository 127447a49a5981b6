// One line of the log, to a record and back. Lines are untrusted.
import { validate as validAmend } from '../generated/amend.check.js';
import { validate as validChain } from '../generated/chain.check.js';
import { validate as validEvent } from '../generated/event.check.js';
import { validate as validGraft } from '../generated/graft.check.js';
import { validate as validTombstone } from '../generated/tombstone.check.js';
import { SelvedgeError } from './error.ts';
import { canonicalJson, derivedId } from './hash.ts';
import { isFuture, type LogRecord } from './record.ts';

export const MAX_LINE_BYTES = 4 * 1024 * 1024;
export const MAX_DEPTH = 64;

/** Why a line is not a record. */
export type Damage = 'conflict_marker' | 'not_json' | 'not_a_record' | 'ambiguous' | 'too_large';

export const DAMAGE_TEXT: Record<Damage, string> = {
  conflict_marker: 'is a conflict marker of an unresolved merge',
  not_json: 'is not JSON; it may be a torn write',
  not_a_record: 'is not a record',
  ambiguous: 'can be read in two ways (a repeated key, a lone surrogate or an inexact number)',
  too_large: `is over ${MAX_LINE_BYTES >> 20} MiB or nested deeper than ${MAX_DEPTH}`,
};

const KIND_CHECKS = new Map<unknown, (value: unknown) => boolean>([
  [undefined, validEvent],
  ['tombstone', validTombstone],
  ['graft', validGraft],
  ['amend', validAmend],
]);

/** Reads a line that is trimmed and not blank. The hash is not checked here. */
export function parseLine(text: string): LogRecord | Damage {
  const record = parseLineQuickly(text);
  if (typeof record === 'string') return record;
  return isTooDeep(record, MAX_DEPTH) ? 'too_large' : (ambiguity(text, record) ?? record);
}

/** As parseLine, less the search for ambiguity and depth: enough to file a line, not to serve it. */
export function parseLineQuickly(text: string): LogRecord | Damage {
  if (text.length > MAX_LINE_BYTES) return 'too_large';
  if (!text.startsWith('{')) return /^([<=>|])\1{6,}(\s|$)/.test(text) ? 'conflict_marker' : 'not_json';
  let record: LogRecord;
  try {
    record = JSON.parse(text);
  } catch {
    return 'not_json';
  }
  if (record.hash !== undefined || record.prev !== undefined || record.seq !== undefined) {
    if (!validChain(record)) return 'not_a_record';
  }
  if (!hasKnownShape(record)) return 'not_a_record';
  if (record.id !== undefined) return record;
  if (isTooDeep(record, MAX_DEPTH)) return 'too_large';
  // Hidden from JSON and from the hash, because the line does not hold it.
  return Object.defineProperty(record, 'id', { value: derivedId('line', canonicalJson(record)) });
}

/** Whether the fields that readers rely on have the types that the schema of the record's kind gives them. */
export function hasKnownShape(record: LogRecord): boolean {
  if (!isOptionalText(record.id) || !isOptionalText(record.timestamp)) return false;
  return isFuture(record) || (KIND_CHECKS.get(record.kind)?.(record) ?? typeof record.kind === 'string');
}

const isOptionalText = (value: unknown): boolean => value === undefined || typeof value === 'string';

function isTooDeep(value: object, levels: number): boolean {
  if (levels === 0) return true;
  for (const key in value) {
    const child = (value as Record<string, unknown>)[key];
    if (typeof child === 'object' && child !== null && isTooDeep(child, levels - 1)) return true;
  }
  return false;
}

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|[{}]|-?\d[\d.eE+-]*/g;

function ambiguity(text: string, record: LogRecord): 'ambiguous' | undefined {
  if (JSON.stringify(record) === text && !text.includes('\\ud')) return undefined;
  const openObjects: Set<string>[] = [];
  for (const [token, colon] of text.matchAll(JSON_TOKEN)) {
    if (token === '{') openObjects.push(new Set());
    else if (token === '}') openObjects.pop();
    else if (token.startsWith('"')) {
      const string: string = JSON.parse(colon ? token.slice(0, -colon.length) : token);
      if (!string.isWellFormed() || (colon && openObjects.at(-1)?.has(string))) return 'ambiguous';
      if (colon) openObjects.at(-1)?.add(string);
    } else if (significantDigits(token) !== significantDigits(String(Number(token)))) return 'ambiguous';
  }
  return undefined;
}

/** `1.50e3` and `1500` both give `15`; a number that parsing rounds gives other digits than its text. */
function significantDigits(number: string): string {
  const digits = number.replace(/[eE].*|[-.]/g, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return digits.slice(0, end).replace(/^0+/, '');
}

/** What JSON.stringify leaves raw but a diff viewer would act on or hide: DEL, C1 controls, bidi marks, line separators. */
const INVISIBLE = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

export const escapeCodeUnit = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The line for a record, without its newline. Refuses to write what no reader would accept. */
export function formatLine(record: LogRecord): string {
  const text = isTooDeep(record, MAX_DEPTH) ? undefined : JSON.stringify(record).replace(INVISIBLE, escapeCodeUnit);
  if (text === undefined || (text.length * 3 > MAX_LINE_BYTES && Buffer.byteLength(text) > MAX_LINE_BYTES)) {
    throw new SelvedgeError('too_large', `The record ${DAMAGE_TEXT.too_large}. Shorten it; nothing was written.`);
  }
  if (!hasKnownShape(record) || (text.includes('\\ud') && ambiguity(text, record))) {
    throw new SelvedgeError(
      'bad_input',
      'The record has a field of the wrong type or a lone surrogate; nothing was written.',
    );
  }
  return text;
}
