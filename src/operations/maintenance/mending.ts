// The store's files while a repair is being planned: the steps that need nothing but the lines themselves.
import { type ChainReport, checkChain, type Finding } from '../../chain/check.ts';
import type { Edge } from '../../chain/edges.ts';
import { headsOf } from '../../chain/heads.ts';
import { graftFor, link } from '../../chain/link.ts';
import { parentsFirst } from '../../chain/order.ts';
import { hashesTombstonedBy, type LazyLine } from '../../chain/version.ts';
import { type ChainedRecord, isChained, isEvent, isFuture, type LogRecord } from '../../record/record.ts';
import { LOG_NAME } from '../../store/locate.ts';
import { type FileLines, recordsOf, toLine } from './file-lines.ts';

/**
 * - `remove`: the line is taken out. `why` is a kind of damage, `duplicate`, `edited`, `unchained` or `tombstoned`.
 * - `restore`: a record is put back. `why` is `lost` or `edited`; `source` is a commit, or `journal`.
 * - `chain`: a line typed by hand gets chain fields.
 * - `reorder`: the line moves above its child.
 * - `graft`: a missing parent is excused. `why` is `left_behind` or `not_found`.
 */
export interface RepairStep {
  action: 'remove' | 'restore' | 'chain' | 'reorder' | 'graft';
  why?: string;
  file: string;
  /** As the file is before the repair. Missing for a line that is added. */
  line?: number;
  id?: string;
  entity?: string;
  source?: string;
}

/** An intact record from outside the files. */
export interface Original {
  line: LazyLine;
  source: string;
}

export class Mending {
  readonly files: FileLines;
  readonly steps: RepairStep[] = [];
  readonly takenOut: LazyLine[] = [];
  /** Records that the repair itself chained. */
  readonly chained: ChainedRecord[] = [];
  /** The file that new lines go to. */
  readonly target: string;

  constructor(files: FileLines, target: string) {
    this.files = new Map([
      [target, []],
      ...[...files].map(([name, lines]): [string, LazyLine[]] => [name, [...lines]]),
    ]);
    this.target = target;
  }

  get lines(): LazyLine[] {
    return [...this.files.values()].flat();
  }

  /** Takes out each line for which `reason` gives one. */
  remove(reason: (line: LazyLine, file: string) => string | undefined): void {
    for (const [file, lines] of this.files) {
      const kept = lines.filter((line) => {
        const why = reason(line, file);
        if (why) this.note({ action: 'remove', why, file, line: line.number }, line.record);
        // A removed record's text must not live on in the file of what was taken out.
        if (why && why !== 'tombstoned') this.takenOut.push(line);
        return !why;
      });
      this.files.set(file, kept);
    }
  }

  /** Lines that are no records, repeats within a file, and lines that a tombstone names, unless their file is frozen. */
  removeClutter(frozen: ReadonlySet<string>): void {
    const tombstoned = new Set(hashesTombstonedBy(this.lines));
    const seen = new Set<string>();
    this.remove((line, file) => {
      if (!line.record) return line.damage;
      if (tombstoned.has(line.claim) && (line.damage || !frozen.has(file))) return 'tombstoned';
      const key = `${file} ${line.claim} ${line.identity}`;
      return seen.has(key) ? 'duplicate' : void seen.add(key);
    });
  }

  /** Adds the originals that the files lack. One that a line claims to be takes that line's place. */
  restore(originals: readonly Original[]): void {
    const { lines } = this;
    const held = new Set([...lines.filter(isSound).map(({ claim }) => claim), ...hashesTombstonedBy(lines)]);
    const places = new Map<string | undefined, { file: string; lines: LazyLine[]; at: number }>();
    for (const [file, lines] of this.files) {
      for (const [at, line] of lines.entries()) if (line.damage) places.set(line.record?.hash, { file, lines, at });
    }
    for (const { line, source } of originals) {
      if (held.has(line.claim)) continue;
      held.add(line.claim);
      const place = places.get(line.claim);
      const edited = place?.lines.splice(place.at, 1, line)[0];
      if (edited) this.takenOut.push(edited);
      else this.append(line);
      const where = { file: place?.file ?? this.target, line: edited?.number };
      this.note({ action: 'restore', why: edited ? 'edited' : 'lost', ...where, source }, line.record);
    }
  }

