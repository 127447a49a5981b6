// Selecting events by entity, project, changeset and time, through the narrowest key.
import { changesetKey, EVENTS, projectKey } from '../record/keys.ts';
import { type EventEntry, findEvents } from '../record/lookup.ts';
import { timeOf } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { Lineage } from './verdicts/lineage.ts';

export interface EventFilter {
  /** The entity and what lies under it, following renames. */
  path?: string;
  project?: string;
  changesetId?: string;
  /** Inclusive. */
  since?: number;
}

/** The events that pass every part of a filter, newest first. */
export function* filterEvents(
  records: Records,
  { path, project, changesetId, since }: EventFilter,
): Generator<EventEntry> {
  const lineage = path ? new Lineage(records, path, 'scope') : undefined;
  const key = changesetId ? changesetKey(changesetId) : project ? projectKey(project) : EVENTS;
  for (const entry of lineage && !changesetId ? lineage.events() : findEvents(records, [key])) {
    const event = entry.record;
    if (since !== undefined && timeOf(event) < since) return;
    if ((project && event.project !== project) || (changesetId && event.changeset_id !== changesetId)) continue;
    if (!lineage || lineage.has(event)) yield entry;
  }
}
