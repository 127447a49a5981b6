import { type SearchRow, search } from '../../operations/events/search.ts';
import { listFailure } from '../../operations/results.ts';
import type { Command } from '../command.ts';
import { eventTable, type ListedRow, limitNote } from './event-lines.ts';

const CONTEXT_CHARACTERS = 16;

export const command: Command = {
  args: '<text>',
  options: { '-n, --limit <n>': 'At most this many (default: 20)' },
  examples: ['selvedge search stripe_customer_id', 'selvedge search "rate limit" -n 5'],
  async run(call) {
    const [query = ''] = call.args;
    const limit = call.number('limit') ?? 20;
    return call.show(await search(call.store, { query, limit }), (rows) =>
      rows.length === 0
        ? ['No record holds that exact text. To look for an idea, use: selvedge prior-attempts -d "words"']
        : [...eventTable(rows.map((row) => listed(row, query))), ...limitNote(rows.length, limit)],
    );
  },
  failure: listFailure,
};

/** A row with the text that matched in place of its reason. */
function listed(row: SearchRow, query: string): ListedRow {
  if (!('kind' in row)) {
    const texts = { '': row.reasoning, 'diff: ': row.diff, 'agent: ': row.agent };
    const inPath = indexIn(row.entity_path, query) >= 0;
    return { ...row, reasoning: (!inPath && excerpt(texts, query)) || row.reasoning };
  }
  const texts = { '': row.text, 'rationale: ': row.rationale, 'withdrawn: ': row.withdraw_reason };
  const reasoning = `${row.status === 'active' ? '' : `[${row.status}] `}${excerpt(texts, query) ?? row.text}`;
  const { id, timestamp = '', type, task, labels } = row;
  return { id, timestamp, change_type: type, entity_path: `task ${task}`, reasoning, labels };
}

const indexIn = (text: string, query: string): number => text.toLowerCase().indexOf(query.toLowerCase());

/** The first of the texts that holds the query, after its label, and from shortly before a late match. */
function excerpt(texts: Record<string, string | undefined>, query: string): string | undefined {
  for (const [label, text = ''] of Object.entries(texts)) {
    const at = indexIn(text, query);
    if (at > 2 * CONTEXT_CHARACTERS)
      return `${label}…${text.slice(at - CONTEXT_CHARACTERS).replace(/^[\udc00-\udfff]/, '')}`;
    if (at >= 0) return label + text;
  }
  return undefined;
}
