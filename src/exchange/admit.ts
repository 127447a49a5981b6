// From what a source offers to a record that can be written: checked, masked and bounded, with an id and a time.
import { draftEvent, EVENT_FIELDS, type EventInput, type WriteRules } from '../record/draft.ts';
import { SelvedgeError } from '../record/error.ts';
import { readExpiry } from '../record/expiry.ts';
import { canonicalJson, derivedId } from '../record/hash.ts';
import { formatLine } from '../record/line.ts';
import type { EventFields, LogRecord } from '../record/record.ts';
import { readInstant, readSpan, toTimestamp } from '../record/time.ts';

/** A record as a source offers it. Without an `id` it gets one from its content, and without a `timestamp` the clock's. */
export type Incoming = {
  /** Where a person would look for it: `events.csv:12`, `commit 217fdf4`. */
  place: string;
  /** Its links are complete. Otherwise each of `closes`, `saw` and `supersedes` that is undefined is worked out. */
  linked?: boolean;
  /** Fields that no event has. With no `event`, these are a whole record of another kind. */
  extra?: Record<string, unknown>;
  event?: EventInput;
};

export interface Arrival {
  place: string;
  record: LogRecord;
  /** The links to work out. */
  missing: readonly Link[];
  /** What was cut, masked or set aside. */
  notes: string[];
  time: number;
}

export type Link = 'closes' | 'saw' | 'supersedes';

interface Context {
  rules: WriteRules;
  project: string | undefined;
  now: string;
}

const MAX_ID_LENGTH = 256;

/** Throws a SelvedgeError if the item cannot be a record. */
export function admit({ place, event, extra, linked }: Incoming, { rules, project, now }: Context): Arrival {
  const notes: string[] = [];
  const draft = (input: EventInput): EventFields => {
    const drafted = draftEvent(input, rules);
    notes.push(...drafted.warnings);
    return drafted.event;
  };
  const fields = event && draft(setAsideConditions(event, notes));
  // Free-form fields get the masking and the bounds of an event's metadata.
  const others = extra && draft({ change_type: 'add', entity_path: '.', metadata: extra }).metadata;
  let record = (others ? { ...fields, ...others } : fields) as LogRecord;

  const { timestamp, time } = readTime(record.timestamp ?? now);
  if (record.timestamp) record.timestamp = timestamp;
  const id = record.id ?? derivedId('import', canonicalJson(record));
  if (id.length > MAX_ID_LENGTH || !id.isWellFormed()) {
    throw new SelvedgeError('bad_input', `An id is text of at most ${MAX_ID_LENGTH} characters. Correct it.`);
  }
  if (event && project && !event.project)
    record = withFields(record, { project: draft({ change_type: 'add', entity_path: '.', project }).project });
  record.timestamp = timestamp;
  record.id = id;
  // Only free-form values and links can still be what a write refuses.
  if (others || fields?.metadata || fields?.supersedes || fields?.closes || fields?.saw) formatLine(record);
  return { place, record, notes, time, missing: event && fields && !linked ? missingLinks(event, fields) : [] };
}

function missingLinks(given: EventInput, { change_type }: EventFields): Link[] {
  if (change_type === 'supersede') return ['supersedes'];
  const links: Link[] = change_type === 'revert' ? ['closes', 'saw'] : change_type === 'reject' ? ['saw'] : [];
  return links.filter((link) => given[link] === undefined);
}

const CONDITION_READERS = [
  ['expires_when', readExpiry],
  ['revisit_after', (text: string) => readSpan(text) ?? readInstant(text)],
] as const;

/** Older tools stored any text as a condition. That must not cost the decision. */
function setAsideConditions(event: EventInput, notes: string[]): EventInput {
  let kept = event;
  for (const [field, read] of CONDITION_READERS) {
    const text = event[field];
    if (!text?.trim() || read(text) !== undefined) continue;
    notes.push(`${field} cannot be read and will never fire. Its text is kept in metadata.original_${field}.`);
    kept = { ...kept, [field]: '', metadata: { ...kept.metadata, [`original_${field}`]: text } };
  }
  return kept;
}

/** A record with some event fields set, and all of them in the order of the log. Empty ones are left out. */
export function withFields(record: LogRecord, changes: Partial<EventFields>): LogRecord {
  const fields: Record<string, unknown> = { ...record, ...changes };
  const names = [...EVENT_FIELDS.filter((name) => Object.hasOwn(fields, name)), ...Object.keys(fields)];
  const isEmpty = (name: string): boolean =>
    Object.hasOwn(changes, name) && (fields[name] as { length?: number } | undefined)?.length === 0;
  return Object.fromEntries(
    names.filter((name) => !isEmpty(name)).map((name) => [name, fields[name]]),
  ) as unknown as LogRecord;
}

/** The time in UTC, with the digits of its fraction as they were written. */
function readTime(text: unknown): { timestamp: string; time: number } {
  const whole = typeof text === 'string' ? readInstant(text) : undefined;
  if (typeof text !== 'string' || whole === undefined) {
    throw new SelvedgeError(
      'bad_input',
      `Cannot read the timestamp ${JSON.stringify(text).slice(0, 60)}. Write it as 2027-01-31 or 2027-01-31T09:30:00Z.`,
    );
  }
  const fraction = /[.,](\d+)/.exec(text)?.[1] ?? '';
  const isUtc = text.endsWith('Z') && text[10] === 'T' && (text[19] === '.' || text.length === 20);
  const timestamp = isUtc ? text : `${toTimestamp(whole).slice(0, -5)}${fraction && '.'}${fraction}Z`;
  return { timestamp, time: whole + Number(`0.${fraction.slice(3)}`) };
}

/** Reads order by the millisecond and then by position in the log, so finer times decide the position. */
export const inTimeOrder = (arrivals: Arrival[]): Arrival[] => arrivals.sort((a, b) => a.time - b.time);
