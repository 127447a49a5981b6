import { type AttemptRow, type PriorAttemptsInput, priorAttempts } from '../../operations/attempts/prior-attempts.ts';
import type { Answer } from '../../operations/reading.ts';
import { listFailure } from '../../operations/results.ts';
import { SelvedgeError } from '../../record/error.ts';
import { DAY, MINUTE, readSpan } from '../../record/time.ts';
import type { Call, Command } from '../command.ts';
import { plain, toJson } from '../output.ts';
import { limitNote, spaced } from './event-lines.ts';
import { type Story, storyLines, toStories } from './story-lines.ts';

type Input = PriorAttemptsInput & { limit: number };

const MAX_ROWS = 1000;

export const command: Command = {
  args: '[path]',
  options: {
    '-d, --description <words>': 'The idea, in words, when there is no path',
    '-f, --fuzzy <words>': 'Add the attempts that these words describe',
    '--all': 'Include changes that are in use, or were removed long after',
    '--window <span>': 'A removal this soon counts as a revert: minutes, or a span up to 7d (default: 7d)',
    '-n, --limit <n>': 'At most this many (default: 20)',
    '--json-report': "Print JSON with the state of the log's chain",
  },
  examples: [
    'selvedge prior-attempts users.card_pan',
    'selvedge prior-attempts -d "keep card numbers in our own table"',
    'selvedge prior-attempts src/cache --all',
  ],
  async run(call) {
    const input = inputOf(call);
    if (call.flag('json-report')) {
      const { priorAttemptsReport } = await import('../../operations/attempts/prior-attempts-report.ts');
      return call.show(await priorAttemptsReport(call.store, input), (report) => [toJson(report)]);
    }
    const { answer, stories } = await findStories(call, input);
    return call.show(answer, () =>
      stories.length === 0
        ? [nothingFound(call)]
        : spaced([storyLines(stories), limitNote(stories.length, input.limit)]),
    );
  },
  failure: listFailure,
};

/** For people the limit counts stories, so that a change to many files does not crowd out the others. */
async function findStories(call: Call, input: Input): Promise<{ answer: Answer<AttemptRow[]>; stories: Story[] }> {
  // One story more than is shown proves that the last one has all its rows.
  const spare = call.json || input.limit < 1 || input.limit >= MAX_ROWS ? 0 : 1;
  for (let limit = input.limit + spare; ; limit = Math.min(4 * limit, MAX_ROWS)) {
    const answer = await priorAttempts(call.store, { ...input, limit });
    const stories = toStories(answer.result);
    const isWhole = stories.length > input.limit || answer.result.length < limit || limit === MAX_ROWS;
    if (isWhole || call.json || !answer.result.some((row) => row.changeset_id))
      return { answer, stories: stories.slice(0, input.limit) };
  }
}

function inputOf(call: Call): Input {
  const query = { entity_path: call.args[0], description: call.text('description'), fuzzy: call.text('fuzzy') };
  if (!Object.values(query).some((text) => text?.trim())) call.refuse('Give a path, or words with -d.');
  return {
    ...query,
    min_confidence: call.flag('all') ? 'proximity_low' : undefined,
    window_minutes: windowMinutes(call.text('window') ?? '7d'),
    limit: call.number('limit') ?? 20,
  };
}

function windowMinutes(typed: string): number {
  const span = readSpan(/^\d+$/.test(typed.trim()) ? `${typed.trim()}m` : typed) ?? 0;
  if (span > 0 && span <= 7 * DAY) return span / MINUTE;
  throw new SelvedgeError(
    'bad_input',
    `Cannot use --window ${typed}. Give 1 to 10080 minutes, or a span such as 12h or 7d.`,
  );
}

function nothingFound(call: Call): string {
  const [path] = call.args;
  if (!path) return "No recorded attempt matches those words. Try the thing's own name, or its path.";
  if (/\s/.test(path.trim()))
    return plain(`Nothing is recorded on the path "${path}". To ask in words, put -d before them.`);
  return plain(`Nothing on ${path} is recorded as ${call.flag('all') ? 'tried' : 'rejected or reverted'}.`);
}
