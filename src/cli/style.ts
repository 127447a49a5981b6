// Shaping text for people. Recorded text passes through `plain` or `oneLine` before it is coloured.
import { styleText } from 'node:util';
import { singleQuoted } from '../common/wording.ts';
import { isTerminal, plain } from './output.ts';
import { startThatFits, widthOf, wrap } from './width.ts';

const onTerminal = isTerminal(1);
const isColored = onTerminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

const STYLES = [
  'bold',
  'dim',
  'italic',
  'underline',
  'red',
  'green',
  'yellow',
  'blue',
  'magenta',
  'cyan',
  'gray',
] as const;

export const color = Object.fromEntries(
  STYLES.map((style) => [
    style,
    (text: string) => (isColored && text ? styleText(style, text, { validateStream: false }) : text),
  ]),
) as Record<(typeof STYLES)[number], (text: string) => string>;

/** The terminal's width. A pipe has no limit. */
export const screenWidth = (): number => (onTerminal && process.stdout.columns) || Number.POSITIVE_INFINITY;

/** Recorded text on one line, cut to at most `width` columns. */
export function oneLine(text: string, width = 100): string {
  const head = text.trim().slice(0, 8 * width);
  const line = plain(head.replace(/\s+/g, ' '));
  const fits = head.length === text.trim().length && startThatFits(line, width) === line;
  return fits ? line : `${startThatFits(line, width - 1)}…`;
}

export const day = (timestamp: string): string => oneLine(timestamp.slice(0, 10)) || 'undated';

/** Rows of cells as aligned lines. The last cell of a row is not padded. */
export function table(rows: readonly string[][]): string[] {
  return leads(rows).map((lead, at) => `${lead}${rows[at]?.at(-1) ?? ''}`.trimEnd());
}

const MIN_TEXT_WIDTH = 36;

/**
 * A table whose last cells are uncoloured prose. On a terminal that is wrapped in its column, or cut if `cut` is set.
 * Where the other cells leave it too little room, it goes under them.
 */
export function proseTable(rows: readonly string[][], { cut = false } = {}): string[] {
  const screen = screenWidth();
  return leads(rows).flatMap((lead, at) => {
    const prose = rows[at]?.at(-1) ?? '';
    const taken = widthOf(lead);
    const indent = screen - taken < MIN_TEXT_WIDTH && taken + widthOf(prose) > screen ? Math.min(4, taken) : taken;
    const room = Math.max(screen - indent, 10);
    const lines = prose.split('\n').flatMap((line) => (cut ? oneLine(line, room) : wrap(line, room)));
    if (indent < taken && prose) lines.unshift('');
    return lines.map((line, number) => `${number === 0 ? lead : ' '.repeat(indent)}${line}`.trimEnd());
  });
}

/** All but the last cell of each row, padded to their columns. A column that is empty throughout takes no room. */
function leads(rows: readonly string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [at, cell] of row.slice(0, -1).entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, at: number): string =>
    widths[at] || at === 0 ? cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell) + 2) : '';
  return rows.map((row) => row.slice(0, -1).map(pad).join(''));
}

/** One argument of a command that is shown to be typed. */
export function shellWord(text: string): string {
  if (/^[\w./:@=+-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? singleQuoted(text) : `"${text}"`;
}
