import { relative } from 'node:path';
import { findPythonDatabase } from '../../exchange/find-python.ts';
import { init } from '../../operations/init.ts';
import { openStore, type Store } from '../../store/locate.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';
import { color, shellWord, table } from '../style.ts';

export const command: Command = {
  options: {
    '-p, --path <folder>': 'The folder to hold the store (default: the root of the worktree)',
    '--hosted': 'Write one file for each commit, for hosts that run no merge driver',
  },
  examples: ['selvedge init', 'selvedge init --hosted'],
  async run(call) {
    const path = call.text('path');
    const store = path ? openStore({ ...call.store, dir: path }) : call.store;
    const { result, warnings } = await init(store, { hosted: call.flag('hosted') });

    const python_database = findPythonDatabase(store) ?? '';
    return call.show({ result: { ...result, python_database }, warnings }, ({ dir, created }) => [
      plain(created ? `Created ${dir}. Commit it with your code.` : `${dir} is ready.`),
      '',
      'Next:',
      ...table(nextSteps(store, python_database).map(([line, why]) => [`  ${color.bold(plain(line))}`, why])),
    ]);
  },
};

function nextSteps(store: Store, database: string): [line: string, why: string][] {
  const steps: [string, string][] = [];
  if (database) {
    const path = relative(store.cwd, database).replaceAll('\\', '/');
    steps.push([`selvedge import ${shellWord(path)}`, 'bring over what Python Selvedge recorded']);
  }
  if (store.worktree) steps.push(['selvedge import --from-git', "learn from this repository's reverts"]);
  return [...steps, ['selvedge setup', 'connect your coding agents']];
}
