// Following renames: the names that an entity, or what lies under it, had before, and the names that it got later.
import { ancestorLengths, inScope } from '../../record/entity.ts';
import { type Key, onKey, type PathGroup, underKey } from '../../record/keys.ts';
import { type EventEntry, findEvents } from '../../record/lookup.ts';
import { compareRecords, type Event, isAddition, renamedFrom } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';

/** `exact`: the entity alone. `scope`: also what lies under it. */
export type Reach = 'exact' | 'scope';

export interface Name {
  path: string;
  /** The event with which another entity took the name over. */
  until?: Event;
  /** The rename by which the entity gave the name up: only earlier renames brought it there. */
  leftAt?: Event;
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

  /** With `before`, later renames do not count. */
  constructor(records: Records, path: string, reach: Reach, before?: Event) {
    this.records = records;
    this.reach = reach;
    this.follow({ path, leftAt: before }, 0);
  }

  /** Its own name first. */
  allNames(): Name[] {
    return [...this.names.values()];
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

  private follow(name: Name, depth: number): void {
    this.names.set(name.path, name);
    if (this.names.size >= MAX_NAMES || depth >= MAX_RENAMES_IN_A_ROW) return;
    const { path, leftAt } = name;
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
      this.follow({ path: oldPath, until: this.takeover(from, arrival), leftAt: arrival }, depth + 1);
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

/** The renames that took an entity from a name, by itself or with its folder or table. Newest first. */
export function departuresFrom(
  records: Records,
  entity: Pick<Event, 'entity_path' | 'entity_type'>,
): Iterable<EventEntry> {
  const names = [entity.entity_path, ...parentsOf(entity)];
  const keys = names.map((name) => onKey('departures', name));
  return findEvents(records, keys, (event) => names.includes(renamedFrom(event) ?? ''));
}

/** A name that an entity had from one event on, and up to the rename that took it elsewhere, if one did. */
export interface Stay {
  path: string;
  since: Event;
  leftAt: Event | undefined;
}

/** The name that an event gives its entity, and then each that it got later, by its own rename or its folder's or table's. */
export function* staysAfter(records: Records, event: Event): Generator<Stay> {
  let [path, since] = [event.entity_path, event];
  for (let renames = 0; renames <= MAX_RENAMES_IN_A_ROW; renames++) {
    let leftAt: Event | undefined;
    for (const { record } of departuresFrom(records, { entity_path: path, entity_type: event.entity_type })) {
      if (compareRecords(record, since) <= 0) break;
      leftAt = record;
    }
    yield { path, since, leftAt };
    if (!leftAt) return;
    [path, since] = [leftAt.entity_path + path.slice(renamedFrom(leftAt)?.length), leftAt];
  }
}
