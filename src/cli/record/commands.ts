import type { CommandTable } from '../command.ts';

export const RECORD_COMMANDS: CommandTable = {
  init: ['Create the store', () => import('./init.ts')],
  log: ['Record a change, a rejection or a revert', () => import('./log.ts')],
  mcp: ['Serve the MCP tools on standard input and output', () => import('./mcp.ts')],
};
