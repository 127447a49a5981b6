// Events filed under their words, and what each word is worth as evidence.
import { remember } from '../../common/collections.ts';
import { EVENTS, type Key, onKey, textKey } from '../../record/keys.ts';
import { type EventEntry, isEventEntry } from '../../record/lookup.ts';
import { type Event, isEvent, isRemoval } from '../../record/record.ts';
import type { Entry, KeyFamily, Records } from '../../record/records.ts';
import { type Commonness, commonnessOf, wordsOf } from './words.ts';

const MAX_PROSE_LENGTH = 4000;
const MAX_DIFF_LENGTH = 1500;
/** For each decision that a search wants from a shelf: how many pairs of a word and an event it adds up. */
const POSTINGS_EACH = 300;
/** And how many events it reads. */
const READS_EACH = 15;
const BUSY_EVENTS = 500;

/** Endings are few, and are filed apart so that the other events cannot crowd them out. */
type Shelf = 'endings' | 'attempts';
export const SHELVES: readonly Shelf[] = ['endings', 'attempts'];

const wordKey = (shelf: Shelf, word: string): Key => textKey(shelf === 'endings' ? `!${word}` : word);

/** The same for every file of one commit. */
export const decisionOf = ({ git_commit: commit = '', reasoning = '' }: Event): string => `${commit} ${reasoning}`;

export const proseOf = ({ reasoning = '', constraint = '' }: Event): string =>
  `${reasoning.slice(0, MAX_PROSE_LENGTH)}\n${constraint.slice(0, MAX_PROSE_LENGTH)}`;

/** The start of a diff, less the context lines of a patch. */
export function codeOf({ diff = '' }: Event): string {
  const start = diff.slice(0, 4 * MAX_DIFF_LENGTH);
  return (/^@@ /m.test(start) ? start.replace(/^(?![+-]).*\n?/gm, '') : start).slice(0, MAX_DIFF_LENGTH);
}

const searchedText = (event: Event): string => `${event.entity_path} ${proseOf(event)} ${codeOf(event)}`;

const WORDS: KeyFamily = {
  name: 'words-2',
  keysOf(record) {
    if (!isEvent(record)) return [];
    const shelf = isRemoval(record) ? 'endings' : 'attempts';
    return [...wordsOf(searchedText(record))].map((word) => wordKey(shelf, word));
  },
};

const PRIOR_WEIGHTS: Record<Commonness, number> = { filler: 0.2, common: 0.8, specific: 1 };
/** Rarity is judged as if the log had this many more events, so that a small log calls no word common. */
const IMAGINED_EVENTS = 500;
const LEAST_RARITY = 0.25;

/** What a word is worth before any log is read. */
export const priorWeight = (word: string): number => PRIOR_WEIGHTS[commonnessOf(word)];

export class WordIndex {
  private readonly records: Records;
  private readonly events: number;
  private readonly weights = new Map<string, number>();

  constructor(records: Records) {
    this.records = records;
    this.events = records.estimate(EVENTS) + IMAGINED_EVENTS;
  }

  /** From 0 to 1, whatever the size of the log. */
  weight(word: string): number {
    return remember(this.weights, word, () => {
      const count = SHELVES.reduce((sum, shelf) => sum + this.count(shelf, word), 0);
      const rarity = 1 - Math.log(count || 1) / Math.log(this.events);
      return priorWeight(word) * Math.max(rarity, LEAST_RARITY);
    });
  }

  /**
   * The events of a shelf whose words weigh most, and at least `minimum`: those of up to `limit` decisions, and as many
   * of each. The files of one commit are one decision.
   */
  *heaviest(shelf: Shelf, weights: ReadonlyMap<string, number>, minimum: number, limit: number): Generator<EventEntry> {
    const taken = new Map<string, number>();
    let read = 0;
    for (const entry of this.onShelf(shelf, weights, minimum, POSTINGS_EACH * limit)) {
      if (taken.size === limit || ++read > READS_EACH * limit) break;
      if (!isEventEntry(entry)) continue;
      const decision = decisionOf(entry.record);
      const count = taken.get(decision) ?? 0;
      taken.set(decision, count + 1);
      if (count < limit) yield entry;
    }
  }

  isBusy(path: string): boolean {
    return this.records.estimate(onKey('events', path)) > BUSY_EVENTS;
  }

  /** The rarest words are looked up, as far as the budget goes. Any event is taken to have the others. */
  private onShelf(
    shelf: Shelf,
    weights: ReadonlyMap<string, number>,
    minimum: number,
    budget: number,
  ): Iterable<Entry> {
    const words = [...weights]
      .map(([word, weight]) => ({ key: wordKey(shelf, word), weight, count: this.count(shelf, word) }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => a.count - b.count);
    const lookedUp = new Map<Key, number>();
    let postings = 0;
    let assumed = 0;
    for (const { key, weight, count } of words) {
      postings += count;
      if (postings <= budget) lookedUp.set(key, weight);
      else assumed += weight;
    }
    const [rarest] = words;
    if (lookedUp.size > 0 || !rarest) return this.records.weigh(WORDS, lookedUp, minimum - assumed);
    return assumed >= minimum ? this.records.find([rarest.key], WORDS) : [];
  }

  private count(shelf: Shelf, word: string): number {
    return this.records.estimate(wordKey(shelf, word), WORDS);
  }
}
