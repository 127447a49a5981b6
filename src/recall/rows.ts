// Events as callers get them: Python Selvedge's eighteen fields, all present, and labels where there is something to say.
import { expectToHash, isIntact } from '../record/hash.ts';
import type { EventEntry } from '../record/lookup.ts';
import { type ChangeType, type EntityType, isChained } from '../record/record.ts';
import type { Entry } from '../record/records.ts';

/**
 * - `altered`: the line does not match its hash.
 * - `unchained`: it was typed by hand, and has no hash.
 * - `twin`: another record has its id and says something else.
 * - `redacted`: its text was taken out.
 */
export type Label = 'altered' | 'unchained' | 'twin' | 'redacted';

export interface EventRow {
  id: string;
  timestamp: string;
  entity_type: EntityType;
  entity_path: string;
  change_type: ChangeType;
  diff: string;
  reasoning: string;
  agent: string;
  session_id: string;
  git_commit: string;
  project: string;
  changeset_id: string;
  metadata: Record<string, unknown>;
  revisit_after: string;
  expires_when: string;
  supersedes: string;
  constraint: string;
  stale_when: string;
  /** On a revert: the attempts that it closed. */
  closes?: string[];
  labels?: Label[];
  /** Where it came from, when this branch's log does not hold it. */
  origin?: string;
}

export function toRow(entry: EventEntry): EventRow {
  const { record: event, origin } = entry;
  const labels = labelsOf(entry);
  return {
    id: event.id,
    timestamp: event.timestamp ?? '',
    entity_type: event.entity_type ?? 'other',
    entity_path: event.entity_path,
    change_type: event.change_type,
    diff: event.diff ?? '',
    reasoning: event.reasoning ?? '',
    agent: event.agent ?? '',
    session_id: event.session_id ?? '',
    git_commit: event.git_commit ?? '',
    project: event.project ?? '',
    changeset_id: event.changeset_id ?? '',
    metadata: event.metadata ? structuredClone(event.metadata) : {},
    revisit_after: event.revisit_after ?? '',
    expires_when: event.expires_when ?? '',
    supersedes: event.supersedes ?? '',
    constraint: event.constraint ?? '',
    stale_when: event.stale_when ?? '',
    ...(event.closes && { closes: [...event.closes] }),
    ...(labels.length > 0 && { labels }),
    ...(origin && { origin }),
  };
}

export function toRows(entries: readonly EventEntry[]): EventRow[] {
  expectToHash(entries.length);
  return entries.map(toRow);
}

/** Hashes the entry's line again. An event that was derived from git has no line yet, and needs no label for that. */
export function labelsOf({ stored, twin, redacted, origin }: Entry): Label[] {
  const labels: Label[] = [];
  if (!isChained(stored)) {
    if (!origin) labels.push('unchained');
  } else if (!isIntact(stored)) labels.push('altered');
  if (twin) labels.push('twin');
  if (redacted) labels.push('redacted');
  return labels;
}

/** The warning for an answer that holds altered rows; none if it holds none. */
export function alteredWarnings(rows: readonly { labels?: Label[] }[]): string[] {
  const count = rows.filter((row) => row.labels?.includes('altered')).length;
  return count === 0
    ? []
    : [`${count} of these records changed after being written, and cannot be trusted. Run: selvedge verify`];
}
