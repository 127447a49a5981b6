import type { CommandTable } from '../command.ts';

export const INTEGRITY_COMMANDS: CommandTable = {
  verify: ['Check that no record was edited or lost', () => import('./verify.ts')],
  anchor: ["Pin the log's state in a file or a tag", () => import('./anchor.ts')],
  doctor: ['Check the set-up, and say how to mend it', () => import('./doctor.ts')],
};
