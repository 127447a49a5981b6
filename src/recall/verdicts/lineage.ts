// Following renames: the names that an entity, or what lies under it, had before.
import { ancestorLengths, inScope } from '../../record/entity.ts';
import { type Key, onKey, type PathGroup, underKey } from '../../record/keys.ts';
import { type EventEntry, findEvents } from '../../record/lookup.ts';
import { compareRecords, type Event, isAddition, renamedFrom } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';

/** `exact`: the entity alone. `scope`: also what lies under it. */
export type Reach = 'exact' | 'scope';

interface Name {
  path: string;
  /** The event with which another entity took the name over. */
  until?: Event;
}

/** A folder that was renamed into itself would otherwise have no end of names. */
const MAX_NAMES = 10_000;
const MAX_RENAMES_IN_A_ROW = 64;
/** Every name reads the renames of the folders above it again. */
const MAX_RECORDS_READ = 50_000;

/** The paths that an entity lies under. */
export const parentsOf = (entity: Pick<Event, 'entity_path' | 'entity_type'>): string[] =>
  ancestorLengths(entity).map((length) => entity.entity_path.slice(0, length));

export class Lineage {
  private readonly records: Records;
  private readonly reach: Reach;
  private readonly names = new Map<string, Name>();
  private recordsRead = 0;

  constructor(records: Records, path: string, reach: Reach) {
    this.records = records;
    this.reach = reach;
    this.follow({ path }, undefined, 0);
  }

  /** The events of a group, under any of the names, newest first. */
  events(group: PathGroup = 'events'): Generator<EventEntry> {
    return findEvents(
      this.records,
      [...this.names.keys()].flatMap((path) => this.keys(group, path)),
      (event) => this.has(event),
    );
  }

  has(event: Event): boolean {
    const paths = this.reach === 'exact' ? [event.entity_path] : [event.entity_path, ...parentsOf(event)];
    return paths.some((candidate) => {
      const name = this.names.get(candidate);
      return name !== undefined && (!name.until || compareRecords(event, name.until) < 0);
    });
  }

  private keys(group: PathGroup, path: string): Key[] {
    return this.reach === 'exact' ? [onKey(group, path)] : [onKey(group, path), underKey(group, path)];
  }

  /** `leftAt` is the rename by which the entity gave this name up: only earlier renames brought it here. */
  private follow(name: Name, leftAt: Event | undefined, depth: number): void {
    this.names.set(name.path, name);
    if (this.names.size >= MAX_NAMES || depth >= MAX_RENAMES_IN_A_ROW) return;
    const { path } = name;
    const parents = parentsOf({ entity_path: path });
    const keys = [...this.keys('arrivals', path), ...parents.map((parent) => onKey('arrivals', parent))];
    for (const { record: arrival } of findEvents(this.records, keys)) {
      if (++this.recordsRead > MAX_RECORDS_READ) return;
      const from = renamedFrom(arrival);
      if (from === undefined || (leftAt && compareRecords(arrival, leftAt) >= 0)) continue;
      const to = arrival.entity_path;
      const isOwn = to === path || (this.reach === 'scope' && inScope(arrival, path));
      if (!isOwn && !parents.includes(to)) continue;
      const oldPath = isOwn ? from : from + path.slice(to.length);
      if (this.names.has(oldPath)) continue;
      this.follow({ path: oldPath, until: this.takeover(from, arrival) }, arrival, depth + 1);
    }
  }

  private takeover(oldPath: string, rename: Event): Event | undefined {
    let earliest: Event | undefined;
    for (const { record } of findEvents(this.records, [onKey('additions', oldPath)])) {
      if (compareRecords(record, rename) <= 0) break;
      this.recordsRead++;
      if (record.entity_path === oldPath && isAddition(record)) earliest = record;
    }
    return earliest;
  }
}
