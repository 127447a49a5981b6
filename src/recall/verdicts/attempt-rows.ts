// A story as one row.
import { remember } from '../../common/collections.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { type Event, hasCondition, isVerdict } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import type { Condition } from '../expiry/conditions.ts';
import { type EventRow, labelsOf, toRow } from '../rows.ts';
import { defiantAdditions, type EntityStatus, liveAdditions, statusOf } from './standing.ts';
import type { Confidence, Outcome, Story } from './stories.ts';

type ExpiryLabel = Pick<Condition, 'flag' | 'stale_reason' | 'expires_status' | 'expires_detail'>;

/** The attempt's fields, then its ending's. The three conditions and their label are the verdict's. */
export interface AttemptRow extends EventRow, ExpiryLabel {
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
  /** Of the row's own entity, under the name that it had at the ending. */
  current_status: EntityStatus;
  /** Ids of live additions that were made in spite of the verdict. */
  contested_by: string[];
  /** Found by `entity_path`, by `description` or by `fuzzy`. */
  match_type: 'exact' | 'substring' | 'fuzzy';
  /** From 0 to 1, for a row that was found by words. */
  similarity: number;
  note: string;
}

/** The event whose conditions a story shows. An attempt's own must not pass for those of the verdict that closed it. */
export function conditionedEvent({ subject, closer }: Story): Event {
  return closer && (isVerdict(closer.record) || hasCondition(closer.record)) ? closer.record : subject.record;
}

/** The states of the entities in one answer. Many rows may be on one entity. */
export class EntityStates {
  private readonly records: Records;
  private readonly statuses = new Map<string, EntityStatus>();
  private readonly additions = new Map<string, EventEntry[]>();

  constructor(records: Records) {
    this.records = records;
  }

  status(path: string): EntityStatus {
    return remember(this.statuses, path, () => statusOf(this.records, path));
  }

  live(path: string): EventEntry[] {
    return remember(this.additions, path, () => [...liveAdditions(this.records, path)]);
  }
}

export function toAttemptRow(entities: EntityStates, story: Story, label?: ExpiryLabel): AttemptRow {
  const { subject, closer, superseder, outcome, confidence } = story;
  const conditioned = conditionedEvent(story);
  const row = toRow(subject);
  const ending = closer?.record;
  const labels = [
    ...new Set([
      ...(row.labels ?? []),
      ...[closer, superseder].flatMap((entry) => (entry && entry !== subject ? labelsOf(entry) : [])),
    ]),
  ];
  const stands = ending && confidence === 'exact' && !superseder;
  const defiant = stands ? defiantAdditions(ending, entities.live(ending.entity_path)) : [];
  // Adding this many fields to a spread object is several times slower.
  return Object.assign(row, {
    constraint: ending?.constraint ?? row.constraint,
    expires_when: conditioned.expires_when ?? '',
    stale_when: conditioned.stale_when ?? '',
    revisit_after: conditioned.revisit_after ?? '',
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
    current_status: entities.status(ending?.entity_path ?? row.entity_path),
    contested_by: defiant.map(({ record }) => record.id),
    flag: label?.flag ?? '',
    stale_reason: label?.stale_reason ?? '',
    expires_status: label?.expires_status ?? '',
    expires_detail: label?.expires_detail ?? '',
    match_type: 'exact' as const,
    similarity: 0,
    note: labels.includes('altered') ? 'A record in this row changed after it was written. Run: selvedge verify' : '',
  });
}
