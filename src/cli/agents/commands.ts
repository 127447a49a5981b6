import type { CommandTable } from '../command.ts';

export const AGENT_COMMANDS: CommandTable = {
  hook: ['Answer an agent client: digest, gate, prompt and capture', () => import('./hook.ts')],
  stats: ['Show what was delivered, denied and logged', () => import('./stats.ts')],
};
