import type { EventEntry } from '../../record/lookup.ts';
import { compareRecords, type Event } from '../../record/record.ts';

/** Events, newest first, that are read once and only as far back as anyone asks, and then searched by halving. */
export class Timeline {
  private readonly seen: EventEntry[] = [];
  private readonly rest: Iterator<EventEntry>;

  constructor(newestFirst: Iterable<EventEntry>) {
    this.rest = newestFirst[Symbol.iterator]();
  }

  /** The earliest that is later than an event. */
  nextAfter(event: Event): EventEntry | undefined {
    return this.seen[this.countAfter(event) - 1];
  }

  /** Those earlier than an event, newest first. */
  *before(event: Event): Generator<EventEntry> {
    for (let index = this.countAfter(event); index < this.seen.length || this.readOne(); index++) {
      const entry = this.seen[index] as EventEntry;
      if (compareRecords(entry.record, event) < 0) yield entry;
    }
  }

  private countAfter(event: Event): number {
    const isLater = (index: number): boolean => compareRecords((this.seen[index] as EventEntry).record, event) > 0;
    while ((this.seen.length === 0 || isLater(this.seen.length - 1)) && this.readOne());
    let low = 0;
    for (let high = this.seen.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (isLater(middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private readOne(): boolean {
    const next = this.rest.next();
    if (!next.done) this.seen.push(next.value);
    return !next.done;
  }
}
