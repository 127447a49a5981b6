// Prior attempts, with a statement of how far the log that they came from can be trusted.
import { checkChain, type Finding } from '../../chain/check.ts';
import { alteredWarnings } from '../../recall/rows.ts';
import { FUTURE, UNCHAINED } from '../../record/keys.ts';
import type { Mark } from '../../store/index/manifest.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { LOG_NAME, type Store } from '../../store/locate.ts';
import { type Answer, read } from '../reading.ts';
import { type AttemptRow, findAttempts, type PriorAttemptsInput, toAttemptQuery } from './prior-attempts.ts';

const CHAIN_CHECK = 'chain-check-1';

const STATUSES = {
  checked: 'intact',
  chain_check_failed: 'failed',
  chain_unavailable: 'unknown',
  incomplete_coverage: 'unknown',
  unsupported_chain_format: 'unknown',
} as const;

type Reason = keyof typeof STATUSES;

export interface PriorAttemptsReport {
  format: 'selvedge.prior-attempts/1';
  attempts: AttemptRow[];
  /** Of the chain in the working tree. Only `verify` also asks git's history. */
  integrity: { status: (typeof STATUSES)[Reason]; scope: 'local_chain_snapshot'; reason: Reason };
  query_status: 'matched' | 'no_match';
  warnings: string[];
}

const NOTES: Partial<Record<Reason, string>> = {
  chain_check_failed: 'The log fails its chain check, so this answer may be wrong or incomplete. Run: selvedge verify',
  incomplete_coverage: 'The chain does not cover every record of the log. Run: selvedge verify',
  unsupported_chain_format: 'Some records are of a later format, so this answer may be incomplete. Upgrade Selvedge.',
};

/** The rows of `priorAttempts` as `report-v1`. The whole chain is checked, once for each state of the log. */
export async function priorAttemptsReport(
  store: Store,
  input: PriorAttemptsInput,
): Promise<Answer<PriorAttemptsReport>> {
  const query = toAttemptQuery(store, input);
  const { result, warnings } = await read(store, 'known', async (reading) => {
    const rows = await findAttempts(store, reading, query);
    const altered = alteredWarnings(rows);
    const reason = altered.length > 0 ? 'chain_check_failed' : chainState(store, reading.snapshot);
    const note = NOTES[reason] ?? '';
    reading.warnings.push(...altered, ...(note ? [note] : []));
    return { attempts: rows.map((row) => ({ ...row, note: row.note || note })), reason };
  });
  const { attempts, reason } = result;
  const report: PriorAttemptsReport = {
    format: 'selvedge.prior-attempts/1',
    attempts,
    integrity: { status: STATUSES[reason], scope: 'local_chain_snapshot', reason },
    query_status: attempts.length > 0 ? 'matched' : 'no_match',
    warnings,
  };
  return { result: report, warnings };
}

function chainState(store: Store, snapshot: Snapshot): Reason {
  if (snapshot.log.files.length === 0) return 'chain_unavailable';
  const links = linkState(store, snapshot);
  if (links !== 'checked') return links;
  if (snapshot.count(FUTURE) > 0) return 'unsupported_chain_format';
  return snapshot.count(UNCHAINED) > 0 ? 'incomplete_coverage' : 'checked';
}

function linkState(store: Store, snapshot: Snapshot): Reason {
  const { log, cache } = snapshot;
  const kept = cache.readJson<{ mark: Mark; reason: Reason }>(CHAIN_CHECK);
  // Within an epoch only Selvedge has appended, which keeps a whole chain whole, and may mend a broken one.
  if (kept?.reason === 'checked' && kept.mark.epoch === snapshot.mark().epoch) return 'checked';
  if (kept && snapshot.isAt(kept.mark)) return kept.reason;
  const lines = log.lines((done, total) => store.onProgress('Checking the chain', done, total));
  const reasons = checkChain(lines, (position) => log.lineAt(position)).findings.map(reasonFor);
  const reason =
    (['chain_check_failed', 'incomplete_coverage'] as const).find((bad) => reasons.includes(bad)) ?? 'checked';
  cache.writeJson(CHAIN_CHECK, { mark: snapshot.mark(), reason });
  return reason;
}

function reasonFor({ code, file }: Finding): Reason {
  if (code === 'unchained' || code === 'future' || code === 'twin') return 'checked';
  // A cherry-pick copies an incoming file without its parents.
  return code === 'missing_parent' && file !== LOG_NAME ? 'incomplete_coverage' : 'chain_check_failed';
}
