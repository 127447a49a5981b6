import type { CommandTable } from '../command.ts';

export const SETUP_COMMANDS: CommandTable = {
  setup: ['Create the store and connect your agent clients to it', () => import('./setup.ts')],
  prompt: ['Print the instructions for agents, or put them in a file', () => import('./prompt.ts')],
};
