import type { CommandTable } from '../command.ts';

export const START_COMMANDS: CommandTable = {
  demo: ['Play a short story in a temporary repository', () => import('./demo.ts')],
  init: ['Create the store', () => import('./init.ts')],
};

export const RECORD_COMMANDS: CommandTable = {
  'prior-attempts': ['Was this tried before, and why was it dropped?', () => import('./prior-attempts.ts')],
  stale: ['Decisions that are due for another look', () => import('./stale.ts')],
  log: ['Record a change, a rejection or a revert', () => import('./log.ts')],
  supersede: ['Re-open something that was rejected or reverted', () => import('./supersede.ts')],
};

export const LOOKUP_COMMANDS: CommandTable = {
  status: ['The record at a glance', () => import('./status.ts')],
  blame: ['The latest event on an entity', () => import('./blame.ts')],
  diff: ['The events on an entity and under it', () => import('./diff.ts')],
  history: ['Recent events', () => import('./history.ts')],
  changeset: ['The events of one task, or the list of tasks', () => import('./changeset.ts')],
  search: ['Find literal text in the log', () => import('./search.ts')],
  show: ['One record in full', () => import('./show.ts')],
};

export const INDEX_COMMANDS: CommandTable = {
  index: ['Update or rebuild the local index', () => import('./rebuild-index.ts')],
};

export const SERVER_COMMANDS: CommandTable = {
  mcp: ['Serve the MCP tools on standard input and output', () => import('./mcp.ts')],
};
