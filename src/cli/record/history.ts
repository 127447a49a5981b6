import { groupBy } from '../../common/collections.ts';
import { counted } from '../../common/wording.ts';
import { history } from '../../operations/events/lists.ts';
import { listFailure } from '../../operations/results.ts';
import type { EventRow } from '../../recall/rows.ts';
import type { Command } from '../command.ts';
import { color, day, oneLine, proseTable } from '../style.ts';
import { eventTable, limitNote, marksOf, PATH_WIDTH, reasonOf, spaced, typeCell } from './event-lines.ts';

export const command: Command = {
  options: {
    '-s, --since <when>': 'A date, or a span such as 15m, 24h, 7d, 5mo or 1y',
    '-e, --entity <path>': 'This entity and what lies under it',
    '-p, --project <name>': 'This project',
    '-c, --changeset <id>': 'This changeset',
    '-n, --limit <n>': 'At most this many events (default: 50)',
    '--summarize': 'Group the events by changeset or session',
  },
  examples: ['selvedge history --since 7d', 'selvedge history -e users --summarize'],
  async run(call) {
    const limit = call.number('limit') ?? 50;
    const answer = await history(call.store, {
      since: call.text('since'),
      entity_path: call.text('entity'),
      project: call.text('project'),
      changeset_id: call.text('changeset'),
      limit,
    });
    const render = call.flag('summarize') ? summary : eventTable;
    return call.show(answer, (rows) =>
      rows.length === 0 ? ['No events match.'] : [...render(rows), ...limitNote(rows.length, limit)],
    );
  },
  failure: listFailure,
};

/** A changelog: a paragraph for each changeset, else session, else day. */
function summary(rows: EventRow[]): string[] {
  const groups = groupBy(
    rows,
    (row) => row.changeset_id || (row.session_id ? `session ${row.session_id}` : day(row.timestamp)),
  );
  return spaced([...groups].map(([title, events]) => paragraph(title, events.reverse())));
}

function paragraph(title: string, events: EventRow[]): string[] {
  const days = events.map(({ timestamp }) => day(timestamp));
  const span = [...new Set([days[0], days.at(-1)])].join(' to ');
  const agents = [...new Set(events.map(({ agent }) => oneLine(agent)))];
  const facts = [span !== title && span, counted(events.length, 'event'), ...agents].filter(Boolean).join(', ');
  const steps = groupBy(events, (event) => `${event.change_type} ${event.reasoning}`);
  const cells = [...steps.values()].map((same) => {
    const { change_type, reasoning } = same[0];
    const paths = oneLine(same.map(({ entity_path }) => entity_path).join(', '), PATH_WIDTH);
    const text = [paths, reasonOf(reasoning, 240)].filter(Boolean).join(': ');
    return [`  ${typeCell(change_type)}`, [...new Set(same.flatMap(marksOf)), text].join(' ')];
  });
  return [`${color.bold(oneLine(title))}  ${color.dim(facts)}`, ...proseTable(cells)];
}
