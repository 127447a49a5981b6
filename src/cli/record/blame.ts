import { blame } from '../../operations/events/blame.ts';
import { blameFailure, blameResult } from '../../operations/results.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';
import { eventBlock } from './event-lines.ts';

export const command: Command = {
  args: '<path>',
  examples: ['selvedge blame users.email', 'selvedge blame src/auth.ts::login --json'],
  async run(call) {
    const [entity_path = ''] = call.args;
    const answer = await blame(call.store, { entity_path });
    const row = answer.result;
    call.show(blameResult(answer, entity_path), ({ error }) =>
      row ? eventBlock(row, 12, [['status', row.status]]) : [plain(error)],
    );
    return row ? 0 : 1;
  },
  failure: blameFailure,
};
