import type { CommandTable } from '../command.ts';

export const CLAIM_COMMANDS: CommandTable = {
  run: ['Run a command and keep it as evidence', () => import('./run.ts')],
  checkpoint: ['Record facts, open items and the next action', () => import('./checkpoint.ts')],
  decide: ['Record a decision for this task', () => import('./decide.ts')],
  resume: ['Show what is known about this task, and whether it still holds', () => import('./resume.ts')],
};
