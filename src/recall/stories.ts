// Stories: what was tried, what ended it, and what re-opened it.
import { onKey } from '../record/keys.ts';
import { type EventEntry, findEvents } from '../record/lookup.ts';
import { compareRecords, isDeletion, isRemoval, isVerdict, timeOf } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { newestFirst, remember } from '../record/sequence.ts';
import { Lineage } from './lineage.ts';
import { attemptsClosedBy, revertsOf, supersederOf } from './links.ts';

export type Outcome = 'active' | 'reverted' | 'rejected' | 'reopened';
/** `exact`: a verdict stated the outcome. The others infer it from a deletion soon, or long, after the attempt. */
export type Confidence = 'exact' | 'proximity_high' | 'proximity_low';
export const CONFIDENCES: readonly Confidence[] = ['exact', 'proximity_high', 'proximity_low'];

export interface Story {
  /** The attempt, or a verdict that closed none. */
  subject: EventEntry;
  /** The verdict or deletion that ended it. A verdict that closed nothing is its own closer. */
  closer?: EventEntry;
  superseder?: EventEntry;
  outcome: Outcome;
  confidence: Confidence;
}

export interface StoryRules {
  /** A deletion within this many milliseconds of an attempt is `proximity_high`. */
  window: number;
  /** The weakest confidence to keep. */
  floor: Confidence;
}

/** Tells the stories of one read. It remembers the timelines that it has walked. */
export class Storyteller {
  private readonly records: Records;
  private readonly rules: StoryRules;
  private readonly timelines = new Map<string, Replay<EventEntry>>();

  constructor(records: Records, rules: StoryRules) {
    this.records = records;
    this.rules = rules;
  }

  /** The newest stories on a path and under it. */
  under(path: string, limit: number): Story[] {
    const lineage = new Lineage(this.records, path, 'scope');
    const stories = new Map<string, Story>();
    const newest = (): Story[] =>
      [...stories.values()].sort((a, b) => newestFirst(a.subject, b.subject)).slice(0, limit);
    let oldestKept: Story | undefined;
    // Every story above the lowest floor ends in a removal, and began before it.
    for (const entry of lineage.events(this.rules.floor === 'proximity_low' ? 'events' : 'removals')) {
      if (oldestKept && compareRecords(entry.record, oldestKept.subject.record) < 0) break;
      const found = this.involving(entry);
      for (const story of found) stories.set(storyKey(story), story);
      if (found.length > 0 && stories.size >= limit) oldestKept = newest().at(-1);
    }
    return newest();
  }

  /** The stories, at or above the floor, in which an event is the attempt or the ending. */
  involving(entry: EventEntry): Story[] {
    const { record } = entry;
    const attempts = isVerdict(record)
      ? attemptsClosedBy(this.records, record)
      : isDeletion(record)
        ? this.deletedBy(entry)
        : [entry];
    const stories =
      isVerdict(record) && attempts.length === 0
        ? [this.ended(entry, entry)]
        : attempts.map((attempt) => this.of(attempt));
    return stories.filter(({ confidence }) => CONFIDENCES.indexOf(confidence) <= CONFIDENCES.indexOf(this.rules.floor));
  }

  /** The story of an event that is no removal, whatever its confidence. */
  of(attempt: EventEntry): Story {
    const reverted = revertsOf(this.records, attempt.record).map((revert) => this.ended(attempt, revert));
    const stated = reverted.find((story) => !story.superseder) ?? reverted[0];
    if (stated) return stated;
    let deletion: EventEntry | undefined;
    for (const removal of this.timeline('removals', attempt.record.entity_path)) {
      if (compareRecords(removal.record, attempt.record) < 0) break;
      if (isDeletion(removal.record)) deletion = removal;
    }
    return deletion
      ? this.ended(attempt, deletion)
      : { subject: attempt, outcome: 'active', confidence: 'proximity_low' };
  }

  private ended(subject: EventEntry, closer: EventEntry): Story {
    const isStated = isVerdict(closer.record);
    const superseder =
      supersederOf(this.records, closer.record) ?? (isStated ? undefined : supersederOf(this.records, subject.record));
    const isSoon = timeOf(closer.record) - timeOf(subject.record) <= this.rules.window;
    const outcome = superseder ? 'reopened' : closer.record.change_type === 'reject' ? 'rejected' : 'reverted';
    return {
      subject,
      closer,
      superseder,
      outcome,
      confidence: isStated ? 'exact' : isSoon ? 'proximity_high' : 'proximity_low',
    };
  }

  /** The attempts on a deletion's path since the deletion before it, less those too old for the floor. */
  private deletedBy({ record: deletion }: EventEntry): EventEntry[] {
    const attempts: EventEntry[] = [];
    if (this.rules.floor === 'exact') return attempts;
    const earliest = this.rules.floor === 'proximity_high' ? timeOf(deletion) - this.rules.window : -Infinity;
    for (const entry of this.timeline('events', deletion.entity_path)) {
      if (compareRecords(entry.record, deletion) >= 0) continue;
      if (isDeletion(entry.record) || timeOf(entry.record) < earliest) break;
      if (!isRemoval(entry.record)) attempts.push(entry);
    }
    return attempts;
  }

  private timeline(group: 'events' | 'removals', path: string): Iterable<EventEntry> {
    return remember(
      this.timelines,
      `${group} ${path}`,
      () => new Replay(findEvents(this.records, [onKey(group, path)], (event) => event.entity_path === path)),
    );
  }
}

/** Tells stories apart. Twins share an id, so the hash counts too. */
export const storyKey = ({ subject: { record } }: Story): string => `${record.id} ${record.hash}`;

/** A sequence that can be walked many times, and is read once, only as far as anyone walks. */
class Replay<T> implements Iterable<T> {
  private readonly seen: T[] = [];
  private readonly rest: Iterator<T>;

  constructor(items: Iterable<T>) {
    this.rest = items[Symbol.iterator]();
  }

  *[Symbol.iterator](): Generator<T> {
    for (let at = 0; ; at++) {
      if (at === this.seen.length) {
        const next = this.rest.next();
        if (next.done) return;
        this.seen.push(next.value);
      }
      yield this.seen[at] as T;
    }
  }
}
