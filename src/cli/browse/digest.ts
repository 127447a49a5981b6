import { counted } from '../../common/wording.ts';
import { type Activity, type EntityActivity, recentActivity } from '../../operations/browsing/activity.ts';
import type { Command } from '../command.ts';
import { idCell, marksOf, pathCell, reasonOf, spaced, typeCell } from '../record/event-lines.ts';
import { color, day, proseTable } from '../style.ts';
import { SELECTION_OPTIONS, selectionOf, tallyText } from './shared.ts';

const STATES = {
  active: '',
  removed: color.dim('removed'),
  reverted: color.red('reverted'),
  rejected: color.red('rejected'),
  reopened: color.green('re-opened'),
};

export const command: Command = {
  options: {
    '-s, --since <when>': 'A date, or a span such as 24h or 30d (default: 7d)',
    ...SELECTION_OPTIONS,
    '-n, --limit <n>': 'At most this many entities (default: 20)',
  },
  examples: ['selvedge digest', 'selvedge digest --since 30d -e src/billing'],
  async run(call) {
    const answer = await recentActivity(call.store, { ...selectionOf(call), limit: call.number('limit') });
    return call.show(answer, (activity) =>
      activity.total_events === 0
        ? [`No events since ${day(activity.since)}. To look further back, give --since.`]
        : spaced([totals(activity), ...activity.entities.map(block), leftOut(activity)]),
    );
  },
};

function totals({ since, total_events, total_entities, change_types, agents }: Activity): string[] {
  const entities = counted(total_entities, 'entity', 'entities');
  return [
    color.bold(`${counted(total_events, 'event')} on ${entities} since ${day(since)}`),
    ...proseTable([
      [`  ${color.dim('what')}`, tallyText(change_types)],
      [`  ${color.dim('who')}`, tallyText(agents)],
    ]),
  ];
}

function block({ entity_path, state, total_events, change_types, highlights }: EntityActivity): string[] {
  const counts = total_events > highlights.length ? color.dim(tallyText(change_types)) : '';
  const rows = highlights.map((row) => [
    `  ${day(row.timestamp)}`,
    idCell(row.id),
    typeCell(row.change_type),
    [...marksOf(row), reasonOf(row.reasoning, 240)].join(' '),
  ]);
  return [[pathCell(entity_path), STATES[state], counts].filter(Boolean).join('  '), ...proseTable(rows)];
}

function leftOut({ total_entities, entities }: Activity): string[] {
  const rest = total_entities - entities.length;
  return rest > 0 ? [color.dim(`${counted(rest, 'more entity', 'more entities')}: raise -n.`)] : [];
}
