// Attempts for people: what was tried, what ended it, and what re-opened it.
import { groupBy } from '../../common/collections.ts';
import { someOf } from '../../common/wording.ts';
import { FLAGS } from '../../recall/expiry/flag-names.ts';
import type { AttemptRow } from '../../recall/verdicts/attempt-rows.ts';
import { shortId } from '../../record/record.ts';
import { color, day, oneLine, proseTable } from '../style.ts';
import { idCell, marksOf, PATH_WIDTH, pathCell, reasonOf, shortCommit, spaced } from './event-lines.ts';

/** Why it was dropped matters more than what it was. */
export const REASON_WIDTH = 480;
const ATTEMPT_WIDTH = 240;
const MAX_LISTED_ENTITIES = 8;

const OUTCOMES = {
  active: color.dim('in use'),
  reverted: color.red('reverted'),
  rejected: color.red('rejected'),
  reopened: color.green('re-opened'),
};

/** What a story tells, besides its entities, dates and marks. */
const TOLD = [
  'changeset_id',
  'outcome',
  'reasoning',
  'git_commit',
  'outcome_reasoning',
  'outcome_commit',
  'supersede_reasoning',
  'supersede_commit',
  'constraint',
  'expires_when',
  'stale_when',
  'revisit_after',
] as const;

export type Story = [AttemptRow, ...AttemptRow[]];

export const storyLines = (stories: readonly Story[]): string[] => spaced(stories.map(tell));

/** Rows that differ only in their entity are one story: a change to several files that was undone as a whole. */
export function toStories(rows: readonly AttemptRow[]): Story[] {
  const told = (row: AttemptRow): unknown =>
    row.changeset_id ? JSON.stringify([notesOn(row), TOLD.map((field) => row[field])]) : row;
  return [...groupBy(rows, told).values()];
}

function tell(story: Story): string[] {
  const [row, ...others] = story;
  const subject = pathCell(row.entity_path) + (others.length > 0 ? ` and ${others.length} more` : '');
  const defiant = story.flatMap(({ contested_by }) => contested_by.map(shortId));
  const details = [
    defiant.length > 0 && detail('contested', oneLine(`Added in spite of this verdict: ${defiant.join(', ')}`)),
    others.length > 0 && detail('also on', entityList(others)),
  ];
  return [
    [subject, OUTCOMES[row.outcome], idCell(idToLift(row)), ...notesOn(row).map(color.yellow)].join('  '),
    ...proseTable(steps(row)),
    ...conditionLines(row),
    ...proseTable(details.filter((cells) => cells !== false)),
  ];
}

const entityList = (rows: AttemptRow[]): string =>
  someOf(
    rows,
    MAX_LISTED_ENTITIES,
    (row) => `${oneLine(row.entity_path, PATH_WIDTH)} (${oneLine(shortId(idToLift(row)))})`,
  );

const idToLift = (row: AttemptRow): string => row.outcome_id || row.id;

function notesOn(row: AttemptRow): string[] {
  const isInferred = row.outcome !== 'active' && row.confidence !== 'exact';
  return [
    ...marksOf({ labels: row.labels, origin: row.origin }),
    ...(row.contested_by.length > 0 ? ['[contested]'] : []),
    ...(row.flag ? [`[${FLAGS[row.flag]}]`] : []),
    ...(isInferred ? ['[inferred from a removal]'] : []),
  ];
}

function steps(row: AttemptRow): string[][] {
  const ending = row.confidence !== 'exact' ? 'removed' : row.change_type === 'reject' ? 'rejected' : 'reverted';
  const rows: string[][] = [];
  if (row.outcome_id !== row.id) rows.push(step('tried', row.timestamp, row.git_commit, row.reasoning));
  if (row.outcome_id)
    rows.push(step(ending, row.outcome_timestamp, row.outcome_commit, row.outcome_reasoning, REASON_WIDTH));
  if (row.superseded_by)
    rows.push(step('re-opened', row.supersede_timestamp, row.supersede_commit, row.supersede_reasoning));
  return rows;
}

/** As wide as the longest name, so that the steps and details of every story line up. */
const nameCell = (name: string): string => `  ${name.padEnd('constraint'.length)}`;

function step(verb: string, timestamp: string, commit: string, reasoning: string, width = ATTEMPT_WIDTH): string[] {
  return [
    nameCell(verb),
    day(timestamp),
    color.cyan(shortCommit(commit)),
    reasonOf(reasoning, width) || '(no reason was recorded)',
  ];
}

export const detail = (name: string, text: string): string[] => [color.dim(nameCell(name)), text];

type Conditioned = Pick<AttemptRow, 'constraint' | 'expires_when' | 'stale_when' | 'revisit_after' | 'stale_reason'>;

/** What a decision rests on, and what has fired. */
export function conditionLines(row: Conditioned): string[] {
  const details = Object.entries({
    constraint: row.constraint,
    expires: row.expires_when,
    'stale when': row.stale_when,
    revisit: row.revisit_after,
    review: row.stale_reason,
  });
  return proseTable(details.flatMap(([name, text]) => (text ? [detail(name, oneLine(text, REASON_WIDTH))] : [])));
}
