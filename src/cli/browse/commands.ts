import type { CommandTable } from '../command.ts';

export const BROWSE_COMMANDS: CommandTable = {
  digest: ['Sum up recent activity by entity', () => import('./digest.ts')],
  watch: ['Print events as they are logged', () => import('./watch.ts')],
  ledger: ['List who decided what, and check the chain', () => import('./ledger.ts')],
  report: ['Write the record as one HTML page', () => import('./report.ts')],
  completions: ['Print tab completion for bash, zsh or fish', () => import('./completions.ts')],
};
