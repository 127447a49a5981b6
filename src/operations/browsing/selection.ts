// What the browsing operations share: which events are meant, and how many to show.
import { filter } from '../../common/collections.ts';
import { filterEvents } from '../../recall/filter.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { compareText } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import type { Store } from '../../store/locate.ts';
import { toFilter } from '../input.ts';

/** Empty means any. */
export interface Selection {
  /** A date, or a span such as `7d`. */
  since?: string | undefined;
  /** The entity and what lies under it, following renames. */
  entity_path?: string | undefined;
  project?: string | undefined;
  agent?: string | undefined;
}

/** The selected events, newest first. */
export const selected = (store: Store, records: Records, selection: Selection): Iterable<EventEntry> =>
  filter(
    filterEvents(records, toFilter(store, selection)),
    ({ record }) => !selection.agent || record.agent === selection.agent,
  );

const MAX_LIMIT = 1000;

export function checkLimit(limit: number): void {
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT)
    throw new SelvedgeError('bad_input', `limit must be a whole number from 1 to ${MAX_LIMIT}.`);
}

/** Counts how often each name is given. */
export class NameCounts {
  private readonly counts = new Map<string, number>();

  add(name = ''): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
  }

  /** Ordered by name. */
  toObject(): Record<string, number> {
    return Object.fromEntries([...this.counts].sort(([a], [b]) => compareText(a, b)));
  }
}
