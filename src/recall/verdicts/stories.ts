// Stories: what was tried, what ended it, and what re-opened it.
import { filter, first, remember, take } from '../../common/collections.ts';
import { onKey } from '../../record/keys.ts';
import { type EventEntry, findEvents } from '../../record/lookup.ts';
import { compareRecords, type Event, isDeletion, isRemoval, isVerdict, timeOf } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { mergeNewestFirst, newestFirst } from '../../record/sequence.ts';
import { departuresFrom, Lineage, staysAfter } from './lineage.ts';
import { attemptsClosedBy, revertsOf, supersederOf } from './links.ts';
import { Timeline } from './timeline.ts';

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

/** How many of an old name's last changes a query on it follows to their new name. */
const MAX_FOLLOWED_AWAY = 500;

/** Tells the stories of one read. It remembers the timelines that it has walked. */
export class Storyteller {
  private readonly records: Records;
  private readonly rules: StoryRules;
  private readonly timelines = new Map<string, Timeline>();

  constructor(records: Records, rules: StoryRules) {
    this.records = records;
    this.rules = rules;
  }

  /** The newest stories on a path and under it. */
  under(path: string, limit: number): Story[] {
    const kept: Story[] = [];
    const told = new Set<string>();
    for (const entry of this.leadsOn(path)) {
      const oldestKept = kept[limit - 1];
      if (oldestKept && compareRecords(entry.record, oldestKept.subject.record) < 0) break;
      for (const story of this.involving(entry, limit)) {
        if (told.has(storyKey(story))) continue;
        told.add(storyKey(story));
        kept.splice(kept.findLastIndex(({ subject }) => newestFirst(subject, story.subject) < 0) + 1, 0, story);
        if (kept.length > limit) kept.pop();
      }
    }
    return kept;
  }

  /** The stories, at or above the floor, in which an event is the attempt or the ending. A deletion's come newest first. */
  involving(entry: EventEntry, limit = Number.POSITIVE_INFINITY): Story[] {
    const floor = CONFIDENCES.indexOf(this.rules.floor);
    return take(
      filter(this.storiesOf(entry), ({ confidence }) => CONFIDENCES.indexOf(confidence) <= floor),
      limit,
    );
  }

  /** The story of an event that is no removal, whatever its confidence. */
  of(attempt: EventEntry): Story {
    const reverted = revertsOf(this.records, attempt.record).map((revert) => this.ended(attempt, revert));
    const stated = reverted.find((story) => !story.superseder) ?? reverted[0];
    if (stated) return stated;
    const deletion = this.deletionAfter(attempt.record);
    return deletion
      ? this.ended(attempt, deletion)
      : { subject: attempt, outcome: 'active', confidence: 'proximity_low' };
  }

  /** The events that the stories on a path are found from, newest first. */
  private leadsOn(path: string): Iterable<EventEntry> {
    const lineage = new Lineage(this.records, path, 'scope');
    if (this.rules.floor === 'proximity_low') return lineage.events();
    // Every story above the lowest floor ends in a removal, and began before it.
    const removals = lineage.events('removals');
    const left = first(departuresFrom(this.records, { entity_path: path }))?.record;
    if (!left) return removals;
    // What was renamed away has its removal under the new name.
    const mayHaveLeft = ({ record }: EventEntry): boolean =>
      compareRecords(record, left) < 0 && !isRemoval(record) && record.change_type !== 'rename';
    return mergeNewestFirst([removals, take(filter(lineage.events(), mayHaveLeft), MAX_FOLLOWED_AWAY)]);
  }

  private *storiesOf(entry: EventEntry): Generator<Story> {
    const { record } = entry;
    if (isVerdict(record)) {
      const attempts = attemptsClosedBy(this.records, record);
      yield* attempts.length === 0 ? [this.ended(entry, entry)] : attempts.map((attempt) => this.of(attempt));
    } else for (const attempt of isDeletion(record) ? this.deletedBy(record) : [entry]) yield this.of(attempt);
  }

  private ended(subject: EventEntry, closer: EventEntry): Story {
    const isStated = isVerdict(closer.record);
    const superseder =
      supersederOf(this.records, closer.record) ?? (isStated ? undefined : this.revival(subject, closer));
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

  /** A supersede that names a deleted attempt. One from before the deletion was about something else. */
  private revival(attempt: EventEntry, deletion: EventEntry): EventEntry | undefined {
    const superseder = supersederOf(this.records, attempt.record);
    return superseder && compareRecords(superseder.record, deletion.record) > 0 ? superseder : undefined;
  }

  /** The first deletion of an event's entity, under whichever name it then had. */
  private deletionAfter(event: Event): EventEntry | undefined {
    for (const { path, since, leftAt } of staysAfter(this.records, event)) {
      const deletion = this.timeline('removals', path).nextAfter(since);
      if (deletion && (!leftAt || compareRecords(deletion.record, leftAt) < 0)) return deletion;
    }
    return undefined;
  }

  /** The attempts on a deletion's entity, under any of its names, less those too old for the floor. */
  private deletedBy(deletion: Event): Iterable<EventEntry> {
    if (this.rules.floor === 'exact') return [];
    const earliest = this.rules.floor === 'proximity_high' ? timeOf(deletion) - this.rules.window : -Infinity;
    const names = new Lineage(this.records, deletion.entity_path, 'exact', deletion).allNames();
    const attempts = names.map(({ path, leftAt = deletion }) => this.attemptsBefore(leftAt, path, earliest));
    // A rename is told once, by its half on the new name.
    const isTold = ({ record }: EventEntry): boolean =>
      record.change_type !== 'rename' || record.entity_path === deletion.entity_path;
    return filter(mergeNewestFirst(attempts), isTold);
  }

  /** Back to the path's deletion before that. */
  private *attemptsBefore(end: Event, path: string, earliest: number): Generator<EventEntry> {
    for (const entry of this.timeline('events', path).before(end)) {
      if (isDeletion(entry.record) || timeOf(entry.record) < earliest) return;
      if (!isRemoval(entry.record)) yield entry;
    }
  }

  /** A path's events, or of its removals the deletions. */
  private timeline(group: 'events' | 'removals', path: string): Timeline {
    const belongs = (event: Event): boolean => event.entity_path === path && (group === 'events' || isDeletion(event));
    return remember(
      this.timelines,
      `${group} ${path}`,
      () => new Timeline(findEvents(this.records, [onKey(group, path)], belongs)),
    );
  }
}

/** Tells stories apart. Twins share an id, so the hash counts too. */
export const storyKey = ({ subject: { record } }: Story): string => `${record.id} ${record.hash}`;
