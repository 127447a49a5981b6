// What the commands for claims have in common: the options that name a task, and how a claim is shown.
import type { ResumedClaim } from '../../claims/resume.ts';
import type { Call } from '../command.ts';
import { plain } from '../output.ts';
import { color } from '../style.ts';

export const TASK_OPTIONS = {
  '--task <name>': "The task (default: the branch, else the worktree's name)",
  '--session <id>': "The session (default: SELVEDGE_SESSION, else the agent's or the terminal's)",
  '--workspace <folder>': 'Another worktree of this clone to act on',
};

export const taskInput = (call: Call) => ({
  task: call.text('task'),
  session: call.text('session'),
  workspace: call.text('workspace'),
});

/** All of a statement, on one line, so that its text cannot pass for another claim or a verdict. */
export const whole = (text: string): string => plain(text.replace(/\s{2,}|[^\S ]/g, ' '));

const PAINT = { verified: color.green, stale: color.yellow, failed: color.red, unverified: color.dim };

const numbered = (numbers: number[]): string => numbers.map((number) => `#${number}`).join(', ');

function claimLines(claim: ResumedClaim): string[] {
  const { number, text, rationale, paths, verdict, reasons, conflicts_with, superseded_by, withdrawn } = claim;
  const details = [
    rationale && `because: ${whole(rationale)}`,
    paths && `paths: ${whole(paths.join(', '))}`,
    `from Session ${claim.session}, ${PAINT[verdict](verdict)}: ${whole(reasons.join('; '))}`,
    conflicts_with &&
      `${color.red('in conflict')} with ${numbered(conflicts_with)}: supersede them together, or withdraw all but one`,
    superseded_by && `superseded by ${numbered(superseded_by)}`,
    withdrawn && `withdrawn by Session ${withdrawn.session}${withdrawn.reason ? `: ${whole(withdrawn.reason)}` : ''}`,
  ];
  return [`  ${color.bold(`#${number}`)} ${whole(text)}`, ...details.flatMap((line) => (line ? `      ${line}` : []))];
}

export const section = (title: string, claims: ResumedClaim[] = []): string[] =>
  claims.length === 0 ? [] : [color.bold(title), ...claims.flatMap(claimLines)];
