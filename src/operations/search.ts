// Finding literal text in this branch's log.
import { validate } from '../generated/tools/search.check.js';
import type { SearchInput } from '../generated/tools/search.ts';
import { type EventRow, toRow } from '../recall/rows.ts';
import { SelvedgeError } from '../record/error.ts';
import { isEventEntry } from '../record/lookup.ts';
import type { Store } from '../store/locate.ts';
import { readRows } from './events.ts';
import { checkInput } from './input.ts';
import type { Answer } from './reading.ts';

export type { SearchInput };

const MAX_QUERY_CHARACTERS = 4096;

/** Events whose path, diff, reasoning or agent holds the text, whatever its ASCII case, newest first. */
export async function search(store: Store, input: SearchInput): Promise<Answer<EventRow[]>> {
  checkInput(validate, input);
  if (input.query === '') throw new SelvedgeError('bad_input', 'The query is empty. Give some text, or use history.');
  const query = foldCase(input.query.slice(0, MAX_QUERY_CHARACTERS));
  const holdsQuery = (text = ''): boolean => foldCase(text).includes(query);
  return readRows(store, 'branch', ({ records }) => {
    const rows: EventRow[] = [];
    for (const entry of records.containing(query)) {
      if (!isEventEntry(entry)) continue;
      const { entity_path, diff, reasoning, agent } = entry.record;
      if ([entity_path, reasoning, agent, diff].some(holdsQuery)) rows.push(toRow(entry));
      if (rows.length === (input.limit ?? 20)) break;
    }
    return rows;
  });
}

const foldCase = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
