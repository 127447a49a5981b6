// Whether a decision is due for review, and why. A condition that fires lifts nothing.
import { readExpiry } from '../../record/expiry.ts';
import { type Event, hasCondition, shortId } from '../../record/record.ts';
import { DAY, toTimestamp } from '../../record/time.ts';
import { conditionTerms, type WordMatch } from './recent-words.ts';
import type { LibraryState } from './versions.ts';
import type { Watch } from './watches.ts';

/** By precedence. */
export type ConditionFlag = 'expired' | 'revisit_due' | 'review_suggested' | 'manual_review';
export type ExpiresStatus = '' | LibraryState['status'];

/** What lies outside the decision. The functions are called only for a condition that needs them. */
export interface Circumstances {
  now: number;
  /** The age at which a verdict with no condition is due; 0 for never. */
  staleDays: number;
  library(name: string, version: string): LibraryState;
  /** The newest recent event that has two of these words, which have spaces between them. */
  match(words: string): WordMatch | undefined;
}

/** The label of one event. Every text is empty where it does not apply. */
export interface Condition {
  /** Why it needs review. */
  flag: ConditionFlag | '';
  /** Everything that fired, in sentences. It may quote recorded text. */
  stale_reason: string;
  /** Whole days since the flag was raised; 0 where that is not known. */
  days_overdue: number;
  revisit_due: string;
  /** Of `expires_when` alone. */
  expires_status: ExpiresStatus;
  expires_detail: string;
  /** The shape that fired: `date`, `entity` or `library`. */
  expired_pattern: string;
  active_use_signals: string[];
  matched_terms: string[];
  /** The event that matched `stale_when`, or that changed the entity of `expires_when`. */
  matched_event_id: string;
}

export const noCondition = (): Condition => ({
  flag: '',
  stale_reason: '',
  days_overdue: 0,
  revisit_due: '',
  expires_status: '',
  expires_detail: '',
  expired_pattern: '',
  active_use_signals: [],
  matched_terms: [],
  matched_event_id: '',
});

export interface Trigger {
  flag: ConditionFlag;
  /** When it fired. A lockfile does not say. */
  since?: number;
}

/** The foremost reason for review. It builds no text, so it can run over thousands. */
export function triggerOf(watch: Watch, circumstances: Circumstances): Trigger | undefined {
  const status = expiresStatus(watch, circumstances);
  if (status === 'expired') return { flag: 'expired', since: watch.changed?.[1] ?? watch.date };
  if (isDue(watch, circumstances)) return { flag: 'revisit_due', since: watch.due };
  const match = laterMatch(watch, circumstances);
  if (match) return { flag: 'review_suggested', since: match.time };
  return status === 'manual_review' ? { flag: 'manual_review' } : undefined;
}

/** When `stale_days` makes a verdict with no condition due. */
export const dueByAge = (time: number, { staleDays }: Circumstances): number | undefined =>
  staleDays > 0 ? time + staleDays * DAY : undefined;

/** The label of an event that is not superseded. */
export function conditionOf(event: Event, kept: Watch, circumstances: Circumstances): Condition {
  const isByAge = kept.verdict && !hasCondition(event);
  const watch = isByAge ? { ...kept, due: dueByAge(kept.time, circumstances) } : kept;
  const trigger = triggerOf(watch, circumstances);
  const status = event.expires_when ? expiresStatus(watch, circumstances) : '';
  const detail = status && expiresDetail(event, watch, circumstances);
  const match = laterMatch(watch, circumstances);
  const terms = conditionTerms(match ? (event.stale_when ?? '') : '');
  const matched = (match?.shared() ?? []).map((word) => terms.get(word) ?? word).sort();
  const due = isDue(watch, circumstances) ? watch.due : undefined;

  const fired: [signal: string, reason: string][] = [];
  if (status === 'expired') fired.push(['expires_when_fired', `Expired: ${detail}.`]);
  if (due !== undefined) {
    const setting = isByAge ? `stale_days is ${circumstances.staleDays}` : 'revisit_after';
    fired.push([isByAge ? 'stale_days' : 'revisit_after', `Due for review since ${dayOf(due)} (${setting}).`]);
  }
  if (match) {
    const reason = `A later event (${shortId(match.id)}, ${dayOf(match.time)}) matches stale_when: ${matched.join(', ')}.`;
    fired.push(['stale_when_match', reason]);
  }
  if (status === 'manual_review') fired.push(['expires_manual_review', `Check by hand: ${detail}.`]);
  return {
    flag: trigger?.flag ?? '',
    stale_reason: fired.map(([, reason]) => reason).join(' '),
    days_overdue: daysSince(trigger?.since, circumstances.now),
    revisit_due: due === undefined ? '' : toTimestamp(due),
    expires_status: status,
    expires_detail: detail,
    expired_pattern: status === 'expired' ? (readExpiry(event.expires_when ?? '')?.shape ?? '') : '',
    active_use_signals: fired.map(([signal]) => signal),
    matched_terms: matched,
    matched_event_id: match?.id ?? watch.changed?.[0] ?? '',
  };
}

export const daysSince = (time: number | undefined, now: number): number =>
  time === undefined ? 0 : Math.max(0, Math.floor((now - time) / DAY));

function expiresStatus(watch: Watch, circumstances: Circumstances): LibraryState['status'] {
  if (watch.library) return circumstances.library(watch.library[0], watch.library[1]).status;
  if (watch.unreadable) return 'manual_review';
  return watch.changed || (watch.date !== undefined && watch.date <= circumstances.now) ? 'expired' : 'pending';
}

function expiresDetail(event: Event, { changed }: Watch, { now, library }: Circumstances): string {
  const expiry = readExpiry(event.expires_when ?? '');
  switch (expiry?.shape) {
    case 'date':
      return `${dayOf(expiry.time)} has ${expiry.time <= now ? 'passed' : 'not come yet'}`;
    case 'entity':
      return changed
        ? `${expiry.path} changed on ${dayOf(changed[1])} (${shortId(changed[0])})`
        : `${expiry.path} has not changed since`;
    case 'library':
      return library(expiry.name, expiry.version).detail;
    case 'manual':
      return `only a person can say when ${expiry.label} is met`;
    default:
      return 'expires_when is in none of the four shapes';
  }
}

const isDue = ({ due }: Watch, { now }: Circumstances): boolean => due !== undefined && due <= now;

function laterMatch({ words, time }: Watch, circumstances: Circumstances): WordMatch | undefined {
  const match = words ? circumstances.match(words) : undefined;
  return match && match.time > time ? match : undefined;
}

const dayOf = (time: number): string => toTimestamp(time).slice(0, 10);
