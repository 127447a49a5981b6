import { dirname, join, relative } from 'node:path';
import { counted, someOf } from '../../common/wording.ts';
import { type Status, status } from '../../operations/status.ts';
import { shortId } from '../../record/record.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';
import { color, oneLine, proseTable } from '../style.ts';
import { eventTable, PATH_WIDTH, spaced } from './event-lines.ts';

const MAX_NAMED = 5;

export const command: Command = {
  examples: ['selvedge status', 'selvedge status --json'],
  async run(call) {
    return call.show(await status(call.store), (result) =>
      spaced([
        [color.bold(plain(result.db_path)), ...proseTable(facts(result, call.store.cwd))],
        result.diagnosis ? [result.diagnosis] : [color.bold('Latest'), ...eventTable(result.recent)],
      ]),
    );
  },
};

function facts(result: Status, cwd: string): string[][] {
  const { total_events, missing_git_commit, standing_verdicts, standing_entities, needs_review, contested } = result;
  const calm = {
    events: `${total_events}${missing_git_commit > 0 ? `, ${missing_git_commit} in no commit yet` : ''}`,
    standing: `${counted(standing_verdicts, 'verdict')} on ${counted(standing_entities, 'entity', 'entities')}`,
  };
  const leftOut = result.left_out.map(({ file, ids }) => {
    const path = relative(cwd, join(dirname(result.db_path), file));
    return `A commit missed ${some(ids.map(shortId))}. Stage ${oneLine(path, PATH_WIDTH)}`;
  });
  const urgent = {
    'to review': needs_review.total > 0 && `${counted(needs_review.total, 'decision')}. See: selvedge stale`,
    contested: some(contested.map(({ entity_path }) => entity_path)),
    'left out': leftOut.join('\n'),
    'hook failed': oneLine(result.last_hook_failure, 300),
  };
  return [
    ...Object.entries(calm).map(([name, text]) => [`  ${color.dim(name)}`, text]),
    ...Object.entries(urgent).flatMap(([name, text]) => (text ? [[`  ${color.yellow(name)}`, text]] : [])),
  ];
}

const some = (names: string[]): string => someOf(names, MAX_NAMED, (name) => oneLine(name, PATH_WIDTH));
