import type { CommandTable } from '../command.ts';

export const EXCHANGE_COMMANDS: CommandTable = {
  import: ['Bring in reverts from git, migrations, ADRs or an export', () => import('./import.ts')],
};
