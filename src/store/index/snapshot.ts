// The lines of one state of the log, looked up through the index.
import { headsOf } from '../../chain/heads.ts';
import type { Head } from '../../chain/link.ts';
import { filter, first, remember } from '../../common/collections.ts';
import { DAMAGED, EVENTS, FUTURE, type Key, OTHER_KINDS } from '../../record/keys.ts';
import { type Damage, parseLine, parseLineQuickly } from '../../record/line.ts';
import type { Line, Lines } from '../../record/lines.ts';
import type { LogRecord } from '../../record/record.ts';
import type { KeyFamily } from '../../record/records.ts';
import { mergeNewestFirst, newestFirst } from '../../record/sequence.ts';
import { eachLine, type LogFiles, Outdated } from '../log-files.ts';
import type { Cache } from './cache.ts';
import { type Manifest, type Mark, unchangedSince } from './manifest.ts';
import { patternFor, scan, scanForText } from './scan.ts';
import type { IndexContext, Segment } from './segment.ts';
import type { IndexState } from './update.ts';

const MAX_KEPT_BYTES = 8 * 1024 * 1024;
/** Up to this many lines are put in order by reading them; more, by walking the index. */
const FEW_LINES = 200;
const SAMPLE_BYTES = 128 * 1024;
const COMMON_IN_SAMPLE = 10;
const NEWEST_LINES = 1000;
const MAX_SCANNED_HASHES = 32;
const EVERY_RECORD = [EVENTS, OTHER_KINDS, FUTURE];

export class Snapshot implements Lines {
  readonly log: LogFiles;
  readonly cache: Cache;
  readonly manifest: Manifest;
  readonly repeats: ReadonlySet<Key>;
  private readonly segments: Segment[];
  private readonly loaded = new Map<number, Line | undefined>();
  private loadedBytes = 0;
  /** Lines that were filed as records, and turned out on a closer read to be damaged. */
  private readonly doubtful = new Map<number, Damage>();

  constructor({ log, cache }: IndexContext, { manifest, segments }: IndexState) {
    this.log = log;
    this.cache = cache;
    this.manifest = manifest;
    this.segments = segments;
    this.repeats = new Set(manifest.repeats);
  }

  *find(keys: readonly Key[], family?: KeyFamily): Generator<Line> {
    const lists: Iterable<Line>[] = [];
    for (const segment of this.segments) {
      for (const key of keys) {
        const positions = segment.positions(key, family);
        if (positions) lists.push(this.load(positions));
      }
    }
    if (lists.length === 0) return;
    let previous = -1;
    for (const line of mergeNewestFirst(lists)) {
      if (line.position !== previous) yield line;
      previous = line.position;
    }
  }

  count(key: Key, family?: KeyFamily): number {
    return this.segments.reduce((sum, segment) => sum + segment.count(key, family), 0);
  }

  weigh(family: KeyFamily, weights: ReadonlyMap<Key, number>, minimum: number): Map<number, Iterable<Line>> {
    const totals = new Map<number, number>();
    // Heaviest first: once the keys that are left cannot reach the minimum, they bring in no new line.
    let remaining = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
    const lists = [...weights].map(([key, weight]) => ({
      weight,
      positions: this.segments.map((segment) => segment.allPositions(key, family)),
    }));
    for (const { weight, positions } of lists.toSorted((a, b) => b.weight - a.weight)) {
      if (remaining < minimum * (1 - 1e-9)) break;
      for (const list of positions) for (const position of list) totals.set(position, 0);
      remaining -= weight;
    }
    for (const { weight, positions } of lists) {
      for (const list of positions) {
        for (const position of list) {
          const total = totals.get(position);
          if (total !== undefined) totals.set(position, total + weight);
        }
      }
    }
    const groups = new Map<number, number[]>();
    for (const [position, total] of totals) if (total >= minimum) remember(groups, total, () => []).push(position);
    return new Map([...groups].map(([total, positions]) => [total, this.inOrder(positions)]));
  }

  *containing(text: string): Generator<Line> {
    if (text === '') return yield* this.find(EVERY_RECORD);
    // Whoever looks for a common word is satisfied by the newest records, long before a scan would end.
    const isCommon = scanForText(this.log, text, this.lineStartNear(SAMPLE_BYTES)).length >= COMMON_IN_SAMPLE;
    const given = new Set<number>();
    for (const line of isCommon ? this.find(EVERY_RECORD) : []) {
      yield line;
      if (given.add(line.position).size === NEWEST_LINES) break;
    }
    yield* this.inOrder(scanForText(this.log, text).filter((position) => !given.has(position)));
  }

