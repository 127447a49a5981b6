// The words of the newest events, against which every `stale_when` is matched.
import { filter, take } from '../../common/collections.ts';
import { EVENTS, textKey } from '../../record/keys.ts';
import { findEvents } from '../../record/lookup.ts';
import { compareRecords, type Event, isEvent, type LogRecord, timeOf } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { commonnessOf, termsOf, wordsOf } from '../words/words.ts';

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
  /** The words that it has. */
  shared(): string[];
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

  /** The newest event that has two or more of the words, which have spaces between them. */
  newestMatch(words: string): WordMatch | undefined {
    const { ids, times } = this.data;
    const lists = words.split(' ').map(this.listOf);
    let newest = -1;
    for (let first = 0; first < lists.length; first++) {
      for (let second = 0; second < first; second++)
        newest = highestInBoth(lists[first] as number[], lists[second] as number[], newest);
    }
    if (newest < Math.max(0, ids.length - RECENT_EVENTS)) return undefined;
    const shared = (): string[] => words.split(' ').filter((word) => this.listOf(word).includes(newest));
    return { id: ids[newest] as string, time: times[newest] as number, shared };
  }

  private readonly listOf = (word: string): number[] => {
    const list = this.lists.get(word) ?? this.eventsWith(word);
    this.lists.set(word, list);
    return list;
  };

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

/** The highest number in two falling lists, or `least` if that is higher. */
function highestInBoth(a: readonly number[], b: readonly number[], least: number): number {
  for (let inA = 0, inB = 0; inA < a.length && inB < b.length; ) {
    const ofA = a[inA] as number;
    const ofB = b[inB] as number;
    if (ofA <= least || ofB <= least) break;
    if (ofA === ofB) return ofA;
    if (ofA > ofB) inA++;
    else inB++;
  }
  return least;
}
