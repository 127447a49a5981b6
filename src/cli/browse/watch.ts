import { watch } from '../../operations/browsing/watch.ts';
import type { EventRow } from '../../recall/rows.ts';
import type { Command } from '../command.ts';
import { isTerminal, plain, print, printNote, printWarnings } from '../output.ts';
import { idCell, marksOf, pathCell, reasonOf, typeCell } from '../record/event-lines.ts';
import { color, oneLine } from '../style.ts';
import { SELECTION_OPTIONS, selectionOf } from './shared.ts';

export const command: Command = {
  options: {
    '-s, --since <when>': 'First print the events since this date, or span such as 1h',
    ...SELECTION_OPTIONS,
    '-i, --interval <seconds>': 'How often to look, from 0.1 to 60 (default: 1)',
  },
  examples: ['selvedge watch', 'selvedge watch --since 1h --entity users --json'],
  async run(call) {
    const interruption = new AbortController();
    const input = { ...selectionOf(call), interval: call.number('interval'), signal: interruption.signal };
    process.once('SIGINT', () => interruption.abort());
    let greets = !call.json && isTerminal(1);
    for await (const { result, warnings } of watch(call.store, input)) {
      if (greets) printNote(`Watching ${call.store.dir}. Ctrl-C ends it.`);
      greets = false;
      printWarnings(warnings);
      print(result.map((row) => (call.json ? plain(JSON.stringify(row)) : line(row))));
    }
    return 0;
  },
};

function line(row: EventRow): string {
  const cells = [
    oneLine(row.timestamp.slice(0, 19).replace('T', ' ')),
    idCell(row.id),
    typeCell(row.change_type),
    pathCell(row.entity_path),
    color.dim(oneLine(row.agent, 40)),
    ...marksOf(row),
    reasonOf(row.reasoning, 160),
  ];
  return cells.filter(Boolean).join('  ');
}
