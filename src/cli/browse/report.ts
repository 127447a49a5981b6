import { counted } from '../../common/wording.ts';
import { SelvedgeError } from '../../record/error.ts';
import { report, writeReport } from '../../review/report/report.ts';
import type { Command } from '../command.ts';
import { plain, printNote, writeAll } from '../output.ts';

export const command: Command = {
  options: { '-o, --output <file>': 'The page to write, or - for standard output' },
  examples: ['selvedge report -o decisions.html'],
  async run(call) {
    const file = call.text('output');
    if (!file) throw new SelvedgeError('bad_input', 'Name the page to write: selvedge report -o decisions.html');
    if (file === '-' && call.json) throw new SelvedgeError('bad_input', 'With --json, give -o a file name.');
    const { result, warnings } = await report(call.store);
    if (file === '-') {
      call.show({ result, warnings }, () => []);
      for (const part of result.parts) writeAll(1, part);
      return 0;
    }
    const { parts, ...counts } = result;
    const written = { file: writeReport(call.store, result, file), ...counts };
    if (!result.intact && !call.json) printNote('The page shows that the chain is broken. Run: selvedge verify');
    return call.show({ result: written, warnings }, ({ events, entities }) => [
      plain(`Wrote ${counted(events, 'event')} on ${counted(entities, 'entity', 'entities')} to ${file}`),
    ]);
  },
};
