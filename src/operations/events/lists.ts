// Listing this branch's events: by entity, by time, and by changeset.
import { take } from '../../common/collections.ts';
import { validate as validChangeset } from '../../generated/tools/changeset.check.js';
import type { ChangesetInput } from '../../generated/tools/changeset.ts';
import { validate as validDiff } from '../../generated/tools/diff.check.js';
import type { DiffInput } from '../../generated/tools/diff.ts';
import { validate as validHistory } from '../../generated/tools/history.check.js';
import type { HistoryInput } from '../../generated/tools/history.ts';
import { CHANGESETS, type ChangesetSummary } from '../../recall/changesets.ts';
import { filterEvents } from '../../recall/filter.ts';
import { type EventRow, toRows } from '../../recall/rows.ts';
import { supersederOf } from '../../recall/verdicts/links.ts';
import { SelvedgeError } from '../../record/error.ts';
import { compareText, timeOf } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { checkInput, entityPathIn, toFilter } from '../input.ts';
import { type Answer, read, readRows } from '../reading.ts';

export type { ChangesetInput, ChangesetSummary, DiffInput, HistoryInput };

export interface DiffRow extends EventRow {
  superseded_by: string;
}

/** Events on an entity and under it, following renames, newest first. */
export async function diff(store: Store, input: DiffInput): Promise<Answer<DiffRow[]>> {
  checkInput(validDiff, input);
  const path = entityPathIn(store, input.entity_path);
  return readRows(store, 'branch', ({ records }) => {
    const entries = take(filterEvents(records, { path }), input.limit ?? 20);
    const superseders = entries.map(({ record }) => supersederOf(records, record)?.record.id ?? '');
    return toRows(entries).map((row, at) => Object.assign(row, { superseded_by: superseders[at] ?? '' }));
  });
}

/** Recent events, newest first. */
export async function history(store: Store, input: HistoryInput = {}): Promise<Answer<EventRow[]>> {
  checkInput(validHistory, input);
  const filter = toFilter(store, input);
  return readRows(store, 'branch', ({ records }) => toRows(take(filterEvents(records, filter), input.limit ?? 50)));
}

/** The events of one changeset, oldest first. Throws `not_found` if it has none. */
export async function changeset(store: Store, input: ChangesetInput): Promise<Answer<EventRow[]>> {
  checkInput(validChangeset, input);
  const { changeset_id: changesetId } = input;
  const answer = await readRows(store, 'branch', ({ records }) =>
    changesetId ? toRows([...filterEvents(records, { changesetId })].reverse()) : [],
  );
  if (answer.result.length > 0) return answer;
  const missing = `No events are in the changeset ${JSON.stringify(changesetId)}. List them with: selvedge changeset --list`;
  throw new SelvedgeError('not_found', [missing, ...answer.warnings].join('\n'));
}

/** Every changeset, the last active first. */
export async function listChangesets(
  store: Store,
  input: Pick<HistoryInput, 'since' | 'project'> = {},
): Promise<Answer<ChangesetSummary[]>> {
  const { since = -Infinity, project } = toFilter(store, input);
  const lastActive = ({ last_event }: ChangesetSummary): number => timeOf({ timestamp: last_event });
  return read(store, 'branch', ({ records }) =>
    records
      .view(CHANGESETS)
      .filter((summary) => lastActive(summary) >= since && (!project || summary.project === project))
      .sort((a, b) => lastActive(b) - lastActive(a) || compareText(a.changeset_id, b.changeset_id)),
  );
}
