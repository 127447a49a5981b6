import { counted } from '../../common/wording.ts';
import { review } from '../../review/review.ts';
import type { Command } from '../command.ts';
import { shortCommit, spaced } from '../record/event-lines.ts';
import { color, oneLine } from '../style.ts';
import { BASE_OPTION } from './outline.ts';
import { terminalBlocks } from './terminal.ts';

export const command: Command = {
  options: { ...BASE_OPTION, '--all': 'Do not cut long lists' },
  examples: ['selvedge review', 'selvedge review --base origin/release'],
  async run(call) {
    return call.show(await review(call.store, { base: call.text('base') }), (result) => {
      const { base, files, unlogged } = result;
      const blocks = terminalBlocks({ ...result, unlogged: [] }, call.flag('all'));
      const bare = unlogged.length > 0 ? `, ${unlogged.length} with no record (selvedge audit lists them)` : '';
      const scope = `Against ${oneLine(base.revision)}, from ${shortCommit(base.fork)}: ${counted(files, 'file')} changed${bare}.`;
      return spaced([[color.dim(scope)], ...(blocks.length > 0 ? blocks : [['No decision is added or affected.']])]);
    });
  },
};
