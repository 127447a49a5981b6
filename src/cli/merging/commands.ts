import type { CommandTable } from '../command.ts';

export const MERGING_COMMANDS: CommandTable = {
  'merge-driver': ['Merge three versions of the log (git runs this)', () => import('./merge-driver.ts')],
};
