import { counted } from '../../common/wording.ts';
import { type StaleRow, type StaleSummary, staleDecisions } from '../../operations/expiry/stale.ts';
import { listFailure } from '../../operations/results.ts';
import { FLAGS } from '../../recall/expiry/flag-names.ts';
import type { Command } from '../command.ts';
import { color, day, oneLine, proseTable } from '../style.ts';
import { idCell, marksOf, pathCell, reasonOf, spaced } from './event-lines.ts';
import { conditionLines, detail, REASON_WIDTH } from './story-lines.ts';

export const command: Command = {
  options: {
    '-e, --entity <path>': 'This entity and what lies under it',
    '-p, --project <name>': 'This project',
    '-a, --agent <name>': "This agent's decisions",
    '-n, --limit <n>': 'At most this many (default: 20)',
  },
  examples: ['selvedge stale', 'selvedge stale -e deps --json'],
  async run(call) {
    const answer = await staleDecisions(call.store, {
      entity_path: call.text('entity'),
      project: call.text('project'),
      agent: call.text('agent'),
      limit: call.number('limit'),
    });
    return call.show(answer, (rows) =>
      rows.length === 0
        ? ['No decision needs review.']
        : spaced([...rows.map(block), totals(answer.summary, rows.length)]),
    );
  },
  failure: listFailure,
};

function block(row: StaleRow): string[] {
  const flag = FLAGS[row.flag] + (row.days_overdue > 0 ? ` for ${counted(row.days_overdue, 'day')}` : '');
  return [
    [pathCell(row.entity_path), color.yellow(flag), idCell(row.id), ...marksOf(row)].join('  '),
    ...proseTable([
      detail(oneLine(row.change_type), `${day(row.timestamp)}  ${reasonOf(row.reasoning, REASON_WIDTH)}`),
    ]),
    ...conditionLines(row),
  ];
}

function totals(
  { total, overdue_verdicts, longest_overdue_days, median_overdue_days }: StaleSummary,
  shown: number,
): string[] {
  const lines = [`${counted(total, 'decision')} to review${shown < total ? `; ${shown} shown (raise -n)` : ''}.`];
  if (overdue_verdicts === 0) return lines;
  const median = overdue_verdicts > 1 ? ` (median ${median_overdue_days})` : '';
  const wait = longest_overdue_days > 0 ? `, for up to ${counted(longest_overdue_days, 'day')}${median}` : '';
  return [
    ...lines,
    `${counted(overdue_verdicts, 'verdict is past its condition', 'verdicts are past their condition')} and not superseded${wait}.`,
    color.dim('A verdict stands until you lift it: selvedge supersede PATH --supersedes ID -r "what changed"'),
  ];
}
