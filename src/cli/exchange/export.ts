import { counted } from '../../common/wording.ts';
import { type Exported, exportHistory } from '../../exchange/exporting.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Call, Command } from '../command.ts';
import { isTerminal, plain, printNote, writeAll } from '../output.ts';

const STDOUT = 1;
const FORMAT_OF_NAME = [
  [/\.csv$/i, 'csv'],
  [/\.md$/i, 'markdown'],
  [/\.(jsonl|ndjson)$/i, 'jsonl'],
] as const;

export const command: Command = {
  options: {
    '--format <name>': "json, jsonl, csv, markdown or agent-trace (default: by the output's name, else json)",
    '-o, --output <file>': 'Write to this file (default: standard output)',
    '-s, --since <when>': 'A date, or a span such as 30d',
    '-e, --entity <path>': 'This entity and what lies under it',
    '-p, --project <name>': 'This project',
    '-n, --limit <n>': 'The newest so many (default: 0, all)',
    '--ndjson': 'With json or agent-trace: one record a line',
    '--collapse-by-session': 'With agent-trace: one record for each session',
    '--check': 'With markdown and -o: write nothing, and exit 1 if the file is out of date',
  },
  examples: [
    'selvedge export -o history.json',
    'selvedge export --format csv --since 30d',
    'selvedge export --format markdown -o DECISIONS.md --check',
  ],
  async run(call) {
    const file = call.text('output') === '-' ? undefined : call.text('output');
    const format = call.text('format') ?? FORMAT_OF_NAME.find(([name]) => name.test(file ?? ''))?.[1];
    if (call.flag('check') && !(file && format?.toLowerCase() === 'markdown')) {
      throw new SelvedgeError('bad_input', '--check compares a Markdown file. Give --format markdown and -o FILE.');
    }
    const { result, warnings } = await exportHistory(call.store, {
      format,
      since: call.text('since'),
      entity_path: call.text('entity'),
      project: call.text('project'),
      limit: call.number('limit'),
      ndjson: call.flag('ndjson'),
      collapse_by_session: call.flag('collapse-by-session'),
    });
    if (!file) return toOutput(call, result, warnings);
    const { exportDrift, writeExport } = await import('../../exchange/export-file.ts');
    const about = { format: result.format, count: result.count };
    if (!call.flag('check')) {
      const written = { ...about, file: writeExport(call.store, result, file) };
      return call.show({ result: written, warnings }, () => [
        plain(`Exported ${counted(result.count, 'record')} to ${file}`),
      ]);
    }
    const diff = exportDrift(call.store, result, file);
    call.show({ result: { ...about, file, current: diff.length === 0, diff }, warnings }, () => diff.map(plain));
    if (diff.length > 0) printNote(`${file} is out of date. Run the same command without --check.`);
    return diff.length > 0 ? 1 : 0;
  },
};

function toOutput(call: Call, { format, count, parts }: Exported, warnings: string[]): undefined {
  const text = call.json ? parts.join('') : '';
  call.show({ result: text && format === 'json' ? JSON.parse(text) : { format, count, text }, warnings }, () => []);
  if (call.json) return undefined;
  // A pipe gets the text as it is.
  const escaped = isTerminal(STDOUT) ? parts.map(plain) : parts;
  for (const part of escaped) writeAll(STDOUT, part);
  return undefined;
}
