import { type Checkpointed, type CheckpointInput, checkpoint } from '../../claims/checkpoint.ts';
import { shortId } from '../../record/record.ts';
import type { Call, Command } from '../command.ts';
import { printNote } from '../output.ts';
import { oneLine } from '../style.ts';
import { section, TASK_OPTIONS, taskInput, whole } from './shared.ts';

export const command: Command = {
  args: '<create>',
  options: {
    '--fact <text>': 'Something that is true. The next three options go after it',
    '--evidence <run>': 'A run that shows it, such as r1',
    '--supersedes <claim>': 'A claim that it replaces or completes: a number from resume, or an id',
    '--paths <glob>': 'It depends only on these files',
    '--open <text>': 'Something still to do or find out',
    '--next <text>': 'The next action',
    '--reaffirm <claim>': 'Keep a fact as it is, on the --evidence after it',
    '--reaffirm-all': 'Reaffirm each fact that is not verified and whose commands have passed again',
    '--withdraw <claim>': 'Take a claim back',
    '--withdraw-session <k>': 'Take back every active claim of a session',
    '--withdraw-reason <text>': 'Why, for the withdrawals before it',
    '--agent <name>': 'Who says so',
    ...TASK_OPTIONS,
  },
  examples: [
    'selvedge checkpoint create --fact "Empty input parses" --evidence r1 --paths "src/**" --next "Handle cut headers"',
    'selvedge checkpoint create --reaffirm-all',
    'selvedge checkpoint create --withdraw 3 --withdraw-reason "The test never ran that case"',
  ],
  async run(call) {
    if (call.args[0] !== 'create') call.refuse('The only action is create. To list claims, run: selvedge resume.');
    const answer = await checkpoint(call.store, {
      ...toInput(call),
      agent: call.text('agent'),
      ...taskInput(call),
    });
    for (const { number, text, verdict } of answer.result.reaffirmed)
      printNote(`reaffirmed #${number} (${verdict}): ${oneLine(text)}`);
    for (const { number, text, reason } of answer.result.skipped)
      printNote(`skipped #${number} (${oneLine(text, 60)}): ${whole(reason)}`);
    return call.show(answer, render);
  },
};

function render({ id, task, claims, withdrawn }: Checkpointed): string[] {
  if (!id) return ['Nothing is new, so nothing was written.'];
  return [
    `Wrote checkpoint ${shortId(id)} for task ${whole(task)}`,
    ...section('Recorded', claims),
    ...section('Withdrawn', withdrawn),
  ];
}

type Lists = Required<Pick<CheckpointInput, 'claims' | 'reaffirm' | 'withdraw'>>;
type Detail = 'evidence' | 'supersedes' | 'paths';

/** Reads the options in order: each detail belongs to the statement before it. */
function toInput({ given, refuse }: Call): CheckpointInput {
  const input: Lists & CheckpointInput = { claims: [], reaffirm: [], withdraw: [] };
  /** The lists that the latest statement takes. */
  let details: Partial<Record<Detail, string[]>> = {};
  let reason: string | undefined;
  for (const { name, value = '' } of given) {
    if (name === 'fact' || name === 'open') {
      details = name === 'fact' ? { evidence: [], supersedes: [], paths: [] } : { supersedes: [] };
      input.claims.push({ type: name, text: value, ...details });
    } else if (name === 'reaffirm' || name === 'reaffirm-all') {
      details = { evidence: [] };
      input.reaffirm.push({ claim: name === 'reaffirm' ? value : 'all', ...details });
    } else if (name === 'evidence' || name === 'supersedes' || name === 'paths') {
      const owner = name === 'evidence' ? '--fact, --reaffirm or --reaffirm-all' : '--fact';
      (details[name] ?? refuse(`--${name} goes right after the ${owner} that it belongs to.`)).push(value);
    } else if (name === 'withdraw' || name === 'withdraw-session') {
      details = {};
      input.withdraw.push(name === 'withdraw' ? { claim: value } : { session: value });
    } else if (name === 'withdraw-reason') {
      if (input.withdraw.length === 0) reason = value;
      for (const withdrawal of input.withdraw) withdrawal.reason ??= value;
    } else if (name === 'next') {
      details = {};
      input.next = value;
    }
  }
  if (reason !== undefined && (input.withdraw.length === 0 || input.withdraw.some((withdrawal) => withdrawal.reason))) {
    refuse('--withdraw-reason goes after the --withdraw that it belongs to.');
  }
  for (const withdrawal of input.withdraw) withdrawal.reason ??= reason;
  return input;
}
