// Events as CSV that a spreadsheet opens safely.
import { stringify } from 'csv-stringify/sync';
import type { Event } from '../../record/record.ts';
import { ROW_FIELDS } from '../contents.ts';
import { guarded } from './cells.ts';

const ROWS_PER_PART = 1000;
/** A spreadsheet set to another list separator would start a new, unguarded cell at one of these. */
const OPTIONS = { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ } as const;

const toCells = (event: Event): string[] =>
  ROW_FIELDS.map((field) =>
    field === 'metadata' ? JSON.stringify(event.metadata ?? {}) : guarded(event[field] ?? ''),
  );

/** RFC 4180, with the eighteen fields as columns. No events give no text. */
export function* toCsv(events: readonly Event[]): Generator<string> {
  if (events.length > 0) yield stringify([ROW_FIELDS], OPTIONS);
  for (let at = 0; at < events.length; at += ROWS_PER_PART)
    yield stringify(events.slice(at, at + ROWS_PER_PART).map(toCells), OPTIONS);
}
