import { diff } from '../../operations/events/lists.ts';
import { listFailure } from '../../operations/results.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';
import { eventBlock, limitNote, spaced } from './event-lines.ts';

export const command: Command = {
  args: '<path>',
  options: { '-n, --limit <n>': 'At most this many events (default: 20)' },
  examples: ['selvedge diff users', 'selvedge diff src/auth.ts -n 5'],
  async run(call) {
    const [entity_path = ''] = call.args;
    const limit = call.number('limit') ?? 20;
    return call.show(await diff(call.store, { entity_path, limit }), (rows) =>
      rows.length === 0
        ? [plain(`Nothing is recorded on ${entity_path} or under it.`)]
        : spaced([...rows.map((row) => eventBlock(row, 6)), limitNote(rows.length, limit)]),
    );
  },
  failure: listFailure,
};
