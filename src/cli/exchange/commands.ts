import type { CommandTable } from '../command.ts';

export const EXCHANGE_COMMANDS: CommandTable = {
  import: ['Bring in reverts from git, migrations, ADRs or an export', () => import('./import.ts')],
  export: ['Write the history as JSON, CSV, Markdown or Agent Trace', () => import('./export.ts')],
};
