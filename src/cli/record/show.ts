import { type Shown, type ShownRecord, show } from '../../operations/events/show.ts';
import type { EventRow } from '../../recall/rows.ts';
import { isEvent } from '../../record/record.ts';
import type { Command } from '../command.ts';
import { color, day, oneLine, proseTable } from '../style.ts';
import { eventBlock, eventTable, fieldRow, idCell, marksOf, spaced } from './event-lines.ts';

export const command: Command = {
  args: '<id>',
  examples: ['selvedge show 3f2a9c1e', 'selvedge show 3f2a --json', `selvedge show '#3'`],
  async run(call) {
    const [typed = ''] = call.args;
    const claim = typed.startsWith('#') && (await import('../../claims/numbers.ts')).claimNumbered(call.store, typed);
    return call.show(await show(call.store, { id: claim || typed }), lines);
  },
};

function lines({ related, twins, ...record }: Shown): string[] {
  const story = related.length > 0 ? [color.bold('In the same story'), ...eventTable(related)] : [];
  return spaced([...[record, ...twins].map(block), story]);
}

function block(record: ShownRecord): string[] {
  const { id, kind, timestamp, seq, hash, prev: _prev, v, labels, origin, ...fields } = record;
  const bookkeeping = Object.entries({ time: timestamp, id, seq, hash }).filter(([, value]) => value);
  if (isEvent(record)) {
    const row = record as unknown as EventRow;
    const { renamed_from: _shownAlready, ...metadata } = row.metadata;
    return eventBlock(row, Infinity, [['entity type', row.entity_type], ...Object.entries(metadata), ...bookkeeping]);
  }
  const heading = [day(timestamp ?? ''), idCell(id), oneLine(kind ?? `format ${v}`), ...marksOf({ labels, origin })];
  const rows = [...Object.entries(fields), ...bookkeeping].flatMap(([name, value]) =>
    value === '' ? [] : [fieldRow(name, value)],
  );
  return [heading.join('  '), ...proseTable(rows)];
}
