import { mergeDriver } from '../../operations/merging/merge-driver.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  args: '<base> <ours> <theirs>',
  examples: ['selvedge merge-driver base.jsonl ours.jsonl theirs.jsonl'],
  async run(call) {
    const [base = '', ours = '', theirs = ''] = call.args;
    const answer = await mergeDriver(call.store, { base, ours, theirs });
    // The command that clones have registered reads the first word.
    call.show(answer, ({ status, added, removed, grafts }) => [
      `${status}: ${added} added, ${removed} removed, ${grafts} grafted`,
    ]);
    return answer.result.status === 'conflict' ? 1 : 0;
  },
};
