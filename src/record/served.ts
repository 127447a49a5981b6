// From lines to the records that readers see. The rules:
//   1. Lines with one id and one content are one record; the lowest intact hash stands for them.
//   2. Lines with one id and different contents are twins. All are served.
//   3. A tombstone hides the ids it names. A redaction serves what it kept in their place.
//   4. An amend respells an event's path. The newest one wins.
// Only an intact tombstone or amend has an effect, so that a typed or edited line cannot hide a verdict.
import { remember } from '../common/collections.ts';
import { contentOf, isIntact } from './hash.ts';
import { idKey, type Key, keysOf, REWRITES } from './keys.ts';
import { hasKnownShape } from './line.ts';
import { type Line, type Lines, linesInMemory } from './lines.ts';
import { compareText, isAmend, isChained, isEvent, isTombstone, type LogRecord } from './record.ts';
import type { Entry, KeyFamily, Records, View } from './records.ts';
import { mergeNewestFirst } from './sequence.ts';

export class ServedRecords implements Records {
  protected readonly lines: Lines;
  /** Records that no line holds as they are served: amended, redacted, or from outside the log. */
  private readonly overlay: Lines | undefined;
  private readonly rewritten = new Map<string, Line[]>();
  private readonly byId = new Map<string, Map<number, Line>>();

  /** `extras` are served beside the lines. Their ids must not be among the lines'. */
  constructor(lines: Lines, extras: readonly Entry[] = []) {
    this.lines = lines;
    for (const line of [...lines.find([REWRITES])].reverse()) if (isTrusted(line.record)) this.rewrite(line);
    const overlay = [...[...this.rewritten.values()].flat(), ...extras.map((entry) => ({ ...entry, position: -1 }))];
    this.overlay = overlay.length > 0 ? linesInMemory(overlay) : undefined;
  }

  find(keys: readonly Key[], family?: KeyFamily): Iterable<Line> {
    return this.serve(this.lines.find(keys, family), this.overlay?.find(keys, family));
  }

  containing(text: string): Iterable<Line> {
    return this.serve(this.lines.containing(text), this.overlay?.containing(text));
  }

  *weigh(family: KeyFamily, weights: ReadonlyMap<Key, number>, minimum: number): Iterable<Line> {
    const own = this.lines.weigh(family, weights, minimum);
    const added = this.overlay?.weigh(family, weights, minimum);
    const totals = [...new Set([...own.keys(), ...(added?.keys() ?? [])])].sort((a, b) => b - a);
    for (const total of totals) yield* this.serve(own.get(total) ?? [], added?.get(total));
  }

  estimate(key: Key, family?: KeyFamily): number {
    return this.lines.count(key, family) + (this.overlay?.count(key, family) ?? 0);
  }

  count(key: Key): number {
    const unserved = new Set<number>();
    for (const irregular of [...this.lines.repeats, ...[...this.rewritten.keys()].map(idKey)]) {
      for (const line of this.lines.find([irregular])) {
        if (!this.servedAs(line) && keysOf(line.record).includes(key)) unserved.add(line.position);
      }
    }
    return this.estimate(key) - unserved.size;
  }

  view<T>(view: View<T>): T[] {
    const groups = [...groupsOf(view, this.find(view.seeds))].sort();
    return groups.map((group) => view.compute(this, group)).filter((value) => value !== undefined);
  }

  private serve(lines: Iterable<Line>, added: Iterable<Line> | undefined): Iterable<Line> {
    const served = this.lines.repeats.size + this.rewritten.size === 0 ? lines : this.eachServed(lines);
    return added ? mergeNewestFirst([served, added]) : served;
  }

  private *eachServed(lines: Iterable<Line>): Generator<Line> {
    for (const line of lines) {
      const served = this.servedAs(line);
      if (served) yield served;
    }
  }

  private servedAs(line: Line): Line | undefined {
    const { id } = line.record;
    if (this.rewritten.has(id)) return undefined;
    if (!this.lines.repeats.has(idKey(id))) return line;
    return this.resolve(id).get(line.position);
  }

  /** Rules 1 to 3, for one id. The lines are keyed by position. */
  private resolve(id: string): Map<number, Line> {
    return remember(this.byId, id, () => {
      const lines = [...this.lines.find([idKey(id)])];
      if (lines.some(({ record }) => removes(record, id))) return new Map();
      const byContent = new Map<string, Line>();
      for (const line of inPrecedence(lines.filter(({ record }) => record.id === id))) {
        remember(byContent, contentOf(line.record), () => line);
      }
      const labelled = (line: Line): Line => (byContent.size > 1 ? { ...line, twin: true } : line);
      return new Map([...byContent.values()].map((line) => [line.position, labelled(line)]));
    });
  }

  /** Called oldest first. */
  private rewrite(line: Line): void {
    const { record } = line;
    if (isAmend(record)) {
      for (const { id, entity_path } of record.paths) {
        const respell = (old: Line): Line =>
          isEvent(old.record) ? { ...old, record: { ...old.record, id, entity_path } as LogRecord } : old;
        this.rewritten.set(id, (this.rewritten.get(id) ?? [...this.resolve(id).values()]).map(respell));
      }
    } else if (isTombstone(record) && record.kept) {
      const kept = record.kept as unknown as LogRecord;
      const removed = record.removed.find(({ id }) => id === kept.id);
      if (!removed || !hasKnownShape(kept)) return;
      const isPruned = [...this.lines.find([idKey(kept.id)])].some(
        (other) => removes(other.record, kept.id) && isTombstone(other.record) && !other.record.kept,
      );
      const served = { ...kept, seq: removed.seq, prev: removed.prev, hash: removed.hash };
      this.rewritten.set(kept.id, isPruned ? [] : [{ ...line, record: served, redacted: true }]);
    }
  }
}

const isTrusted = (record: LogRecord): boolean => isChained(record) && isIntact(record);

/** Whether a record is a tombstone that hides this id. */
export const removes = (record: LogRecord, id: string): boolean =>
  isTombstone(record) && record.removed.some((line) => line.id === id) && isTrusted(record);

function inPrecedence(lines: Line[]): Line[] {
  const trusted = new Set(lines.length > 1 ? lines.filter(({ record }) => isTrusted(record)) : []);
  return lines.sort(
    (a, b) =>
      Number(trusted.has(b)) - Number(trusted.has(a)) ||
      compareText(a.record.hash ?? '', b.record.hash ?? '') ||
      a.position - b.position,
  );
}

export function groupsOf<T>(view: View<T>, seeds: Iterable<Entry>): Set<string> {
  const groups = new Set<string>();
  for (const { record } of seeds) {
    const group = view.groupOf(record);
    if (group !== undefined) groups.add(group);
  }
  return groups;
}

/** Records over an array, with no index: for another revision's log, or as the plain read that the index must equal. */
export function recordsInMemory(records: readonly LogRecord[], extras?: readonly Entry[]): Records {
  return new ServedRecords(
    linesInMemory(records.map((record, position) => ({ record, stored: record, position }))),
    extras,
  );
}
