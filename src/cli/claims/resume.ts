import { type Resumed, resume } from '../../claims/resume.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Command } from '../command.ts';
import { section, TASK_OPTIONS, taskInput, whole } from './shared.ts';

export const command: Command = {
  options: {
    '--text': 'Print text (the default)',
    '--all': 'Add what was superseded or withdrawn, and by what',
    ...TASK_OPTIONS,
  },
  examples: ['selvedge resume', 'selvedge resume --all --task fix-parser'],
  async run(call) {
    if (call.json && call.flag('text')) throw new SelvedgeError('bad_input', 'Give --text or --json, not both.');
    return call.show(await resume(call.store, { ...taskInput(call), all: call.flag('all') }), render);
  },
};

function render({ task, session, next, open, facts, decisions, past, other_tasks }: Resumed): string[] {
  const sections = [
    section('Next action', next),
    section('Open items', open),
    section('Facts', facts),
    section('Decisions', decisions),
    section('Superseded or withdrawn', past),
  ].filter((lines) => lines.length > 0);
  if (sections.length === 0)
    sections.push(['No active claims. Record some with: selvedge checkpoint create --next TEXT']);
  if (other_tasks) sections.push([`Other tasks, for --task: ${whole(other_tasks.join(', '))}`]);
  return [
    `Task ${whole(task)}${session ? ` (you are Session ${session})` : ''}`,
    ...sections.flatMap((lines) => ['', ...lines]),
  ];
}
