// The words of the newest events, against which every `stale_when` is matched.
import { EVENTS } from '../record/keys.ts';
import { findEvents } from '../record/lookup.ts';
import { compareRecords, type Event, isEvent, type LogRecord, timeOf } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { filter, take } from '../record/sequence.ts';
import { commonnessOf, termsOf, wordsOf } from './words.ts';

export const RECENT_EVENTS = 500;
const MIN_SHARED_WORDS = 2;
const MAX_TEXT_LENGTH = 4000;

/** JSON data. Events are numbered from the oldest, and only the last RECENT_EVENTS of them count. */
export interface RecentWords {
  ids: string[];
  times: number[];
  /** For each word, the numbers of the events that have it, rising. Keys begin with a space, so none is inherited. */
  events: Record<string, number[]>;
  newest?: LogRecord;
}

export interface WordMatch {
  id: string;
  time: number;
  words: string[];
}

/** The terms of a `stale_when` that can match: each comparable word, and how it was written. */
export function conditionTerms(staleWhen: string): Map<string, string> {
  const terms = termsOf(staleWhen.slice(0, MAX_TEXT_LENGTH)).filter(({ word }) => commonnessOf(word) !== 'filler');
  return new Map(terms.map(({ word, text }) => [word, text]));
}

/** Of this branch's own events. */
export function recentWordsOf(records: Records): RecentWords {
  const recent: RecentWords = { ids: [], times: [], events: {} };
  const own = filter(findEvents(records, [EVENTS]), ({ origin }) => !origin);
  for (const { record } of take(own, RECENT_EVENTS).reverse()) add(recent, record);
  return recent;
}

/** Adds records that were appended to the log. Returns false, and `recent` is spoilt, if they are not simply newer events. */
export function extendRecentWords(recent: RecentWords, appended: Iterable<{ record: LogRecord }>): boolean {
  for (const { record } of appended) {
    if (!isEvent(record) || recent.ids.length >= 2 * RECENT_EVENTS || recent.ids.includes(record.id)) return false;
    if (recent.newest && compareRecords(record, recent.newest) <= 0) return false;
    add(recent, record);
  }
  return true;
}

function add(recent: RecentWords, event: Event): void {
  const { id, timestamp, seq, hash, entity_path: path, reasoning = '', diff = '' } = event;
  const number = recent.ids.push(id) - 1;
  recent.times.push(timeOf(event));
  recent.newest = { id, timestamp, seq, hash };
  // A rejection speaks of what did not happen.
  if (event.change_type === 'reject') return;
  for (const word of wordsOf(`${path} ${reasoning.slice(0, MAX_TEXT_LENGTH)} ${diff.slice(0, MAX_TEXT_LENGTH)}`)) {
    const numbers = recent.events[` ${word}`];
    if (numbers) numbers.push(number);
    else recent.events[` ${word}`] = [number];
  }
}

/** The newest recent event that has two or more of the words. */
export function newestMatch(recent: RecentWords, words: readonly string[]): WordMatch | undefined {
  const lists = words.map((word) => recent.events[` ${word}`] ?? []);
  const counts = new Map<number, number>();
  let newest = -1;
  for (const numbers of lists) {
    for (let at = numbers.length - 1; at >= 0 && (numbers[at] as number) > newest; at--) {
      const number = numbers[at] as number;
      const count = (counts.get(number) ?? 0) + 1;
      counts.set(number, count);
      if (count >= MIN_SHARED_WORDS) newest = number;
    }
  }
  if (newest < Math.max(0, recent.ids.length - RECENT_EVENTS)) return undefined;
  return {
    id: recent.ids[newest] as string,
    time: recent.times[newest] as number,
    words: words.filter((_, at) => lists[at]?.includes(newest)),
  };
}
