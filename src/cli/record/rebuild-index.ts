import { counted } from '../../common/wording.ts';
import { rebuildIndex, updateIndex } from '../../operations/maintenance/rebuild-index.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  options: { '--rebuild': 'Delete the index and its caches first' },
  examples: ['selvedge index', 'selvedge index --rebuild'],
  async run(call) {
    const answer = await (call.flag('rebuild') ? rebuildIndex : updateIndex)(call.store);
    return call.show(answer, ({ records }) => [`The index is up to date, with ${counted(records, 'record')}.`]);
  },
};
