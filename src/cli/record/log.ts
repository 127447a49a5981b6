import { type LogChangeInput, logChange } from '../../operations/events/log-change.ts';
import { logFailure, logResult } from '../../operations/results.ts';
import { shortId } from '../../record/record.ts';
import type { Call, Command } from '../command.ts';
import { plain, stagingHint } from '../output.ts';

/** The options that `log` and `supersede` share. */
export const EVENT_OPTIONS = {
  '-r, --reasoning <text>': 'Why',
  '-d, --diff <text>': 'What changed',
  '-c, --changeset <id>': 'Groups the events of one task',
  '--agent <name>': 'Who made the change',
  '--session <id>': 'The session (default: SELVEDGE_SESSION)',
  '--commit <sha>': 'The commit (default: found in git when it is read)',
  '--project <name>': 'The project',
  '--revisit-after <when>': 'A date, or a span such as 90d',
  '--expires-when <condition>': 'date:ISO, entity:PATH:changes, library:NAME>=VERSION or manual:LABEL',
  '--constraint <text>': 'The principle behind it',
  '--stale-when <text>': 'In words, what would call it into question',
  '--supersedes <id>': 'The verdict to re-open, the attempt that it closed, or a revert commit for all its files',
};

export function eventInput(call: Call, changeType: string): LogChangeInput {
  return {
    entity_path: call.args[0] ?? '',
    change_type: changeType,
    reasoning: call.text('reasoning'),
    diff: call.text('diff'),
    entity_type: call.text('entity-type'),
    changeset_id: call.text('changeset'),
    agent: call.text('agent'),
    session_id: call.text('session') ?? call.store.env.SELVEDGE_SESSION,
    git_commit: call.text('commit'),
    project: call.text('project'),
    revisit_after: call.text('revisit-after'),
    expires_when: call.text('expires-when'),
    constraint: call.text('constraint'),
    stale_when: call.text('stale-when'),
    supersedes: call.text('supersedes'),
    rename_from: call.text('rename-from'),
  };
}

export const command: Command = {
  args: '<path> <type>',
  options: {
    ...EVENT_OPTIONS,
    '--entity-type <type>': 'column, table, file, function, dependency, …',
    '--rename-from <path>': 'With the type rename: the old path',
  },
  examples: [
    'selvedge log users.email add -r "Receipts need an address to go to"',
    'selvedge log deps/redis reject -r "One more service to run; chose an LRU instead" --expires-when date:2030-01-01',
    'selvedge log src/session.ts rename --rename-from src/auth.ts -r "It only holds sessions now"',
  ],
  async run(call) {
    const answer = await logChange(call.store, eventInput(call, call.args[1] ?? ''));
    const { id, change_type, entity_path, closes = [], supersedes, metadata } = answer.result.event;
    const what = metadata.renamed_from ? `rename of ${metadata.renamed_from} to` : `${change_type} on`;
    const links = [
      ...closes.map((closed) => `closing ${shortId(closed)}`),
      supersedes && `lifting ${shortId(supersedes)}`,
    ];
    return call.show(logResult(answer), ({ file }) => [
      plain([`Logged ${what} ${entity_path} as ${shortId(id)}`, ...links.filter(Boolean)].join(', ')),
      ...stagingHint(call, file),
    ]);
  },
  failure: logFailure,
};
