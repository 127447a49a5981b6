import { someOf } from '../../common/wording.ts';
import type { Selection } from '../../operations/browsing/selection.ts';
import type { Call } from '../command.ts';
import { oneLine } from '../style.ts';

export const SELECTION_OPTIONS = {
  '-e, --entity <path>': 'This entity and what lies under it',
  '-p, --project <name>': 'This project',
  '-a, --agent <name>': "This agent's events",
};

export const selectionOf = (call: Call): Selection => ({
  since: call.text('since'),
  entity_path: call.text('entity'),
  project: call.text('project'),
  agent: call.text('agent'),
});

export const agentName = (agent: string): string => oneLine(agent, 40) || 'unnamed';

const MAX_TALLIED = 8;

/** "codex 12, unnamed 3": the most frequent first. */
export function tallyText(counts: Record<string, number>): string {
  const all = Object.entries(counts).sort(([, a], [, b]) => b - a);
  return someOf(all, MAX_TALLIED, ([name, count]) => `${agentName(name)} ${count}`);
}
