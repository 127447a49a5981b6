// Whether the log is what was written: a list of named checks.
import { join } from 'node:path';
import { FORMAT_VERSION } from '../../record/record.ts';
import { LOG_NAME, type Store } from '../../store/locate.ts';
import type { Answer } from '../reading.ts';
import { anchorCheck } from './anchor.ts';
import * as checks from './checks.ts';
import { gatherEvidence } from './evidence.ts';
import { withLog } from './log-pass.ts';

export interface VerifyOptions {
  /** Fail on the warnings of `should_warn` checks too. */
  strict?: boolean | undefined;
  /** Also compare with this revision, line by line. */
  base?: string | undefined;
  /** Compare with every commit behind HEAD, line by line. */
  deep?: boolean | undefined;
  /** A file or a tag that `anchor` made. */
  anchor?: string | undefined;
}

export interface Verification {
  strict: boolean;
  /** The log's path. */
  db_path: string;
  checks: checks.Check[];
  exit_code: 0 | 1;
  chain_manifest: typeof MANIFEST & { records: number };
}

/** What the chain protects, and what it cannot. */
const MANIFEST = {
  format: FORMAT_VERSION,
  hash: 'sha256',
  canonical_form: 'RFC 8785',
  covered_fields: 'all',
  excluded_fields: ['hash'],
  chain_detects: ['an edited line', 'a deleted inner line', 'a line moved above its parent'],
  needs_a_witness: ['last lines cut off', 'every hash computed again'],
  not_protected: ['unchained lines', 'who wrote a record, and when', 'whether a record is true'],
};

const CHECKS = [
  checks.logReadable,
  checks.chainIntact,
  checks.historyIntact,
  checks.historyComplete,
  checks.chainCoverage,
  checks.uniqueIds,
  checks.knownFormat,
  checks.orphanChangesets,
  checks.missingCommits,
];

/** Hashes every line again and asks git what the log once held. A broken log is a result, not an error. */
export async function verify(store: Store, options: VerifyOptions = {}): Promise<Answer<Verification>> {
  const { strict = false, base, deep, anchor } = options;
  const checkAnchor = anchor === undefined ? undefined : await anchorCheck(store, anchor);
  return withLog(store, async (log) => {
    const evidence = await gatherEvidence(store, log, { base, deep });
    const results = [...CHECKS.map((check) => check(evidence)), ...(checkAnchor?.(log) ?? [])];
    const fails = results.some(
      ({ tier, status }) => status === 'FAIL' || (strict && tier === 'should_warn' && status === 'WARN'),
    );
    const result: Verification = {
      strict,
      db_path: join(store.dir, LOG_NAME),
      checks: results,
      exit_code: fails ? 1 : 0,
      chain_manifest: { ...structuredClone(MANIFEST), records: evidence.chain.records },
    };
    return { result, warnings: [] };
  });
}