  /** The records from a position to the end, in the order of the files. */
  *from(position: number): Generator<Line> {
    for (const block of this.log.blocks(position)) {
      const lines: Line[] = [];
      eachLine(block, (text, at) => {
        const record = parseLine(text);
        if (typeof record !== 'string') lines.push({ record, stored: record, position: at });
      });
      yield* lines;
    }
  }

  heads(): Head[] {
    const { head, headCandidates } = this.manifest;
    if (head) return [head];
    const candidates = new Set(headCandidates);
    if (candidates.size === 0) return [];
    const last =
      candidates.size === 1
        ? first(filter(this.last(8192), ({ record }) => candidates.has(record.hash ?? '')))
        : undefined;
    if (last) return headsOf([last.record]);
    return headsOf(this.mentioning(headCandidates)).filter(({ hash }) => candidates.has(hash));
  }

  /** At least the records that have, name or remove one of these hashes. */
  mentioning(hashes: readonly string[]): LogRecord[] {
    const sought = new Set(hashes);
    const isFew = sought.size <= MAX_SCANNED_HASHES;
    const lines = isFew ? this.parse(scan(this.log, [...sought].map(patternFor).join('|'))) : this.from(0);
    const bears = ({ record }: Line): boolean =>
      record.kind !== undefined || [record.hash, ...(record.prev ?? [])].some((hash) => sought.has(hash ?? ''));
    return sought.size === 0 ? [] : [...filter(lines, bears)].map(({ record }) => record);
  }

  /** The records in about the last `bytes` of the log. */
  last(bytes: number): Generator<Line> {
    return this.from(this.lineStartNear(bytes));
  }

  /** How many lines are known not to be records, and what is wrong with the first. */
  damage(): { count: number; first: Damage } | undefined {
    const count = this.count(DAMAGED) + this.doubtful.size;
    if (count === 0) return undefined;
    const position = first(this.segments.flatMap((segment) => first(segment.positions(DAMAGED) ?? []) ?? []));
    return {
      count,
      first: (position === undefined ? first(this.doubtful.values()) : parseLine(this.log.lineAt(position))) as Damage,
    };
  }

  mark(): Mark {
    return { epoch: this.manifest.epochs.at(-1)?.name ?? '', size: this.log.size };
  }

  isAt(mark: Mark | undefined): boolean {
    return mark?.epoch === this.mark().epoch && mark.size === this.log.size;
  }

  /** The position up to which the log is still as it was at a mark. */
  unchangedSince(mark: Mark | undefined): number {
    return Math.min(unchangedSince(this.manifest, mark), this.log.size);
  }

  /** Whether all that the log held at a mark is still there. */
  hasOnlyGrownSince(mark: Mark): boolean {
    return this.unchangedSince(mark) >= mark.size - 1;
  }

  close(): void {
    this.log.close();
    this.cache.close();
  }

  /** The start of the first whole line in the last `bytes` of the log. */
  private lineStartNear(bytes: number): number {
    const start = Math.max(0, this.log.size - bytes);
    return start === 0 ? 0 : start + this.log.read(start, Buffer.allocUnsafe(bytes)).indexOf(10) + 1;
  }

  private *inOrder(positions: number[]): Generator<Line> {
    if (positions.length <= FEW_LINES) return yield* [...this.parse(positions)].sort(newestFirst);
    const wanted = new Set(positions);
    const walk = (segment: Segment, key: Key): Iterable<Line> =>
      this.load(backwards(segment.allPositions(key), wanted));
    yield* mergeNewestFirst(this.segments.flatMap((segment) => EVERY_RECORD.map((key) => walk(segment, key))));
  }

  /** The records at positions that the index gave. */
  private *load(positions: Iterable<number>): Generator<Line> {
    for (const position of positions) {
      const line = this.lineAt(position);
      if (line) yield line;
      else if (!this.doubtful.has(position)) throw new Outdated('index');
    }
  }

  /** The records at positions where there may be none. */
  private *parse(positions: number[]): Generator<Line> {
    for (const position of positions) {
      const line = this.lineAt(position);
      if (line) yield line;
    }
  }

  private lineAt(position: number): Line | undefined {
    if (this.loaded.has(position)) return this.loaded.get(position);
    const text = this.log.lineAt(position);
    const record = parseLine(text);
    if (typeof record === 'string' && typeof parseLineQuickly(text) !== 'string') this.doubtful.set(position, record);
    const line = typeof record === 'string' ? undefined : { record, stored: record, position };
    this.loadedBytes += text.length;
    if (this.loadedBytes > MAX_KEPT_BYTES) {
      this.loaded.clear();
      this.loadedBytes = 0;
    }
    this.loaded.set(position, line);
    return line;
  }
}

function* backwards(positions: Uint32Array, wanted: ReadonlySet<number>): Generator<number> {
  for (let at = positions.length - 1; at >= 0; at--)
    if (wanted.has(positions[at] as number)) yield positions[at] as number;
}
