// Finding literal text in this branch's log.
import { validate } from '../../generated/tools/search.check.js';
import type { SearchInput } from '../../generated/tools/search.ts';
import type { ClaimRow } from '../../recall/claims/claim-rows.ts';
import { type EventRow, toRow } from '../../recall/rows.ts';
import { SelvedgeError } from '../../record/error.ts';
import { isEventEntry } from '../../record/lookup.ts';
import { isKind, timeOf } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { checkInput } from '../input.ts';
import { type Answer, readRows } from '../reading.ts';

export type { SearchInput };

const MAX_QUERY_CHARACTERS = 4096;

export type SearchRow = EventRow | ClaimRow;

/**
 * Events whose path, diff, reasoning or agent holds the text, and claims that do (`kind` is `claim`), newest first.
 * The text is literal, and ASCII case does not count.
 */
export async function search(store: Store, input: SearchInput): Promise<Answer<SearchRow[]>> {
  checkInput(validate, input);
  if (input.query === '') throw new SelvedgeError('bad_input', 'The query is empty. Give some text, or use history.');
  const query = foldCase(input.query.slice(0, MAX_QUERY_CHARACTERS));
  const holdsQuery = (text = ''): boolean => foldCase(text).includes(query);
  const { limit = 20 } = input;
  return readRows(store, 'branch', async ({ records }) => {
    const rows: SearchRow[] = [];
    let metCheckpoint = false;
    for (const entry of records.containing(query)) {
      metCheckpoint ||= isKind(entry.record, 'checkpoint');
      if (!isEventEntry(entry)) continue;
      const { entity_path, diff, reasoning, agent } = entry.record;
      if ([entity_path, reasoning, agent, diff].some(holdsQuery) && rows.push(toRow(entry)) === limit) break;
    }
    if (!metCheckpoint) return rows;
    const { searchClaims } = await import('../../recall/claims/claim-rows.ts');
    return [...rows, ...searchClaims(records, holdsQuery, limit)].sort((a, b) => timeOf(b) - timeOf(a)).slice(0, limit);
  });
}

const foldCase = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
