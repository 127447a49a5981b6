// Events for people: one to a line, or one in full.
import { counted, joinParagraphs } from '../../common/wording.ts';
import type { EventRow } from '../../recall/rows.ts';
import { shortId } from '../../record/record.ts';
import { plain } from '../output.ts';
import { color, day, oneLine, proseTable } from '../style.ts';

export const PATH_WIDTH = 200;
const TYPE_COLORS = new Map([
  ['reject', color.red],
  ['revert', color.red],
  ['supersede', color.green],
]);

export const idCell = (id: string): string => color.dim(oneLine(shortId(id)));
export const pathCell = (path: string): string => color.bold(oneLine(path, PATH_WIDTH));
export const typeCell = (type: string): string => TYPE_COLORS.get(type)?.(type) ?? oneLine(type);

/** Seven digits of a hash. Anything else that was given as a commit is kept, within reason. */
export const shortCommit = (commit: string): string => oneLine(commit.replace(/^([\da-f]{7})[\da-f]+$/, '$1'), 20);

export const reasonOf = (reasoning: string, width: number): string => oneLine(joinParagraphs(reasoning), width);

type Marked = Partial<Pick<EventRow, 'labels' | 'origin'>> & { superseded_by?: string };

/** What a reader must know before trusting a row. */
export function marksOf({ labels = [], origin, superseded_by }: Marked): string[] {
  const marks = [...labels, origin && `from ${origin}`, superseded_by && `superseded by ${shortId(superseded_by)}`];
  return marks.flatMap((mark) => (mark ? `[${oneLine(mark)}]` : []));
}

export type ListedRow = Marked &
  Pick<EventRow, 'id' | 'timestamp' | 'entity_path' | 'reasoning'> & { change_type: string; changeset_id?: string };

/** A line for each event. */
export function eventTable(rows: readonly ListedRow[]): string[] {
  const cells = rows.map((row, at) => {
    const above = rows[at - 1];
    const repeats = row.changeset_id && above?.changeset_id === row.changeset_id && above.reasoning === row.reasoning;
    const text = repeats && row.reasoning ? '(the same)' : reasonOf(row.reasoning, 160);
    const cells = [day(row.timestamp), idCell(row.id), typeCell(row.change_type), pathCell(row.entity_path)];
    return [...cells, [...marksOf(row), text].join(' ')];
  });
  return proseTable(cells, { cut: true });
}

/** The fields that are shown beside their names, in this order. */
const DETAILS = {
  reasoning: 'why',
  constraint: 'constraint',
  expires_when: 'expires when',
  stale_when: 'stale when',
  revisit_after: 'revisit after',
  agent: 'agent',
  git_commit: 'commit',
  changeset_id: 'changeset',
  project: 'project',
  session_id: 'session',
} as const;

export const fieldRow = (name: string, value: unknown): string[] => [
  `  ${color.dim(oneLine(name, 24))}`,
  plain(typeof value === 'string' ? value : JSON.stringify(value))
    .replaceAll('\t', '  ')
    .trim(),
];

/** One event with its fields, then `more` of them, then the first `diffLines` lines of its diff. */
export function eventBlock(row: EventRow & Marked, diffLines: number, more: [string, unknown][] = []): string[] {
  const details = Object.entries(DETAILS).map(([field, name]): [string, unknown] => [
    name,
    row[field as keyof EventRow],
  ]);
  const fields: [string, unknown][] = [...details, ['renamed from', row.metadata.renamed_from], ...more];
  const heading = [day(row.timestamp), idCell(row.id), typeCell(row.change_type), pathCell(row.entity_path)];
  return [
    [...heading, ...marksOf(row).map(color.yellow)].join('  '),
    ...proseTable(fields.flatMap(([name, value]) => (value ? [fieldRow(name, value)] : []))),
    ...diffExcerpt(row, diffLines),
  ];
}

function diffExcerpt({ diff, id }: EventRow, limit: number): string[] {
  const lines = diff.trim() ? plain(diff).trimEnd().split('\n') : [];
  const paint = (line: string): string => (line[0] === '+' ? color.green : line[0] === '-' ? color.red : String)(line);
  const shown = lines.slice(0, limit).map((line) => `  ${color.dim('│')} ${paint(line)}`);
  const left = lines.length - shown.length;
  return left > 0
    ? [...shown, `  ${color.dim(`… ${counted(left, 'more line')}: selvedge show`)} ${idCell(id)}`]
    : shown;
}

/** Blocks of lines with a blank line between them. */
export const spaced = (blocks: string[][]): string[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, at) => (at > 0 ? ['', ...block] : block));

/** The last line of a list that filled its limit. */
export const limitNote = (count: number, limit: number): string[] =>
  count < limit ? [] : [color.dim(`Stopped at ${limit}. There may be more: raise -n.`)];
