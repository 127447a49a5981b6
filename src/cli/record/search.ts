import { listFailure } from '../../operations/results.ts';
import { search } from '../../operations/search.ts';
import type { EventRow } from '../../recall/rows.ts';
import type { Command } from '../command.ts';
import { eventTable, limitNote } from './event-lines.ts';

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
        : [...eventTable(rows, (row) => excerpt(row, query)), ...limitNote(rows.length, limit)],
    );
  },
  failure: listFailure,
};

/** The text that matched, from a little before the match. The path has its own column. */
function excerpt({ reasoning, entity_path, diff, agent }: EventRow, query: string): string {
  const find = (text: string): number => text.toLowerCase().indexOf(query.toLowerCase());
  const field = [reasoning, entity_path, diff, agent].find((text) => find(text) >= 0);
  if (field === undefined || field === entity_path) return reasoning;
  if (field === agent) return `(${agent}) ${reasoning}`;
  const start = find(field) - CONTEXT_CHARACTERS;
  const text = start > 0 ? `…${field.slice(start).replace(/^[\udc00-\udfff]/, '')}` : field;
  return field === reasoning ? text : `diff: ${text}`;
}
