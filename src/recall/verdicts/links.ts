// What stands is decided by links between ids, never by the clock.
import { first } from '../../common/collections.ts';
import { linkKey } from '../../record/keys.ts';
import { type EventEntry, eventWithId, findEvents } from '../../record/lookup.ts';
import { type Event, GIT_IMPORT, isVerdict } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';

/** The supersedes that name an event, newest first. One that shares the event's id is a twin, and lifts nothing. */
export function supersedersOf(records: Records, { id }: Event): Iterable<EventEntry> {
  const lifts = (event: Event): boolean =>
    event.change_type === 'supersede' && event.supersedes === id && event.id !== id;
  return findEvents(records, [linkKey(id)], lifts);
}

export const supersederOf = (records: Records, event: Event): EventEntry | undefined =>
  first(supersedersOf(records, event));

/** The reverts that closed an attempt, newest first. Two branches can each have reverted it. */
export function revertsOf(records: Records, { id }: Event): EventEntry[] {
  return [
    ...findEvents(
      records,
      [linkKey(id)],
      (event) => event.change_type === 'revert' && event.closes?.includes(id) === true,
    ),
  ];
}

/** The attempts that a verdict closed, as far as the log holds them. A reject closes nothing. */
export function attemptsClosedBy(records: Records, verdict: Event): EventEntry[] {
  const ids = verdict.change_type === 'revert' ? (verdict.closes ?? []) : [];
  return ids.flatMap((id) => eventWithId(records, id) ?? []);
}

export const isStanding = (records: Records, event: Event): boolean =>
  isVerdict(event) && !supersederOf(records, event);

/** The agent of the events that a `git revert` stands for. */
export const GIT_AGENT = 'git';

/** Whether an event was read from a commit, so that nobody chose to log it. */
export const isFromCommit = ({ agent }: Event): boolean => agent === GIT_AGENT || agent === GIT_IMPORT;
