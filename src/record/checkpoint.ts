// Checkpoint records. The chain checks only their chain fields, so their shape is checked here, on every read.
import { withoutEmpty } from '../common/json.ts';
import { validate } from '../generated/checkpoint.check.js';
import type { CheckpointFields, Citation, ClaimType, Run, Statement } from '../generated/checkpoint.ts';
import { kindKey } from './keys.ts';
import { isKind, type LogRecord } from './record.ts';

export type { CheckpointFields, Citation, ClaimType, Run, Statement };
export type Checkpoint = LogRecord & CheckpointFields;

export const CHECKPOINTS = kindKey('checkpoint');

export const isCheckpoint = (record: LogRecord): record is Checkpoint =>
  isKind(record, 'checkpoint') && validate(record);

export const isRun = (run: unknown): run is Run => validate({ kind: 'checkpoint', task: '', runs: [run] });

export const hasPassed = (run: Run): boolean => run.exit === 0 && run.signal === undefined;

/** What a redaction keeps: ids and links, so that nothing replaced or withdrawn comes back. No text, path or run. */
export function keptOfCheckpoint({ kind, claims, withdraws, task, session_id, timestamp, id }: Checkpoint): Checkpoint {
  return withoutEmpty({
    kind,
    claims: claims?.map(({ type, supersedes, id }) => withoutEmpty({ type, supersedes, id })),
    withdraws: withdraws?.map(({ claim }) => ({ claim })),
    task,
    session_id,
    timestamp,
    id,
  });
}
