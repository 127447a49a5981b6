// Checks the hash chain that Python Selvedge keeps in `event_chain` since 0.3.11.
import { isObject, parseJson } from '../../common/json.ts';
import { canonicalJson, sha256 } from '../../record/hash.ts';
import { ROW_FIELDS } from '../contents.ts';
import type { Row } from './rows.ts';

export interface PythonChain {
  /** `absent`: the database is older than its chain. `unknown`: the chain is of a later format. */
  status: 'intact' | 'broken' | 'absent' | 'unknown';
  /** Events that the chain covers. */
  chained: number;
  /** Events that it does not, which is no fault. */
  unchained: number;
  /** Ids of events that no longer match their hash. */
  altered: string[];
  problems: string[];
}

const CANON = 'selvedge-chain/1';
/** The commit is filled in after an event is written. */
const HASHED_FIELDS = ROW_FIELDS.filter((field) => field !== 'git_commit');

const hash = (value: unknown): string => sha256(canonicalJson(value));

/** `links` are in the order of seq. */
export function checkPythonChain(events: readonly Row[], links: readonly Row[]): PythonChain {
  const chain: PythonChain = { status: 'absent', chained: 0, unchained: events.length, altered: [], problems: [] };
  if (links.length === 0) return chain;
  if (links.some(({ canon }) => canon !== CANON)) return { ...chain, status: 'unknown' };

  const expected = new Map<unknown, unknown>();
  let pruned = 0;
  let above: Row = { seq: 0, chain_hash: '' };
  for (const link of links) {
    const { seq, kind, core_hash: core } = link;
    const prev = link.prev_hash ?? '';
    const detail = kind === 'event' ? undefined : parseJson(String(link.detail));
    if (Number(seq) !== Number(above.seq) + 1 || prev !== above.chain_hash) {
      chain.problems.push(`seq ${seq} does not follow seq ${above.seq}`);
    }
    if (
      hash({ canon: CANON, core, kind, prev, seq: String(seq) }) !== link.chain_hash ||
      (kind !== 'event' && hash(detail ?? null) !== core)
    ) {
      chain.problems.push(`seq ${seq} does not match its hash`);
    }
    if (kind === 'event') expected.set(link.event_id, core);
    else if (kind === 'tombstone' && isObject(detail)) pruned = Number(detail.cumulative_count) || 0;
    else if (kind === 'amend' && isObject(detail) && Array.isArray(detail.rows)) {
      for (const row of detail.rows.filter(isObject))
        if (expected.has(row.event_id)) expected.set(row.event_id, row.new_core_hash);
    }
    above = link;
  }

  for (const event of events.filter(({ id }) => expected.has(id))) {
    chain.chained++;
    if (hash(Object.fromEntries(HASHED_FIELDS.map((field) => [field, event[field] ?? '']))) === expected.get(event.id))
      continue;
    chain.altered.push(String(event.id));
    chain.problems.push(`event ${event.id} changed after it was written`);
  }
  const lost = expected.size - chain.chained - pruned;
  if (lost > 0) chain.problems.push(`${lost} of the chained events went missing without being pruned`);
  return {
    ...chain,
    unchained: events.length - chain.chained,
    status: chain.problems.length > 0 ? 'broken' : 'intact',
  };
}
