// What an import left out or changed, counted by reason, so that a fault in every row takes one line to report.
import { remember } from '../common/collections.ts';

export interface Skipped {
  reason: string;
  count: number;
  /** Where in the source. For items that are not invalid, only the first few. */
  places: string[];
  /** The source is at fault, and something of it was not imported. */
  invalid: boolean;
}

const PLACES_SHOWN = 5;

export class Tally {
  private readonly skips = new Map<string, Skipped>();
  private readonly notes = new Map<string, Skipped>();

  skip(reason: string, place: string, invalid = false): void {
    count(this.skips, reason, place, invalid);
  }

  warn(note: string, place: string): void {
    count(this.notes, note, place, false);
  }

  skipped(): Skipped[] {
    return [...this.skips.values()];
  }

  warnings(): string[] {
    return [...this.notes.values()].map((note) => `${listPlaces(note)}: ${note.reason}`);
  }
}

function count(groups: Map<string, Skipped>, reason: string, place: string, invalid: boolean): void {
  const group = remember(groups, reason, () => ({ reason, count: 0, places: [], invalid }));
  if (++group.count <= PLACES_SHOWN || invalid) group.places.push(place);
}

export function listPlaces({ places, count }: Skipped): string {
  const shown = [...new Set(places.slice(0, PLACES_SHOWN))].join(', ');
  return count > PLACES_SHOWN ? `${shown} and ${count - PLACES_SHOWN} more` : shown;
}
