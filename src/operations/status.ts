// The record at a glance.
import { join } from 'node:path';
import { take } from '../common/collections.ts';
import { filterEvents } from '../recall/filter.ts';
import { alteredWarnings, type EventRow, toRow } from '../recall/rows.ts';
import { standingEntities } from '../recall/verdicts/standing.ts';
import { SelvedgeError } from '../record/error.ts';
import { EVENTS } from '../record/keys.ts';
import type { Records } from '../record/records.ts';
import { DAY, toTimestamp } from '../record/time.ts';
import { hasLog, LOG_NAME, type Store } from '../store/locate.ts';
import { usesSince } from './agents/usage.ts';
import { needingReview, type StaleSummary } from './expiry/stale.ts';
import { type Answer, fingerprintOf, type Reading, read } from './reading.ts';
import { type LeftOut, type Uncommitted, uncommitted } from './uncommitted.ts';

export interface Status {
  /** The log. */
  db_path: string;
  /** On this branch. */
  total_events: number;
  /** Events that name no commit, and that were appended since the last. */
  missing_git_commit: number;
  /** The last time that an agent hook failed, and why; empty if none did in the last day. */
  last_hook_failure: string;
  recent: EventRow[];
  /** Why there are no events; empty if there are some. */
  diagnosis: string;
  /** Verdicts that stand, those that only the journal or git's history holds included. */
  standing_verdicts: number;
  standing_entities: number;
  /** Entities that were added in spite of a verdict, with the ids of the verdicts and of the additions. */
  contested: { entity_path: string; verdicts: string[]; contested_by: string[] }[];
  needs_review: StaleSummary;
  left_out: LeftOut[];
}

const RECENT_EVENTS = 5;
const CACHE_NAME = 'verdict-counts-2';

/** Counts, the latest events, and whatever needs someone's attention. */
export async function status(store: Store): Promise<Answer<Status>> {
  const branch = await read(store, 'branch', async (reading) => {
    const recent = take(filterEvents(reading.records, {}), RECENT_EVENTS).map(toRow);
    reading.warnings.push(...alteredWarnings(recent));
    return { total: reading.records.count(EVENTS), recent, ...(await uncommittedIfKnown(store, reading)) };
  });
  const known = await read(store, 'known', async (reading) => ({
    ...keptVerdicts(reading),
    needs_review: (await needingReview(store, reading, { limit: 0 })).summary,
  }));
  const { total, recent, events, leftOut } = branch.result;
  const result = {
    db_path: join(store.dir, LOG_NAME),
    total_events: total,
    missing_git_commit: events,
    last_hook_failure: hookFailure(store),
    recent,
    diagnosis: total + known.result.standing_verdicts > 0 ? '' : diagnose(store),
    ...known.result,
    left_out: leftOut,
  };
  return { result, warnings: [...new Set([...branch.warnings, ...known.warnings])] };
}

async function uncommittedIfKnown(store: Store, { snapshot, warnings }: Reading): Promise<Uncommitted> {
  try {
    return await uncommitted(store, snapshot);
  } catch (error) {
    if (!(error instanceof SelvedgeError && error.code === 'git')) throw error;
    warnings.push(`Cannot tell which records are committed. ${error.message}`);
    return { events: 0, leftOut: [] };
  }
}

type Verdicts = Pick<Status, 'standing_verdicts' | 'standing_entities' | 'contested'>;

/** The view behind these counts is large. */
function keptVerdicts(reading: Reading): Verdicts {
  const [{ cache }, state] = [reading.snapshot, fingerprintOf(reading)];
  const kept = cache.readJson<{ state: string; verdicts: Verdicts }>(CACHE_NAME);
  if (kept && kept.state === state) return kept.verdicts;
  const verdicts = verdictsIn(reading.records);
  if (state) cache.writeJson(CACHE_NAME, { state, verdicts });
  return verdicts;
}

function verdictsIn(records: Records): Verdicts {
  const entities = standingEntities(records);
  return {
    standing_verdicts: entities.reduce((sum, { verdicts }) => sum + verdicts.length, 0),
    standing_entities: entities.length,
    contested: entities.flatMap(({ path, verdicts, defiedBy }) =>
      defiedBy ? { entity_path: path, verdicts: verdicts.map(([id]) => id), contested_by: [...defiedBy] } : [],
    ),
  };
}

function hookFailure(store: Store): string {
  const failure = usesSince(store, store.now() - DAY).findLast(({ via, error }) => via === 'hook' && error);
  return failure ? `${toTimestamp(failure.time)} ${failure.name}: ${failure.error}` : '';
}

const diagnose = (store: Store): string =>
  hasLog(store.dir)
    ? 'Nothing is recorded yet. Learn from past reverts with selvedge import --from-git, and connect agents with selvedge setup.'
    : 'There is no log here. Start one with selvedge init.';
