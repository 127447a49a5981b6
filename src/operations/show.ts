// One record, whole, with the events that it is linked to.

import { supersederOf } from '../recall/links.ts';
import { alteredWarnings, type EventRow, type Label, labelsOf, toRow } from '../recall/rows.ts';
import { linkKey } from '../record/keys.ts';
import { type EventEntry, eventWithId, findEvents, isEventEntry, resolveId } from '../record/lookup.ts';
import { compareRecords, type Event, type LogRecord } from '../record/record.ts';
import type { Entry, Records } from '../record/records.ts';
import type { Store } from '../store/locate.ts';
import { type Answer, read } from './reading.ts';

/** Every field of the record. An event also has all the fields of a row. */
export interface ShownRecord extends LogRecord, Partial<Omit<EventRow, 'id' | 'timestamp'>> {
  superseded_by?: string;
  labels?: Label[];
  [field: string]: unknown;
}

export interface Shown extends ShownRecord {
  /** The other events of its story, oldest first: the attempt, its reverts and their supersedes. */
  related: EventRow[];
  /** Other records that have this id. */
  twins: ShownRecord[];
}

const MAX_RELATED = 100;

/** The record with this id, or with the only id that starts so. Throws `not_found`. */
export function show(store: Store, { id }: { id: string }): Promise<Answer<Shown>> {
  return read(store, 'known', ({ records, warnings }) => {
    const [entry, ...others] = resolveId(records, id);
    const shown = toShown(records, entry);
    const twins = others.map((twin) => toShown(records, twin));
    const related = isEventEntry(entry) ? linkedTo(records, entry).map(toRow) : [];
    warnings.push(...alteredWarnings([shown, ...twins, ...related]));
    return { ...shown, related, twins };
  });
}

function toShown(records: Records, entry: Entry): ShownRecord {
  const record = structuredClone(entry.record);
  // Set even when empty, so that no field of a stranger's line can pass for them.
  const marks = { labels: labelsOf(entry), origin: entry.origin ?? '' };
  if (!isEventEntry(entry)) return { ...record, ...marks };
  return { ...record, ...toRow(entry), ...marks, superseded_by: supersederOf(records, entry.record)?.record.id ?? '' };
}

function linkedTo(records: Records, start: EventEntry): EventEntry[] {
  const found = new Map([[start.record.id, start]]);
  for (const { record } of found.values()) {
    if (found.size > MAX_RELATED) break;
    const named = linksOf(record).flatMap((id) => eventWithId(records, id) ?? []);
    const naming = findEvents(records, [linkKey(record.id)], (event) => linksOf(event).includes(record.id));
    for (const entry of [...named, ...naming]) found.set(entry.record.id, entry);
  }
  found.delete(start.record.id);
  return [...found.values()].sort((a, b) => compareRecords(a.record, b.record));
}

const linksOf = ({ closes = [], supersedes }: Event): string[] => (supersedes ? [...closes, supersedes] : closes);
