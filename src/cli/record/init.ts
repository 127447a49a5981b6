import { init } from '../../operations/init.ts';
import { openStore } from '../../store/locate.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';

export const command: Command = {
  options: {
    '-p, --path <folder>': 'The folder to hold the store (default: the root of the worktree)',
    '--hosted': 'Write one file for each commit, for hosts that run no merge driver',
  },
  examples: ['selvedge init', 'selvedge init --hosted'],
  async run(call) {
    const path = call.text('path');
    const store = path ? openStore({ ...call.store, dir: path }) : call.store;
    return call.show(await init(store, { hosted: call.flag('hosted') }), ({ dir, created }) => [
      plain(created ? `Created ${dir}. Commit it with your code.` : `${dir} is ready.`),
    ]);
  },
};
