import { counted } from '../../common/wording.ts';
import { type ChangesetSummary, changeset, listChangesets } from '../../operations/events/lists.ts';
import { listFailure } from '../../operations/results.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';
import { color, day, oneLine, table } from '../style.ts';
import { eventTable, PATH_WIDTH } from './event-lines.ts';

export const command: Command = {
  args: '[id]',
  options: {
    '--list': 'List the changesets (the default with no id)',
    '-p, --project <name>': 'List only those of this project',
    '-s, --since <when>': 'List only those active since a date, or a span such as 7d',
  },
  examples: ['selvedge changeset --list --since 30d', 'selvedge changeset add-billing'],
  async run(call) {
    const [changeset_id] = call.args;
    if (!changeset_id || call.flag('list')) {
      const filter = { project: call.text('project'), since: call.text('since') };
      return call.show(await listChangesets(call.store, filter), listLines);
    }
    try {
      return call.show(await changeset(call.store, { changeset_id }), eventTable);
    } catch (error) {
      // An empty answer is no failure of the command.
      if (!(error instanceof SelvedgeError && error.code === 'not_found')) throw error;
      return call.show({ result: listFailure(error.message), warnings: [] }, () => [plain(error.message)]);
    }
  },
  failure: listFailure,
};

function listLines(summaries: ChangesetSummary[]): string[] {
  if (summaries.length === 0) return ['No changesets match. Start one with: selvedge log PATH TYPE -c NAME'];
  return table(
    summaries.map(({ changeset_id, event_count, first_event, last_event, project }) => [
      color.bold(oneLine(changeset_id, PATH_WIDTH)),
      counted(event_count, 'event'),
      [...new Set([day(first_event), day(last_event)])].join(' to '),
      oneLine(project),
    ]),
  );
}
