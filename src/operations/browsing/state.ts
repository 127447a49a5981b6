import { first } from '../../common/collections.ts';
import { standingVerdicts, statusOf } from '../../recall/verdicts/standing.ts';
import type { Records } from '../../record/records.ts';

export type EntityState = 'active' | 'removed' | 'reverted' | 'rejected' | 'reopened';

/** An entity's status, with `reverted` told apart by its newest standing verdict, or the lack of one. */
export function stateOf(records: Records, path: string): EntityState {
  const status = statusOf(records, path);
  if (status !== 'reverted') return status;
  const verdict = first(standingVerdicts(records, path, 'exact'))?.record;
  return !verdict ? 'removed' : verdict.change_type === 'reject' ? 'rejected' : 'reverted';
}
