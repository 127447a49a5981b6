import type { CommandTable } from '../command.ts';

export const MAINTENANCE_COMMANDS: CommandTable = {
  recover: ['List or restore records that git took away', () => import('./recover.ts')],
  repair: ['Mend a damaged log from git and the journal', () => import('./repair.ts')],
  fold: ['Move the incoming files of hosted mode into the log', () => import('./fold.ts')],
  redact: ["Drop a record's text and keep its decision", () => import('./redact.ts')],
  prune: ['Remove old usage counters and, if asked, old events', () => import('./prune.ts')],
  'migrate-paths': ['Give every entity path its one spelling', () => import('./migrate-paths.ts')],
  'merge-driver': ['Merge three versions of the log (git runs this)', () => import('./merge-driver.ts')],
};
