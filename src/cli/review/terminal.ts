// A review's sections, for a terminal.
import type { Review } from '../../review/review.ts';
import { spaced } from '../record/event-lines.ts';
import { color, proseTable } from '../style.ts';
import { andMore, type Item, outline, type Section } from './outline.ts';

const SHOWN_ITEMS = 20;
const GRAVE: Section['kind'][] = ['lost', 'defied'];

/** Long lists are cut unless `all` is set. Defied verdicts never are: their commands must be enough. */
export function terminalBlocks(review: Partial<Review>, all: boolean): string[][] {
  return outline(review, (line) => line).map(({ kind, title, count, items, advice }) => {
    const shown = items(all || kind === 'defied' ? count : SHOWN_ITEMS);
    const blocks = shown.map(itemLines);
    return [
      color.bold(GRAVE.includes(kind) ? color.red(title) : title),
      ...(kind === 'defied' ? spaced(blocks) : blocks.flat()),
      ...andMore(count - shown.length).map((text) => color.dim(`  ${text} (--all shows them)`)),
      ...(advice ? [color.dim(`  → ${advice}`)] : []),
    ];
  });
}

const itemLines = ({ head, details, commands = [] }: Item): string[] => [
  `  ${head}`,
  ...proseTable(details.map(([name, text]) => [color.dim(`    ${name}`), text])),
  ...commands.map((command) => `    ${color.cyan(command)}`),
];
