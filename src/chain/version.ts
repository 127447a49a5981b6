// One version of a log file, to be merged or rewritten: its lines by the hash that each claims, parsed only when asked about.
import { remember } from '../common/collections.ts';
import { hashRecord } from '../record/hash.ts';
import { type Damage, MAX_LINE_BYTES, parseLine } from '../record/line.ts';
import { isChained, isTombstone, type LogRecord, type Tombstone } from '../record/record.ts';

const NEWLINE = 10;
const CR = 13;
const BOM = '\xEF\xBB\xBF';
const EVENT_START = '{"change_type":"';
const HASH_START = ',"hash":"';
const HASH_LENGTH = 64;
const LINE_END = '"}';

export class LazyLine {
  readonly bytes: Buffer;
  readonly start: number;
  /** Where its newline is, or the file ends. */
  readonly end: number;
  /** From 1. */
  readonly number: number;
  /** It is an event laid out as Selvedge writes one, so its claim was read from its last bytes. */
  readonly isPlainEvent: boolean;
  /** The hash that it claims; its identity if it claims none. */
  readonly claim: string;
  private parsed: LogRecord | Damage | undefined;
  private recomputed: string | undefined;

  constructor(bytes: Buffer, start: number, end: number, number: number) {
    this.number = number;
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    const hashAt = end - LINE_END.length - HASH_LENGTH;
    this.isPlainEvent =
      hashAt > start &&
      hasAt(bytes, start, EVENT_START) &&
      hasAt(bytes, hashAt - HASH_START.length, HASH_START) &&
      hasAt(bytes, end - LINE_END.length, LINE_END);
    this.claim = this.isPlainEvent
      ? bytes.toString('latin1', hashAt, hashAt + HASH_LENGTH)
      : (this.record?.hash ?? this.identity);
  }

  /** Its bytes as they are, without its line end or the file's BOM. */
  get raw(): Buffer {
    const { bytes, start, end } = this;
    return bytes.subarray(hasAt(bytes, start, BOM) ? start + BOM.length : start, bytes[end - 1] === CR ? end - 1 : end);
  }

  /** Trimmed. A line too long to be a record is cut, and is still too long. */
  get text(): string {
    return this.bytes.toString('utf8', this.start, Math.min(this.end, this.start + 4 * MAX_LINE_BYTES)).trim();
  }

  get record(): LogRecord | undefined {
    this.parsed ??= parseLine(this.text);
    return typeof this.parsed === 'string' ? undefined : this.parsed;
  }

  /** Its recomputed hash, or its text if it is no record. */
  get identity(): string {
    this.recomputed ??= this.record ? hashRecord(this.record) : `text ${this.text}`;
    return this.recomputed;
  }

  get damage(): Damage | 'edited' | undefined {
    if (!this.record) return this.parsed as Damage;
    return this.identity === this.claim ? undefined : 'edited';
  }

  isSameAs(other: LazyLine): boolean {
    const hasSameBytes = this.bytes.compare(other.bytes, other.start, other.end, this.start, this.end) === 0;
    return hasSameBytes || this.identity === other.identity;
  }
}

/** The lines of a stretch of a file, below those of `above`. Versions of a log share the stretch that they agree on. */
export class Version {
  /** This stretch's lines that are not blank. */
  readonly lines: LazyLine[] = [];
  private readonly above: Version | undefined;
  private readonly byClaim = new Map<string, LazyLine | LazyLine[]>();
  /** For hashes that several lines claim, which may be thousands. */
  private readonly identitiesByClaim = new Map<string, Set<string>>();
  private lastNumber: number;
  private buried: Set<string> | undefined;

  constructor(bytes: Buffer, from = 0, to = bytes.length, above?: Version) {
    this.above = above;
    this.lastNumber = above?.lastNumber ?? 0;
    for (let start = from, end = from; start < to; start = end + 1) {
      end = bytes.indexOf(NEWLINE, start);
      if (end < 0) end = to;
      this.lastNumber++;
      if (start === end) continue;
      const line = new LazyLine(bytes, start, end, this.lastNumber);
      if (!line.isPlainEvent && line.text === '') continue;
      this.lines.push(line);
      const earlier = this.byClaim.get(line.claim);
      if (Array.isArray(earlier)) earlier.push(line);
      else this.byClaim.set(line.claim, earlier ? [earlier, line] : line);
    }
  }

  claiming(hash: string): LazyLine[] {
    return (this.above?.claiming(hash) ?? []).concat(this.byClaim.get(hash) ?? []);
  }

  has(line: LazyLine): boolean {
    if (this.above?.has(line)) return true;
    const claimants = this.byClaim.get(line.claim);
    if (!Array.isArray(claimants)) return claimants?.isSameAs(line) === true;
    const identities = (): Set<string> => new Set(claimants.map(({ identity }) => identity));
    return remember(this.identitiesByClaim, line.claim, identities).has(line.identity);
  }

  /** Whether a line or a tombstone accounts for a hash. */
  accountsFor(hash: string): boolean {
    return this.byClaim.has(hash) || this.above?.byClaim.has(hash) || this.tombstoned().has(hash);
  }

  tombstoned(): Set<string> {
    this.buried ??= new Set([...(this.above?.tombstoned() ?? []), ...hashesTombstonedBy(this.lines)]);
    return this.buried;
  }
}

export const hashesTombstonedBy = (lines: readonly LazyLine[]): string[] =>
  lines.flatMap((line) => (isIntactTombstone(line) ? (line.record as Tombstone).removed.map(({ hash }) => hash) : []));

const isIntactTombstone = (line: LazyLine): boolean =>
  !line.isPlainEvent && line.record !== undefined && isTombstone(line.record) && isChained(line.record) && !line.damage;

function hasAt(bytes: Buffer, at: number, latin1: string): boolean {
  for (let index = 0; index < latin1.length; index++) if (bytes[at + index] !== latin1.charCodeAt(index)) return false;
  return true;
}

/** How many bytes of whole lines all the files begin with. */
export function sharedLength(first: Buffer, ...others: Buffer[]): number {
  const shortest = Math.min(first.length, ...others.map(({ length }) => length));
  let length = 0;
  for (let step = 1 << 20; step >= 1; step >>= 1) {
    const agrees = (other: Buffer): boolean => first.compare(other, length, length + step, length, length + step) === 0;
    while (length + step <= shortest && others.every(agrees)) length += step;
  }
  return first.subarray(0, length).lastIndexOf(NEWLINE) + 1;
}
