// Every tool, in the order that clients list them. None runs a command: evidence comes from `selvedge run`.
import type { Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js';
import blame from '../../schema/tools/blame.json' with { type: 'json' };
import changeset from '../../schema/tools/changeset.json' with { type: 'json' };
import checkpoint from '../../schema/tools/checkpoint.json' with { type: 'json' };
import diff from '../../schema/tools/diff.json' with { type: 'json' };
import history from '../../schema/tools/history.json' with { type: 'json' };
import logChange from '../../schema/tools/log_change.json' with { type: 'json' };
import priorAttempts from '../../schema/tools/prior_attempts.json' with { type: 'json' };
import resume from '../../schema/tools/resume.json' with { type: 'json' };
import search from '../../schema/tools/search.json' with { type: 'json' };
import staleDecisions from '../../schema/tools/stale_decisions.json' with { type: 'json' };
import { blameFailure, listFailure, logFailure } from '../operations/results.ts';
import type { Tool } from './tool.ts';

const recordTools = () => import('./record-tools.ts');

export const TOOLS: readonly Tool[] = [
  {
    name: 'log_change',
    title: 'Record a change or a decision',
    schema: logChange,
    writes: true,
    load: async () => (await recordTools()).logChangeTool,
    failure: logFailure,
  },
  {
    name: 'prior_attempts',
    title: 'Was this tried before?',
    schema: priorAttempts,
    load: async () => (await recordTools()).priorAttemptsTool,
    failure: listFailure,
  },
  {
    name: 'blame',
    title: 'Latest event on an entity',
    schema: blame,
    load: async () => (await recordTools()).blameTool,
    failure: blameFailure,
  },
  {
    name: 'diff',
    title: 'Events on an entity',
    schema: diff,
    load: async () => (await import('../operations/events/lists.ts')).diff,
    failure: listFailure,
  },
  {
    name: 'history',
    title: 'Recent events',
    schema: history,
    load: async () => (await import('../operations/events/lists.ts')).history,
    failure: listFailure,
  },
  {
    name: 'changeset',
    title: 'Events of one task',
    schema: changeset,
    load: async () => (await import('../operations/events/lists.ts')).changeset,
    failure: listFailure,
  },
  {
    name: 'search',
    title: 'Find text in the log',
    schema: search,
    load: async () => (await import('../operations/events/search.ts')).search,
    failure: listFailure,
  },
  {
    name: 'stale_decisions',
    title: 'Decisions to review',
    schema: staleDecisions,
    load: async () => (await import('../operations/expiry/stale.ts')).staleDecisions,
    failure: listFailure,
  },
  {
    name: 'checkpoint',
    title: 'Record where a task stands',
    schema: checkpoint,
    writes: true,
    load: async () => (await import('../claims/checkpoint.ts')).checkpoint,
  },
  {
    name: 'resume',
    title: 'Pick a task up again',
    schema: resume,
    load: async () => (await import('../claims/resume.ts')).resume,
  },
];

export function describeTool({ name, title, schema, writes }: Tool): ListedTool {
  const { description, properties, required } = schema;
  return {
    name,
    title,
    description,
    inputSchema: { type: 'object', properties, ...(required && { required }) },
    annotations: { readOnlyHint: !writes, idempotentHint: !writes, destructiveHint: false, openWorldHint: false },
  };
}
