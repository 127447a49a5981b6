// The results that `--json` and the MCP tools share. Each has every key, whether it succeeded or failed.
import type { BlameRow } from './events/blame.ts';
import type { Logged } from './events/log-change.ts';
import type { Answer } from './reading.ts';

export const listFailure = (error: string): object => [{ error }];

export interface LogResult {
  id: string;
  timestamp: string;
  status: 'logged' | 'error';
  error: string;
  warnings: string[];
  supersedes: string;
  /** The file to commit. */
  file: string;
}

export function logResult({ result: { event, file }, warnings }: Answer<Logged>): Answer<LogResult> {
  const { id, timestamp, supersedes } = event;
  return { result: { id, timestamp, status: 'logged', error: '', warnings, supersedes, file }, warnings };
}

export function logFailure(error: string): LogResult {
  return { id: '', timestamp: '', status: 'error', error, warnings: [], supersedes: '', file: '' };
}

export function blameResult(
  { result, warnings }: Answer<BlameRow | undefined>,
  path: string,
): Answer<{ error: string }> {
  const missing = `Nothing is recorded on exactly ${path}. diff also covers what lies under a path.`;
  return { result: result ? { ...result, error: '' } : blameFailure(missing), warnings };
}

export function blameFailure(error: string): { error: string } {
  const empty: Record<Exclude<keyof BlameRow, 'closes' | 'labels' | 'origin'>, unknown> = {
    id: '',
    timestamp: '',
    entity_type: '',
    entity_path: '',
    change_type: '',
    diff: '',
    reasoning: '',
    agent: '',
    session_id: '',
    git_commit: '',
    project: '',
    changeset_id: '',
    metadata: {},
    revisit_after: '',
    expires_when: '',
    supersedes: '',
    constraint: '',
    stale_when: '',
    superseded_by: '',
    status: '',
  };
  return { ...empty, error };
}
