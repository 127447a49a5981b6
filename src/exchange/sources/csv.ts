// CSV, as Selvedge, Python Selvedge or a spreadsheet writes it.
import { CsvError, parse } from 'csv-parse/sync';
import { SelvedgeError } from '../../record/error.ts';
import { unguarded } from '../formats/cells.ts';
import type { ImportItem } from '../importing.ts';
import { dayOrderOf, toIsoDate } from './dates.ts';
import { type Source, withNewlines } from './files.ts';
import { fieldsFor, oldestFirst, RowReader } from './rows.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title or a note may stand above the header. */
const HEADER_WITHIN_LINES = 20;
const MAX_COLUMNS = 256;

export function readCsv(source: string, name: string): Source {
  const text = withNewlines(source);
  if (text.trim() === '') return { items: [] };
  const { delimiter, above, offset } = findHeader(text, name);
  const [header = [], ...rows] = parseRows(text.slice(offset), delimiter, name, above);
  if (header.length > MAX_COLUMNS) {
    throw new SelvedgeError('too_large', `${name} has over ${MAX_COLUMNS} columns. Delete those that hold no history.`);
  }
  const names = header.map((cell, at) =>
    cell.trim() && header.indexOf(cell) === at ? cell.trim() : `column_${at + 1}`,
  );
  const dateAt = fieldsFor(names).indexOf('timestamp');
  const order = dayOrderOf(rows.map((cells) => cells[dateAt] ?? ''));
  const toField = (cell: string, at: number): string => (at === dateAt ? toIsoDate(cell, order) : unguarded(cell));
  const reader = new RowReader('metadata');
  const items: ImportItem[] = [];
  let line = above + 2;
  for (const cells of rows) {
    const place = `${name}:${line}`;
    line += cells.reduce((count, cell) => count + (cell.match(/\n/g)?.length ?? 0), 1);
    if (cells.every((cell) => cell.trim() === '') || cells.every((cell, at) => cell === header[at])) continue;
    if (cells.slice(names.length).some((cell) => cell.trim() !== '')) {
      items.push({
        place,
        skipped: `This row has more cells than the header. Put quotes around text that holds ${JSON.stringify(delimiter)}.`,
        invalid: true,
      });
    } else
      items.push(
        reader.read(Object.fromEntries(names.map((column, at) => [column, toField(cells[at] ?? '', at)])), place),
      );
  }
  return { items: oldestFirst(items) };
}

/** The header is the first line that names both required columns, and its delimiter the one that shows them. */
function findHeader(text: string, name: string): { delimiter: string; above: number; offset: number } {
  let offset = 0;
  for (const [above, line] of text.split('\n', HEADER_WITHIN_LINES).entries()) {
    const delimiter = DELIMITERS.find((candidate) => {
      const fields = fieldsFor(line.split(candidate, MAX_COLUMNS));
      return fields.includes('entity_path') && fields.includes('change_type');
    });
    if (delimiter) return { delimiter, above, offset };
    offset += line.length + 1;
  }
  throw new SelvedgeError(
    'bad_input',
    `${name} has no header with the columns entity_path and change_type. Add one, or name another format with --format.`,
  );
}

function parseRows(text: string, delimiter: string, name: string, above: number): string[][] {
  try {
    return parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
    });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    const problem =
      cause.code === 'CSV_QUOTE_NOT_CLOSED'
        ? `the quote in row ${above + Number(cause.records) + 1} is never closed`
        : cause.message;
    throw new SelvedgeError('bad_input', `Cannot read ${name}: ${problem}. Mend it and import again.`, { cause });
  }
}
