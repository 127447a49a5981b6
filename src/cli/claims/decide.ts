import { decide } from '../../claims/checkpoint.ts';
import type { Command } from '../command.ts';
import { section, TASK_OPTIONS, taskInput } from './shared.ts';

export const command: Command = {
  args: '<text>',
  options: {
    '-r, --rationale <why>': 'Why (required)',
    '--supersedes <claim>': 'A claim that it replaces: a number from resume, or an id',
    '--evidence <run>': 'A run that supports it',
    '--agent <name>': 'Who decided',
    ...TASK_OPTIONS,
  },
  examples: ['selvedge decide "Parse in one pass" --rationale "Inputs do not fit in memory"'],
  async run(call) {
    const answer = await decide(call.store, {
      text: call.args[0] ?? '',
      rationale: call.text('rationale') ?? '',
      supersedes: call.texts('supersedes'),
      evidence: call.texts('evidence'),
      agent: call.text('agent'),
      ...taskInput(call),
    });
    return call.show(answer, ({ claims }) => section('Decided', claims));
  },
};
