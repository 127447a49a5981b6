import { counted } from '../../common/wording.ts';
import { rebuildIndex, updateIndex } from '../../operations/maintenance/rebuild-index.ts';
import type { Command } from '../command.ts';

const NO_MODEL =
  'Selvedge runs no model and keeps no embeddings, so leave --model out. prior-attempts -d and --fuzzy rank by words, with nothing to set up.';

export const command: Command = {
  options: {
    '--rebuild': 'Delete the index and its caches first',
    '--model <name>': "Python Selvedge's option. It is refused: Selvedge runs no model",
  },
  examples: ['selvedge index', 'selvedge index --rebuild'],
  async run(call) {
    if (call.text('model') !== undefined) call.refuse(NO_MODEL);
    const answer = await (call.flag('rebuild') ? rebuildIndex : updateIndex)(call.store);
    return call.show(answer, ({ records }) => [`The index is up to date, with ${counted(records, 'record')}.`]);
  },
};
