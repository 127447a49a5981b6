import { storePath } from '../../git/store-at.ts';
import { SelvedgeError } from '../../record/error.ts';
import { type Audit, audit } from '../../review/audit.ts';
import { LOG_NAME } from '../../store/locate.ts';
import type { Command } from '../command.ts';
import { spaced } from '../record/event-lines.ts';
import { annotations } from './annotations.ts';
import { BASE_OPTION } from './outline.ts';
import { terminalBlocks } from './terminal.ts';

export const command: Command = {
  options: {
    ...BASE_OPTION,
    '--fail-on <kinds>': 'Which findings exit 1: lost (the default), defied, unlogged, all or none',
    '--format <format>': 'text, or github for annotations',
    '--all': 'Do not cut long lists',
  },
  examples: ['selvedge audit', 'selvedge audit --base origin/main --fail-on lost,defied --format github'],
  async run(call) {
    const format = call.text('format')?.toLowerCase() ?? 'text';
    if (format !== 'text' && format !== 'github')
      throw new SelvedgeError('bad_input', `There is no format ${JSON.stringify(format)}. Use text or github.`);
    const fail_on = call.flag('fail-on') ? call.texts('fail-on') : undefined;
    const answer = await audit(call.store, { base: call.text('base'), fail_on });
    call.show(answer, (result) =>
      format === 'github'
        ? [...annotations(result, storePath(call.store, LOG_NAME)), outcome(result)]
        : spaced([...terminalBlocks(result, call.flag('all')), [outcome(result)]]),
    );
    return answer.result.exit_code;
  },
};

function outcome({ lost, defied, unlogged, failed, fail_on }: Audit): string {
  const counts = `${lost.length} lost, ${defied.length} defied, ${unlogged.length} unlogged`;
  if (failed.length > 0) return `The audit fails on ${failed.join(', ')}: ${counts}.`;
  return `The audit passes: ${counts}. It fails on ${fail_on.join(', ') || 'nothing'}.`;
}
