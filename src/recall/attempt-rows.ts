// A story as one row.
import type { Records } from '../record/records.ts';
import { type EventRow, labelsOf, toRow } from './rows.ts';
import { defiantAdditions, type EntityStatus, liveAdditions, statusOf } from './standing.ts';
import type { Confidence, Outcome, Story } from './stories.ts';

/** The attempt's fields, then its ending's. `constraint` and the three conditions are the verdict's where it has them. */
export interface AttemptRow extends EventRow {
  outcome: Outcome;
  confidence: Confidence;
  /** The verdict or deletion that ended it. Superseding this id or `id` re-opens it. */
  outcome_id: string;
  outcome_timestamp: string;
  outcome_commit: string;
  outcome_reasoning: string;
  superseded_by: string;
  supersede_timestamp: string;
  supersede_commit: string;
  supersede_reasoning: string;
  /** Of the row's own entity. */
  current_status: EntityStatus;
  /** Ids of live additions that were made in spite of the verdict. */
  contested_by: string[];
  /** "", `pending`, `expired` or `manual_review`. An expired verdict still stands. */
  expires_status: string;
  expires_detail: string;
  match_type: 'exact' | 'substring' | 'fuzzy';
  similarity: number;
  note: string;
}

export function toAttemptRow(
  records: Records,
  { subject, closer, superseder, outcome, confidence }: Story,
): AttemptRow {
  const row = toRow(subject);
  const ending = closer?.record;
  const labels = [
    ...new Set([
      ...(row.labels ?? []),
      ...[closer, superseder].flatMap((entry) => (entry && entry !== subject ? labelsOf(entry) : [])),
    ]),
  ];
  const stands = ending && confidence === 'exact' && !superseder;
  const defiant = stands ? defiantAdditions(ending, [...liveAdditions(records, ending.entity_path)]) : [];
  return {
    ...row,
    constraint: ending?.constraint ?? row.constraint,
    expires_when: ending?.expires_when ?? row.expires_when,
    stale_when: ending?.stale_when ?? row.stale_when,
    revisit_after: ending?.revisit_after ?? row.revisit_after,
    ...(labels.length > 0 && { labels }),
    ...(closer?.origin && { origin: closer.origin }),
    outcome,
    confidence,
    outcome_id: ending?.id ?? '',
    outcome_timestamp: ending?.timestamp ?? '',
    outcome_commit: ending?.git_commit ?? '',
    outcome_reasoning: ending?.reasoning ?? '',
    superseded_by: superseder?.record.id ?? '',
    supersede_timestamp: superseder?.record.timestamp ?? '',
    supersede_commit: superseder?.record.git_commit ?? '',
    supersede_reasoning: superseder?.record.reasoning ?? '',
    current_status: statusOf(records, row.entity_path),
    contested_by: defiant.map(({ record }) => record.id),
    expires_status: '',
    expires_detail: '',
    match_type: 'exact',
    similarity: 0,
    note: labels.includes('altered') ? 'A record in this row changed after it was written. Run: selvedge verify' : '',
  };
}
