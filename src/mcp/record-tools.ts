// The tools whose results are not just their operation's.
import { priorAttempts } from '../operations/attempts/prior-attempts.ts';
import { blame } from '../operations/events/blame.ts';
import { blameResult, logResult } from '../operations/results.ts';
import { briefRow } from './brief.ts';
import type { Handler } from './tool.ts';

export const logChangeTool: Handler = async (store, input) =>
  logResult(await (await import('../operations/events/log-change.ts')).logChange(store, input));

export const blameTool: Handler = async (store, input) => blameResult(await blame(store, input), input.entity_path);

export const priorAttemptsTool: Handler = async (store, input) => {
  if (input.output_format !== 'report-v1') return priorAttempts(store, input);
  const { priorAttemptsReport } = await import('../operations/attempts/prior-attempts-report.ts');
  const { result: report, warnings } = await priorAttemptsReport(store, input);
  return { result: { result: { ...report, attempts: report.attempts.map(briefRow) } }, warnings };
};
