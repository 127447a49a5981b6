// Lookups by id and by key that check what the index gives back.
import { quoteInput } from '../common/wording.ts';
import { SelvedgeError } from './error.ts';
import { idKey, type Key, shortIdKey } from './keys.ts';
import { type Event, isEvent, SHORT_ID_LENGTH } from './record.ts';
import type { Entry, Records } from './records.ts';

export type EventEntry = Entry<Event>;

export const isEventEntry = (entry: Entry): entry is EventEntry => isEvent(entry.record);

/** The events under some keys that pass a test, newest first. */
export function* findEvents(
  records: Records,
  keys: readonly Key[],
  test: (event: Event) => boolean = () => true,
): Generator<EventEntry> {
  for (const entry of records.find(keys)) if (isEventEntry(entry) && test(entry.record)) yield entry;
}

/** Every entry with this id: one, unless it has twins. */
export const withId = (records: Records, id: string): Entry[] =>
  [...records.find([idKey(id)])].filter(({ record }) => record.id === id);

export const eventWithId = (records: Records, id: string): EventEntry | undefined =>
  withId(records, id).find(isEventEntry);

/** The entries for an id or a unique prefix of one. Throws when it names none, or several ids. */
export function resolveId(records: Records, typed: string): [Entry, ...Entry[]] {
  const prefix = typed.trim();
  let found = withId(records, prefix);
  if (found.length === 0 && prefix !== '') found = withPrefix(records, prefix);
  if (found.length === 0 && prefix !== prefix.toLowerCase()) return resolveId(records, prefix.toLowerCase());
  const [first, ...rest] = found;
  const shown = quoteInput(prefix);
  if (!first)
    throw new SelvedgeError('not_found', `No record has the id ${shown}. prior-attempts and history show ids.`);
  const other = rest.find(({ record }) => record.id !== first.record.id);
  if (other) {
    throw new SelvedgeError(
      'bad_input',
      `${shown} starts both ${first.record.id} and ${other.record.id}. Give more of the id.`,
    );
  }
  return [first, ...rest];
}

function withPrefix(records: Records, prefix: string): Entry[] {
  const found: Entry[] = [];
  for (const entry of prefix.length >= SHORT_ID_LENGTH
    ? records.find([shortIdKey(prefix)])
    : records.containing(prefix)) {
    if (!entry.record.id.startsWith(prefix)) continue;
    found.push(entry);
    if (entry.record.id !== found[0]?.record.id) break;
  }
  return found;
}
