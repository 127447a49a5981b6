// The latest word on an entity.
import { first } from '../../common/collections.ts';
import { validate } from '../../generated/tools/blame.check.js';
import type { BlameInput } from '../../generated/tools/blame.ts';
import { alteredWarnings, type EventRow, toRow } from '../../recall/rows.ts';
import { supersederOf } from '../../recall/verdicts/links.ts';
import { type EntityStatus, statusOf } from '../../recall/verdicts/standing.ts';
import { onKey } from '../../record/keys.ts';
import { findEvents } from '../../record/lookup.ts';
import type { Store } from '../../store/locate.ts';
import { commitsOf } from '../history/commits.ts';
import { checkInput, entityPathIn } from '../input.ts';
import { type Answer, read } from '../reading.ts';

export type { BlameInput };

export interface BlameRow extends EventRow {
  superseded_by: string;
  status: EntityStatus;
}

/** The newest event on exactly this entity, on this branch; undefined if there is none. Its commit is found in git. */
export async function blame(store: Store, input: BlameInput): Promise<Answer<BlameRow | undefined>> {
  checkInput(validate, input);
  const path = entityPathIn(store, input.entity_path);
  const { result: found, warnings } = await read(store, 'branch', ({ records }) => {
    const entry = first(findEvents(records, [onKey('events', path)], (event) => event.entity_path === path));
    if (!entry) return undefined;
    const superseded_by = supersederOf(records, entry.record)?.record.id ?? '';
    return { entry, row: { ...toRow(entry), superseded_by, status: statusOf(records, path) } };
  });
  if (!found) return { result: undefined, warnings };
  const { entry, row } = found;
  const git_commit = (await commitsOf(store, [entry])).get(row.id) ?? '';
  return { result: { ...row, git_commit }, warnings: [...warnings, ...alteredWarnings([row])] };
}
