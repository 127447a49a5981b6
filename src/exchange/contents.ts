// What of a log can move to another.
import { EVENTS, FUTURE, OTHER_KINDS } from '../record/keys.ts';
import type { Entry, Records } from '../record/records.ts';

/** These speak of one log's lines, and mean nothing in another. What they do is in the records as they are served. */
export const isBookkeeping = ({ kind }: { kind?: unknown }): boolean =>
  kind === 'tombstone' || kind === 'graft' || kind === 'amend';

/** Newest first. */
export const everyRecord = (records: Records): Entry[] =>
  [...records.find([EVENTS, OTHER_KINDS, FUTURE])].filter(({ record }) => !isBookkeeping(record));

/** Python Selvedge's eighteen fields, in its order. */
export const ROW_FIELDS = [
  'id',
  'timestamp',
  'entity_type',
  'entity_path',
  'change_type',
  'diff',
  'reasoning',
  'agent',
  'session_id',
  'git_commit',
  'project',
  'changeset_id',
  'metadata',
  'revisit_after',
  'expires_when',
  'supersedes',
  'constraint',
  'stale_when',
] as const;
