// Times and spans as people type them.
import { quoteInput } from '../common/wording.ts';
import { SelvedgeError } from './error.ts';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

const UNITS: Record<string, number> = { m: MINUTE, h: 60 * MINUTE, d: DAY, mo: 30 * DAY, mon: 30 * DAY, y: 365 * DAY };
const SPAN = /^(\d{1,6}) ?(mon|mo|m|h|d|y)$/i;
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Milliseconds in a span such as `90d`. A bare `M` could mean minutes or months, so it is no span. */
export function readSpan(text: string): number | undefined {
  const [, count, unit] = SPAN.exec(text.trim()) ?? [];
  return unit === undefined || unit === 'M' ? undefined : Number(count) * (UNITS[unit.toLowerCase()] ?? 0);
}

/** The instant that an ISO 8601 date or time denotes. No zone means UTC. */
export function readInstant(text: string): number | undefined {
  const match = ISO.exec(text.trim());
  if (!match) return undefined;
  const [, year, month, day, hour = '00', minute = '00', second = '00', fraction = '', zone = 'Z'] = match;
  const date = `${year}-${month}-${day}`;
  const offset = /^z$/i.test(zone) ? 'Z' : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  const time = Date.parse(`${date}T${hour}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}${offset}`);
  // Date.parse rolls 30 February over into March.
  const dayExists = Number(day) <= 28 || new Date(date).getUTCDate() === Number(day);
  return Number.isNaN(time) || !dayExists ? undefined : time;
}

/** An instant, or a span counted back from now. */
export function parseSince(text: string, now: number): number {
  const span = readSpan(text);
  return span === undefined ? (readInstant(text) ?? refuseTime('since', text)) : now - span;
}

/** `revisit_after` as it is stored: a span in lower case, or a UTC timestamp. */
export function normalizeRevisit(text: string): string {
  if (readSpan(text) !== undefined) return text.replace(/\s/g, '').toLowerCase();
  return toTimestamp(readInstant(text) ?? refuseTime('revisit_after', text));
}

export const toTimestamp = (time: number): string => new Date(time).toISOString();

function refuseTime(field: string, text: string): never {
  const hint = /^\d+ ?M$/.test(text.trim())
    ? 'M is ambiguous: write m for minutes or mo for months.'
    : 'Give an ISO 8601 date such as 2027-01-31, or a span such as 15m, 24h, 7d, 6mo or 1y.';
  throw new SelvedgeError('bad_input', `Cannot read ${field} ${quoteInput(text)}. ${hint}`);
}

/** The date at the start of a recorded timestamp, which may be any text. */
export const dateIn = (timestamp: string): string | undefined => /^\d{4}-\d\d-\d\d/.exec(timestamp)?.[0];
