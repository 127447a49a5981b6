// "Who decided what, and who revised whom?"
import type { Head } from '../../chain/link.ts';
import { filter, take } from '../../common/collections.ts';
import { filterEvents } from '../../recall/filter.ts';
import { alteredWarnings, type EventRow, toRow } from '../../recall/rows.ts';
import { supersedersOf } from '../../recall/verdicts/links.ts';
import { EVENTS, UNCHAINED } from '../../record/keys.ts';
import { type EventEntry, eventWithId } from '../../record/lookup.ts';
import { compareText } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { mergeNewestFirst } from '../../record/sequence.ts';
import type { Store } from '../../store/locate.ts';
import { census, countIn } from '../census.ts';
import { entityPathIn } from '../input.ts';
import { verify } from '../integrity/verify.ts';
import { type Answer, read } from '../reading.ts';
import { checkLimit } from './selection.ts';

export interface LedgerInput {
  /** Each with what lies under it. None means all. */
  entities?: readonly string[] | undefined;
  limit?: number | undefined;
}

export interface LedgerRow extends EventRow {
  /** Every supersede that names it, oldest first. */
  superseded_by: string[];
  /** On a supersede: the agent of the event that it lifts. */
  revises_agent: string;
  /** Both agents are named, and they differ. */
  cross_agent_revision: boolean;
}

export interface Ledger {
  entities: string[];
  total_matching: number;
  shown: number;
  omitted: number;
  /** Of all matching events. Those that name no agent count under the empty name. */
  agents: Record<string, number>;
  /** Newest first. */
  events: LedgerRow[];
  /** What `verify` finds. `table_present` says whether there is a log. */
  chain: { table_present: boolean; intact: boolean; records: number; failure_count: number; failures: string[] };
  chain_coverage: { table_present: boolean; total_events: number; unchained: number };
  /** After a merge there are several heads until the next write. This is the highest. */
  chain_head: Head;
  identity: 'self-reported';
  conflicts: string;
}

/** This branch's events with their authors and revisions, and the state of the whole chain. */
export async function ledger(store: Store, { entities = [], limit = 100 }: LedgerInput = {}): Promise<Answer<Ledger>> {
  checkLimit(limit);
  const paths = [...new Set(entities.map((typed) => entityPathIn(store, typed)))].sort();
  const { checks, exit_code, chain_manifest } = (await verify(store)).result;
  const failures = checks.flatMap(({ findings }) => findings).filter(({ status }) => status === 'FAIL');
  return read(store, 'branch', (reading) => {
    const { records, snapshot, warnings } = reading;
    const { events: total, agents } = paths.length === 0 ? census(reading) : countIn(matching(records, paths));
    const events = take(matching(records, paths), limit).map((entry) => toLedgerRow(records, entry));
    warnings.push(...alteredWarnings(events));
    const table_present = snapshot.log.files.length > 0;
    const [head] = snapshot.heads().toSorted((a, b) => b.seq - a.seq || compareText(a.hash, b.hash));
    return {
      entities: paths,
      total_matching: total,
      shown: events.length,
      omitted: total - events.length,
      agents: Object.fromEntries(agents.toSorted(([a], [b]) => compareText(a, b))),
      events,
      chain: {
        table_present,
        intact: exit_code === 0,
        records: chain_manifest.records,
        failure_count: failures.length,
        failures: failures.map(({ message }) => message),
      },
      chain_coverage: { table_present, total_events: records.count(EVENTS), unchained: records.count(UNCHAINED) },
      chain_head: { seq: head?.seq ?? 0, hash: head?.hash ?? '' },
      identity: 'self-reported',
      conflicts: 'A revision is a recorded supersede. No other disagreement is looked for.',
    };
  });
}

/** Newest first, and once however many of the paths cover an event. */
function matching(records: Records, paths: string[]): Iterable<EventEntry> {
  if (paths.length < 2) return filterEvents(records, { path: paths[0] });
  const seen = new Set<string>();
  return filter(mergeNewestFirst(paths.map((path) => filterEvents(records, { path }))), ({ record }) => {
    const before = seen.size;
    return seen.add(`${record.id} ${record.hash}`).size > before;
  });
}

function toLedgerRow(records: Records, entry: EventEntry): LedgerRow {
  const row = toRow(entry);
  const lifted = row.change_type === 'supersede' ? eventWithId(records, row.supersedes) : undefined;
  const revised = lifted?.record.agent ?? '';
  return {
    ...row,
    superseded_by: [...supersedersOf(records, entry.record)].map(({ record }) => record.id).reverse(),
    revises_agent: revised,
    cross_agent_revision: revised !== '' && row.agent !== '' && revised !== row.agent,
  };
}
