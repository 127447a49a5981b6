import { type PriorAttemptsInput, priorAttempts } from '../../operations/prior-attempts.ts';
import { listFailure } from '../../operations/results.ts';
import { SelvedgeError } from '../../record/error.ts';
import { DAY, MINUTE, readSpan } from '../../record/time.ts';
import type { Call, Command } from '../command.ts';
import { plain, toJson } from '../output.ts';
import { limitNote, spaced } from './event-lines.ts';
import { storyLines } from './story-lines.ts';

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
      const { priorAttemptsReport } = await import('../../operations/prior-attempts-report.ts');
      return call.show(await priorAttemptsReport(call.store, input), (report) => [toJson(report)]);
    }
    return call.show(await priorAttempts(call.store, input), (rows) =>
      rows.length === 0 ? [nothingFound(call)] : spaced([storyLines(rows), limitNote(rows.length, input.limit)]),
    );
  },
  failure: listFailure,
};

function inputOf(call: Call): PriorAttemptsInput & { limit: number } {
  const query = { entity_path: call.args[0], description: call.text('description'), fuzzy: call.text('fuzzy') };
  if (!Object.values(query).some((text) => text?.trim())) {
    throw new SelvedgeError('bad_input', 'Give a path, or words with -d. See: selvedge prior-attempts --help');
  }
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
  if (!path) return 'No recorded attempt matches those words.';
  if (/\s/.test(path.trim()))
    return plain(`Nothing is recorded on the path "${path}". To ask in words, put -d before them.`);
  return plain(`Nothing on ${path} is recorded as ${call.flag('all') ? 'tried' : 'rejected or reverted'}.`);
}