  /** Edited and unchained lines whose record is there intact, by its hash or its id. */
  removeImpostors(): void {
    const sound = new Set(recordsOf(this.lines.filter(isSound)).flatMap(({ hash, id }) => [hash, id]));
    this.remove((line) => {
      if (isSound(line) || !(sound.has(line.claim) || sound.has(line.record?.id))) return undefined;
      return line.damage ?? 'unchained';
    });
  }

  graft(edges: readonly Edge[], why: string): void {
    const children = new Map(this.lines.map(({ claim, record }) => [claim, record]));
    for (const { child, parent } of edges) {
      this.append(toLine(graftFor(child, parent)));
      this.note({ action: 'graft', why, file: this.target }, children.get(child));
    }
  }

  /** Only events are chained: a tombstone, an amend or a graft that was typed by hand must never take effect. */
  chainTyped(): void {
    const tombstoned = new Set(hashesTombstonedBy(this.lines));
    const isTyped = ({ record, claim }: LazyLine): boolean =>
      record !== undefined && !isChained(record) && !isFuture(record) && !tombstoned.has(claim);
    this.remove((line) => (isTyped(line) && line.record?.kind !== undefined ? 'unchained' : undefined));
    let heads = headsOf(recordsOf(this.lines.filter(isSound)));
    for (const [file, lines] of this.files) {
      this.files.set(
        file,
        lines.filter((line) => !isTyped(line)),
      );
      for (const line of lines.filter(isTyped)) {
        const typed = line.record as LogRecord;
        const record = link({ ...typed, id: typed.id }, heads);
        heads = [record];
        this.chained.push(record);
        this.takenOut.push(line);
        this.note({ action: 'chain', file, line: line.number }, typed);
      }
    }
    for (const record of this.chained) this.append(toLine(record));
  }

  /** `original` tells the lines that were in the files, whose moves are worth a step. */
  putInOrder(original: ReadonlySet<LazyLine>): void {
    for (const [file, lines] of this.files) {
      const ordered = parentsFirst(lines);
      this.files.set(file, ordered);
      let lowest = Number.POSITIVE_INFINITY;
      for (const line of ordered.filter((line) => original.has(line)).reverse()) {
        if (line.number > lowest) this.note({ action: 'reorder', file, line: line.number }, line.record);
        else lowest = line.number;
      }
    }
  }

  /** The chain as it would now be. */
  check(): ChainReport {
    const all = [...this.files].flatMap(([file, lines]) => lines.map(({ text }, at) => ({ file, line: at + 1, text })));
    return checkChain(
      all.map((line, position) => ({ ...line, position })),
      (position) => all[position]?.text ?? '',
    );
  }

  private append(line: LazyLine): void {
    this.files.get(this.target)?.push(line);
  }

  private note(step: RepairStep, record: LogRecord | undefined): void {
    this.steps.push({ ...step, id: record?.id, entity: record && isEvent(record) ? record.entity_path : undefined });
  }
}

/** Chained, and true to its hash. */
export const isSound = ({ record, damage }: LazyLine): boolean => record !== undefined && isChained(record) && !damage;

const HARMLESS = new Set<Finding['code']>(['unchained', 'twin', 'future']);

/** A parent that is missing from outside an incoming file needs only a fold. */
export const needsRepair = ({ code, file, outside }: Finding): boolean =>
  !HARMLESS.has(code) && !(code === 'missing_parent' && outside && file !== LOG_NAME);
