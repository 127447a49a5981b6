// Attempts for people: what was tried, what ended it, and what re-opened it.
import type { AttemptRow } from '../../recall/attempt-rows.ts';
import { shortId } from '../../record/record.ts';
import { remember } from '../../record/sequence.ts';
import { color, counted, day, oneLine, proseTable } from '../style.ts';
import { idCell, marksOf, PATH_WIDTH, pathCell, shortCommit, spaced } from './event-lines.ts';

const REASON_WIDTH = 480;
const MAX_LISTED_ENTITIES = 8;

const OUTCOMES = {
  active: color.dim('in use'),
  reverted: color.red('reverted'),
  rejected: color.red('rejected'),
  reopened: color.green('re-opened'),
};

type Story = [AttemptRow, ...AttemptRow[]];

export const storyLines = (rows: readonly AttemptRow[]): string[] => spaced(toStories(rows).map(tell));

/** Rows that differ only in their entity are one story: a change to several files that was undone as a whole. */
function toStories(rows: readonly AttemptRow[]): Story[] {
  const stories = new Map<unknown, AttemptRow[]>();
  for (const row of rows) {
    const told = row.changeset_id ? JSON.stringify([row.changeset_id, row.outcome, notesOn(row), steps(row)]) : row;
    remember(stories, told, () => []).push(row);
  }
  return [...stories.values()] as Story[];
}

function tell(story: Story): string[] {
  const [row, ...others] = story;
  const subject = pathCell(row.entity_path) + (others.length > 0 ? ` and ${others.length} more` : '');
  const id = others.length > 0 ? [] : [idCell(idToLift(row))];
  const entities = story
    .slice(0, MAX_LISTED_ENTITIES)
    .map((one) => `${oneLine(one.entity_path, PATH_WIDTH)} (${oneLine(shortId(idToLift(one)))})`);
  if (story.length > entities.length) entities.push(`and ${story.length - entities.length} more`);
  return [
    [subject, OUTCOMES[row.outcome], ...id, ...notesOn(row).map(color.yellow)].join('  '),
    ...proseTable(steps(row)),
    ...proseTable([...conditions(row), ...(others.length > 0 ? [detail('on', entities.join(', '))] : [])]),
  ];
}

const idToLift = (row: AttemptRow): string => row.outcome_id || row.id;

function notesOn(row: AttemptRow): string[] {
  const isInferred = row.outcome !== 'active' && row.confidence !== 'exact';
  return [
    ...marksOf({ labels: row.labels, origin: row.origin }),
    ...(row.contested_by.length > 0 ? ['[contested]'] : []),
    ...(row.expires_status === 'expired' ? ['[expired]'] : []),
    ...(row.expires_status === 'manual_review' ? ['[check its condition]'] : []),
    ...(isInferred ? ['[inferred from a removal]'] : []),
  ];
}

function steps(row: AttemptRow): string[][] {
  const ending = row.confidence !== 'exact' ? 'removed' : row.change_type === 'reject' ? 'rejected' : 'reverted';
  const rows: string[][] = [];
  if (row.outcome_id !== row.id) rows.push(step('tried', row.timestamp, row.git_commit, row.reasoning));
  if (row.outcome_id) rows.push(step(ending, row.outcome_timestamp, row.outcome_commit, row.outcome_reasoning));
  if (row.superseded_by)
    rows.push(step('re-opened', row.supersede_timestamp, row.supersede_commit, row.supersede_reasoning));
  return rows;
}

/** As wide as the longest name, so that the steps and details of every story line up. */
const nameCell = (name: string): string => `  ${name.padEnd('constraint'.length)}`;

function step(verb: string, timestamp: string, commit: string, reasoning: string): string[] {
  return [nameCell(verb), day(timestamp), color.cyan(shortCommit(commit)), reasonOf(reasoning)];
}

/** On one line. A commit's subject has no full stop to part it from its body. */
export const reasonOf = (reasoning: string): string =>
  oneLine(reasoning.trim().replace(/(?<![.:!?\s])\r?\n\r?\n/g, '. '), REASON_WIDTH) || '(no reason was recorded)';

export const detail = (name: string, text: string): string[] => [color.dim(nameCell(name)), text];

function conditions(row: AttemptRow): string[][] {
  const state = row.expires_status === 'pending' ? '' : row.expires_detail;
  const defied = row.contested_by.map(shortId).join(', ');
  return Object.entries({
    constraint: row.constraint,
    expires: state ? `${row.expires_when} (${state})` : row.expires_when,
    'stale when': row.stale_when,
    revisit: row.revisit_after,
    contested: defied && `${counted(row.contested_by.length, 'addition')} in spite of it: ${defied}`,
  }).flatMap(([name, text]) => (text ? [detail(name, oneLine(text, REASON_WIDTH))] : []));
}
