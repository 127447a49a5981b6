// JSON and JSON Lines: an export of Selvedge or of Python Selvedge, another project's log, or Agent Trace records.
import { isObject, parseJson } from '../../common/json.ts';
import { SelvedgeError } from '../../record/error.ts';
import { isIntact } from '../../record/hash.ts';
import { hasKnownShape } from '../../record/line.ts';
import { isChained, type LogRecord } from '../../record/record.ts';
import { recordsInMemory } from '../../record/served.ts';
import { everyRecord, isBookkeeping } from '../contents.ts';
import type { ImportItem } from '../importing.ts';
import { Tally } from '../tally.ts';
import { isTraceRecord, traceRows } from './agent-trace.ts';
import type { Source } from './files.ts';
import { oldestFirst, RowReader } from './rows.ts';

type Placed = [value: unknown, place: string];

export function readJson(text: string, name: string): Source {
  const values = valuesIn(text, name);
  const tally = new Tally();
  const isLog = values.some(([value]) => isObject(value) && typeof value.v === 'number' && value.hash !== undefined);
  const reader = new RowReader('fields');
  const items: ImportItem[] = [];
  for (const [value, place] of isLog ? asServed(values, tally) : values) {
    if (value === undefined) items.push({ place, skipped: 'This line is not JSON. Mend or delete it.', invalid: true });
    else if (isObject(value) && isBookkeeping(value)) items.push({ place, skipped: "part of the other log's chain" });
    else if (!isTraceRecord(value)) items.push(reader.read(value, place));
    else {
      const rows = traceRows(value);
      if (rows.length === 0) items.push({ place, skipped: 'a trace record that names no file' });
      for (const row of rows) items.push(reader.read(row, place));
    }
  }
  const isOwnExport = !isLog && items.some((item) => 'linked' in item && item.linked);
  return { items: oldestFirst(items, isOwnExport), warnings: tally.warnings() };
}

/** A line that is not JSON gives undefined. */
function valuesIn(text: string, name: string): Placed[] {
  let whole: unknown;
  try {
    whole = JSON.parse(text);
  } catch (cause) {
    const lines = text
      .split(/\r\n?|\n/)
      .flatMap((line, at): Placed[] => (line.trim() ? [[parseJson(line.trim()), `${name}:${at + 1}`]] : []));
    // One row of a broken array can be JSON too.
    if (lines.length === 0 || (!text.trimStart().startsWith('[') && lines.some(([value]) => isObject(value))))
      return lines;
    const { message } = cause as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const line = position ? `:${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new SelvedgeError(
      'bad_input',
      `${name}${line} is not valid JSON (${message}). Mend it, or export it again.`,
      { cause },
    );
  }
  const list = isObject(whole) && !whole.change_type ? (whole.records ?? whole.events ?? whole.result) : whole;
  return Array.isArray(list) ? list.map((value, at) => [value, `${name} item ${at + 1}`]) : [[whole, name]];
}

/** A log's records as its readers see them: amended, and without what its tombstones name. */
function asServed(values: Placed[], tally: Tally): Placed[] {
  const lines = new Map<unknown, string>();
  const others: Placed[] = [];
  for (const [value, place] of values) {
    const record = value as LogRecord;
    const isRecord = isObject(value) && typeof value.id === 'string' && hasKnownShape(record);
    if (isRecord) lines.set(record, place);
    if (!isRecord || isBookkeeping(record)) others.push([value, place]);
    if (isRecord && isChained(record) && !isIntact(record)) {
      tally.warn('This line does not match its hash: it changed after it was written.', place);
    }
  }
  const served = everyRecord(recordsInMemory([...lines.keys()] as LogRecord[])).reverse();
  return [...others, ...served.map(({ record, stored }): Placed => [record, lines.get(stored) as string])];
}
