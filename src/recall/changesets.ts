// Changesets: the events of one task, in brief.
import { IN_CHANGESET } from '../record/keys.ts';
import { findEvents } from '../record/lookup.ts';
import { GIT_IMPORT, isEvent } from '../record/record.ts';
import type { Records, View } from '../record/records.ts';
import { filterEvents } from './filter.ts';

export interface ChangesetSummary {
  changeset_id: string;
  event_count: number;
  first_event: string;
  last_event: string;
  project: string;
}

function summarize(records: Records, changesetId: string): ChangesetSummary | undefined {
  const events = [...filterEvents(records, { changesetId })].map(({ record }) => record);
  if (events.length === 0) return undefined;
  return {
    changeset_id: changesetId,
    event_count: events.length,
    first_event: events.at(-1)?.timestamp ?? '',
    last_event: events[0]?.timestamp ?? '',
    project: events.find((event) => event.project)?.project ?? '',
  };
}

export const CHANGESETS: View<ChangesetSummary> = {
  name: 'changesets-1',
  seeds: [IN_CHANGESET],
  groupOf: (record) => (isEvent(record) ? record.changeset_id : undefined),
  compute: summarize,
};

/** The changesets that were active last, read only as far as they are consumed. An imported revert is nobody's task. */
export function* recentChangesets(records: Records): Generator<ChangesetSummary> {
  const seen = new Set<string>();
  for (const { record } of findEvents(records, [IN_CHANGESET], ({ agent }) => agent !== GIT_IMPORT)) {
    const { changeset_id: id = '' } = record;
    const summary = seen.has(id) ? undefined : summarize(records, id);
    seen.add(id);
    if (summary) yield summary;
  }
}
