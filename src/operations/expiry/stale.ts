// "Which decisions should be looked at again?"
import { validate } from '../../generated/tools/stale_decisions.check.js';
import type { StaleDecisionsInput } from '../../generated/tools/stale_decisions.ts';
import { type Condition, conditionOf } from '../../recall/expiry/conditions.ts';
import {
  foremost,
  outlineOf,
  type Queued,
  reviewQueue,
  type StaleFlag,
  type StaleSummary,
  summaryOf,
} from '../../recall/expiry/review-queue.ts';
import { decisionWithId, WATCHES } from '../../recall/expiry/watches.ts';
import { alteredWarnings, type EventRow, toRow } from '../../recall/rows.ts';
import { Lineage } from '../../recall/verdicts/lineage.ts';
import { expectToHash } from '../../record/hash.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { type Event, shortId } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { checkInput, entityPathIn } from '../input.ts';
import { type Answer, type Reading, read } from '../reading.ts';
import { Conditions } from './conditions.ts';
import { reviewOutline } from './review-outline.ts';

export type { StaleDecisionsInput, StaleFlag, StaleSummary };

const MAX_NAMED_ADDITIONS = 3;

/** The decision, with its original `reasoning`, and what fired. */
export interface StaleRow extends EventRow, Omit<Condition, 'flag'> {
  flag: StaleFlag;
  /** Ids of live additions that were made in spite of the entity's verdicts. */
  contested_by: string[];
}

export interface StaleAnswer extends Answer<StaleRow[]> {
  summary: StaleSummary;
}

/** Decisions whose condition fired or whose review is due, and contested verdicts. Nothing here is re-opened. */
export async function staleDecisions(store: Store, input: StaleDecisionsInput = {}): Promise<StaleAnswer> {
  checkInput(validate, input);
  const { project, agent, limit = 20 } = input;
  const path = input.entity_path ? entityPathIn(store, input.entity_path) : undefined;
  const { result, warnings } = await read(store, 'known', (reading) => {
    const lineage = path ? new Lineage(reading.records, path, 'scope') : undefined;
    const wanted = (event: Event): boolean =>
      (!project || event.project === project) && (!agent || event.agent === agent) && (!lineage || lineage.has(event));
    return needingReview(store, reading, { limit, only: path || project || agent ? wanted : undefined });
  });
  return { result: result.rows, summary: result.summary, warnings: [...warnings, ...alteredWarnings(result.rows)] };
}

export interface ReviewOptions {
  /** How many rows to load. The summary counts all. */
  limit: number;
  /** An evaluator that the caller also uses. */
  conditions?: Conditions;
  /** A filter. It makes every flagged decision's line be read. */
  only?: (event: Event) => boolean;
}

/** The foremost decisions that need review, and the counts, within a read that is under way. */
export async function needingReview(
  store: Store,
  reading: Reading,
  { limit, conditions = new Conditions(store, reading), only }: ReviewOptions,
): Promise<{ rows: StaleRow[]; summary: StaleSummary }> {
  const { records } = reading;
  const entryOf = ({ id }: Queued): EventEntry => decisionWithId(records, id) as EventEntry;
  const filtered = async (isWanted: (event: Event) => boolean): ReturnType<typeof reviewOutline> => {
    const watches = records.view(WATCHES);
    const circumstances = await conditions.circumstances(watches);
    const queue = reviewQueue(records, watches, circumstances).filter((queued) => isWanted(entryOf(queued).record));
    return { outline: outlineOf(queue, limit), circumstances };
  };
  const { outline, circumstances } = await (only ? filtered(only) : reviewOutline(reading, conditions, limit));
  const onlyContested = outline.contested.filter(({ flag }) => flag === 'contested');
  expectToHash(Math.min(limit, outline.counts.total));
  const rows: StaleRow[] = [];
  for (const queued of foremost([...outline.flagged, ...onlyContested], limit)) {
    const entry = entryOf(queued);
    const { watch } = queued;
    const condition = watch ? conditionOf(entry.record, watch, circumstances) : await conditions.of(entry.record);
    rows.push(toStaleRow(entry, queued, condition));
  }
  return { rows, summary: summaryOf(outline, circumstances.now) };
}

function toStaleRow(entry: EventEntry, { flag, defiedBy = [] }: Queued, condition: Condition): StaleRow {
  const row = { ...toRow(entry), ...condition, flag, contested_by: [...defiedBy] };
  if (defiedBy.length === 0) return row;
  const named = defiedBy.slice(0, MAX_NAMED_ADDITIONS).map(shortId).join(', ');
  const reason = `Contested: it was added in spite of this verdict (${named}). Supersede the verdict, or log the removal.`;
  return {
    ...row,
    stale_reason: `${row.stale_reason} ${reason}`.trim(),
    active_use_signals: [...row.active_use_signals, 'contested'],
  };
}
