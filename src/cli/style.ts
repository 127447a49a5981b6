// Shaping text for people. Recorded text passes through `plain` or `oneLine` before it is coloured.
import picocolors from 'picocolors';
import { isTerminal, plain } from './output.ts';

export const color = picocolors.createColors(!process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(1));

/** Recorded text on one line, cut to at most `width` characters. */
export function oneLine(text: string, width = 100): string {
  const characters = [
    ...plain(
      text
        .slice(0, 8 * width)
        .replace(/\s+/g, ' ')
        .trim(),
    ),
  ];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('');
}

export const day = (timestamp: string): string => oneLine(timestamp.slice(0, 10)) || 'undated';

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes take no room
const widthOf = (cell: string): number => [...cell.replace(/\x1b\[\d+m/g, '')].length;

/** Rows of cells as aligned lines. The last cell of a row is not padded. */
export function table(rows: readonly string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.slice(0, -1).forEach((cell, at) => {
      widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
    });
  const pad = (cell: string, at: number): string => cell + ' '.repeat(Math.max(0, (widths[at] ?? 0) - widthOf(cell)));
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
