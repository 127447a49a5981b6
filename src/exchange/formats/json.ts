// Records as plain data: all that they say, and nothing of their place in this log's chain.
import { type Event, FORMAT_VERSION, isEvent, type LogRecord } from '../../record/record.ts';
import { ROW_FIELDS } from '../contents.ts';

const BLANK_ROW = Object.fromEntries(ROW_FIELDS.map((field) => [field, field === 'metadata' ? {} : '']));

/** An event has the eighteen fields first, empty or not. `v` tells an import that its links are complete. */
export function toData(record: LogRecord): Record<string, unknown> {
  const { seq, prev, hash, v = FORMAT_VERSION, ...fields } = record as Event;
  return isEvent(record)
    ? { ...BLANK_ROW, entity_type: 'other', ...fields, id: record.id, v }
    : { ...fields, id: record.id, v };
}

const ITEMS_PER_PART = 1000;

/** As JSON.stringify would indent it, in parts, since a large log does not fit in one string. */
export function* jsonArray<T>(items: readonly T[], toValue: (item: T) => unknown): Generator<string> {
  for (let at = 0; at < items.length; at += ITEMS_PER_PART) {
    yield `${at === 0 ? '[' : ','}${JSON.stringify(items.slice(at, at + ITEMS_PER_PART).map(toValue), null, 2).slice(1, -2)}`;
  }
  yield items.length === 0 ? '[]\n' : '\n]\n';
}

export function* jsonLines<T>(items: readonly T[], toValue: (item: T) => unknown): Generator<string> {
  for (const item of items) yield `${JSON.stringify(toValue(item))}\n`;
}
