// The words of the newest events, against which every `stale_when` is matched.
import { EVENTS, textKey } from '../record/keys.ts';
import { findEvents } from '../record/lookup.ts';
import { compareRecords, type Event, isEvent, type LogRecord, timeOf } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { filter, remember, take } from '../record/sequence.ts';
import { commonnessOf, termsOf, wordsOf } from './words.ts';

const RECENT_EVENTS = 500;
const MAX_CONDITION_WORDS = 32;
const MAX_TEXT_LENGTH = 4000;
const BUCKETS = 256;

/** JSON data. Events are numbered from the oldest, and only the last RECENT_EVENTS of them count. */
export interface RecentData {
  ids: string[];
  times: number[];
  /**
   * For each word `;word:9,4,1`, the numbers of the events that have it, in the bucket of the word's key.
   * A few long strings are parsed many times faster than thousands of lists.
   */
  buckets: string[];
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
  return new Map(terms.slice(0, MAX_CONDITION_WORDS).map(({ word, text }) => [word, text]));
}

export class RecentWords {
  readonly data: RecentData;
  private readonly lists = new Map<string, number[]>();

  constructor(data: RecentData) {
    this.data = data;
  }

  /** Of this branch's own events. */
  static of(records: Records): RecentWords {
    const recent = new RecentWords({ ids: [], times: [], buckets: Array(BUCKETS).fill('') });
    const own = filter(findEvents(records, [EVENTS]), ({ origin }) => !origin);
    for (const { record } of take(own, RECENT_EVENTS).reverse()) recent.add(record);
    return recent;
  }

  /** Adds what was appended to the log. Returns false, and is spoilt, unless that is a few newer events. */
  extend(appended: Iterable<{ record: LogRecord }>): boolean {
    const { data } = this;
    for (const { record } of appended) {
      if (!isEvent(record) || data.ids.length >= 2 * RECENT_EVENTS || data.ids.includes(record.id)) return false;
      if (data.newest && compareRecords(record, data.newest) <= 0) return false;
      this.add(record);
    }
    return true;
  }

  /** The newest event that has two or more of the words. */
  newestMatch(words: readonly string[]): WordMatch | undefined {
    const { ids, times } = this.data;
    const lists = words.map((word) => remember(this.lists, word, () => this.eventsWith(word)));
    let newest = -1;
    const earlier: number[][] = [];
    for (const list of lists) {
      for (const other of earlier) newest = Math.max(newest, highestInBoth(list, other));
      earlier.push(list);
    }
    if (newest < Math.max(0, ids.length - RECENT_EVENTS)) return undefined;
    const shared = words.filter((_, at) => lists[at]?.includes(newest));
    return { id: ids[newest] as string, time: times[newest] as number, words: shared };
  }

  private eventsWith(word: string): number[] {
    const bucket = this.data.buckets[textKey(word) % BUCKETS] as string;
    const start = bucket.indexOf(`;${word}:`);
    if (start < 0) return [];
    const end = bucket.indexOf(';', start + 1);
    return JSON.parse(`[${bucket.slice(start + word.length + 2, end < 0 ? undefined : end)}]`);
  }

  private add(event: Event): void {
    const { id, timestamp, seq, hash, entity_path: path, reasoning = '', diff = '' } = event;
    const { ids, times, buckets } = this.data;
    const number = ids.push(id) - 1;
    times.push(timeOf(event));
    this.data.newest = { id, timestamp, seq, hash };
    // A rejection speaks of what did not happen.
    if (event.change_type === 'reject') return;
    for (const word of wordsOf(`${path} ${reasoning.slice(0, MAX_TEXT_LENGTH)} ${diff.slice(0, MAX_TEXT_LENGTH)}`)) {
      const [at, head] = [textKey(word) % BUCKETS, `;${word}:`];
      const bucket = buckets[at] as string;
      buckets[at] = bucket.includes(head) ? bucket.replace(head, `${head}${number},`) : bucket + head + number;
    }
  }
}

/** Of two falling lists; -1 if they share no number. */
function highestInBoth(a: readonly number[], b: readonly number[]): number {
  for (let inA = 0, inB = 0; inA < a.length && inB < b.length; ) {
    const difference = (a[inA] as number) - (b[inB] as number);
    if (difference === 0) return a[inA] as number;
    if (difference > 0) inA++;
    else inB++;
  }
  return -1;
}
