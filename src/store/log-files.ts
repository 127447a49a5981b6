// The log and the incoming files, read as one stream of bytes: each file, then a newline.
// A position is an offset in that stream.
import { isAscii } from 'node:buffer';
import { closeSync, fstatSync, openSync, readdirSync, readSync, type Stats } from 'node:fs';
import type { CheckedLine } from '../chain/check.ts';
import { SelvedgeError } from '../record/error.ts';
import { MAX_LINE_BYTES } from '../record/line.ts';
import { checksum } from './checksum.ts';
import { errorCode, refuseLink } from './files.ts';
import { INCOMING_NAME, LOG_NAME, lookAt, under } from './locate.ts';

export const MAX_LOG_BYTES = 2 ** 31 - 1;
const BLOCK_BYTES = 128 * 1024;
const MAX_OPEN_FILES = 32;
const NEWLINE = 10;
/** Room for most lines, used again for each. */
const LINE = Buffer.allocUnsafe(2048);
/** Stands for a line that is too long to load; the line parser refuses it for its length. */
const overlongLine = (): string => '?'.repeat(MAX_LINE_BYTES + 1);

/** What was being read changed or cannot be trusted. The read is started again. */
export class Outdated extends Error {
  readonly what: 'log' | 'index';

  constructor(what: 'log' | 'index') {
    super(`The ${what} changed while it was being read.`);
    this.what = what;
  }
}

/** What is different once a file has been written to, or replaced. */
export type FileState = Pick<Stats, 'size' | 'mtimeMs' | 'ctimeMs' | 'ino'>;

export interface LogFile extends FileState {
  /** Relative to the store, with forward slashes. */
  name: string;
  start: number;
}

/** Whole lines. `bytes` is valid until the next block is read, and is undefined for one overlong line. */
export interface Block {
  start: number;
  end: number;
  bytes: Buffer | undefined;
}

export const signatureOf = (stats: FileState): string => `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;

export class LogFiles {
  readonly dir: string;
  readonly files: LogFile[] = [];
  readonly size: number = 0;
  /** Equal signatures mean equal bytes. */
  readonly signature: string;
  private readonly open = new Map<LogFile, number>();

  /** The files as they are now, unless the caller knows their states. */
  constructor(dir: string, states: readonly NamedState[] = statesIn(dir)) {
    this.dir = dir;
    const numbers = new Float64Array(4 * states.length);
    for (const { name, size, mtimeMs, ctimeMs, ino } of states) {
      numbers.set([size, mtimeMs, ctimeMs, ino], 4 * this.files.length);
      this.files.push({ name, start: this.size, size, mtimeMs, ctimeMs, ino });
      this.size += size + 1;
    }
    // Spelling out the states of hundreds of incoming files would take as long as asking for them.
    const first = states[0] && `${states[0].name} ${signatureOf(states[0])}`;
    this.signature = `${first} ${this.size} ${checksum(new Uint32Array(numbers.buffer), 0, 8 * states.length, 0)}`;
    if (this.size > MAX_LOG_BYTES) {
      throw new SelvedgeError('too_large', `The log in ${dir} is over 2 GiB. Restore a smaller one from git.`);
    }
  }

  /** The files once one of them has been written. If another has changed too, the next look at them will show it. */
  after(name: string, { size, mtimeMs, ctimeMs, ino }: FileState): LogFiles {
    const others: NamedState[] = this.files.filter((file) => file.name !== name);
    const place =
      name === LOG_NAME ? 0 : others.findLastIndex((file) => file.name < name || file.name === LOG_NAME) + 1;
    return new LogFiles(this.dir, others.toSpliced(place, 0, { name, size, mtimeMs, ctimeMs, ino }));
  }

  /** Fills `target` from a position, and returns the part of it that the stream could fill. */
  read(position: number, target: Buffer): Buffer {
    let filled = 0;
    for (let at = this.fileIndexAt(position); at < this.files.length && filled < target.length; at++) {
      const file = this.files[at] as LogFile;
      const offset = position + filled - file.start;
      const length = Math.min(file.size - offset, target.length - filled);
      if (length > 0 && readSync(this.descriptor(file), target, filled, length, offset) < length)
        throw new Outdated('log');
      if (length >= 0) filled += length;
      if (length >= 0 && filled < target.length) target[filled++] = NEWLINE;
    }
    return filled === target.length ? target : target.subarray(0, filled);
  }

  /** The trimmed line that starts at a position. */
  lineAt(position: number): string {
    const file = this.files[this.fileIndexAt(position)];
    const rest = file ? file.start + file.size + 1 - position : 0;
    if (rest <= 0) throw new Outdated('index');
    for (let length = LINE.length; ; length *= 8) {
      const buffer = length === LINE.length && rest >= length ? LINE : Buffer.allocUnsafe(Math.min(length, rest));
      const bytes = this.read(position, buffer);
      const end = bytes.indexOf(NEWLINE);
      if (end > MAX_LINE_BYTES || (end < 0 && length > MAX_LINE_BYTES)) return overlongLine();
      if (end >= 0) return bytes.toString('utf8', 0, end).trim();
    }
  }

  /** The stream between two line starts, in blocks. */
  *blocks(from = 0, to = this.size): Generator<Block> {
    let buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, to - from));
    for (let start = from; start < to; ) {
      const bytes = this.read(start, buffer.subarray(0, to - start));
      const length = bytes.lastIndexOf(NEWLINE) + 1;
      if (length === 0 && bytes.length === to - start) throw new Outdated('index');
      if (length === 0 && buffer.length <= MAX_LINE_BYTES) {
        buffer = Buffer.allocUnsafe(Math.min(buffer.length * 4, MAX_LINE_BYTES + 1));
        continue;
      }
      const end = length > 0 ? start + length : this.endOfLine(start, buffer);
      yield { start, end, bytes: length > 0 ? bytes.subarray(0, length) : undefined };
      start = end;
    }
  }

  /** Every line that is not blank, with its file and line number. */
  *lines(onProgress?: (done: number, total: number) => void): Generator<CheckedLine> {
    for (const { name: file, start, size } of this.files) {
      let before = 0;
      for (const block of this.blocks(start, start + size + 1)) {
        const found: CheckedLine[] = [];
        before += eachLine(block, (text, position, index) =>
          found.push({ file, line: before + index + 1, text, position }),
        );
        yield* found;
        onProgress?.(block.end, this.size);
      }
    }
  }

  /** Lets go of the files. A later read opens them again. */
  close(): void {
    for (const fd of this.open.values()) closeSync(fd);
    this.open.clear();
  }

  private endOfLine(from: number, buffer: Buffer): number {
    for (let start = from; ; start += buffer.length) {
      const end = this.read(start, buffer).indexOf(NEWLINE);
      if (end >= 0) return start + end + 1;
    }
  }

  private fileIndexAt(position: number): number {
    let low = 0;
    for (let high = this.files.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((this.files[middle] as LogFile).start <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private descriptor(file: LogFile): number {
    let fd = this.open.get(file);
    if (fd !== undefined) return fd;
    if (this.open.size >= MAX_OPEN_FILES) this.close();
    try {
      fd = openSync(under(this.dir, file.name), 'r');
    } catch (error) {
      throw errorCode(error) === 'ENOENT' ? new Outdated('log') : error;
    }
    if (signatureOf(fstatSync(fd)) !== signatureOf(file)) {
      closeSync(fd);
      throw new Outdated('log');
    }
    this.open.set(file, fd);
    return fd;
  }
}

type NamedState = Omit<LogFile, 'start'>;

/** The log, and then the incoming files by name. */
function statesIn(dir: string): NamedState[] {
  refuseLink(dir);
  const incoming = under(dir, INCOMING_NAME);
  const unfolded = lookAt(incoming)?.isDirectory()
    ? readdirSync(incoming).filter((name) => name.endsWith('.jsonl'))
    : [];
  const states: NamedState[] = [];
  const folder = under(dir, '');
  for (const name of [LOG_NAME, ...unfolded.sort().map((name) => `${INCOMING_NAME}/${name}`)]) {
    const stats = lookAt(folder + name);
    if (stats?.isFile())
      states.push({ name, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs, ino: stats.ino });
    else if (stats) refuseLink(folder + name);
  }
  return states;
}

/** Visits the lines of a block that are not blank, trimmed (which drops a BOM and a CR). Returns how many it has in all. */
export function eachLine(
  { start, bytes }: Block,
  visit: (text: string, position: number, index: number) => void,
): number {
  if (!bytes) {
    visit(overlongLine(), start, 0);
    return 1;
  }
  // Decoding all of a block at once is quicker, and keeps positions only where a character is a byte.
  // Not so a whole file: any line that is kept would keep all of it, and a string ends at 512 MiB.
  const ascii = bytes.length <= BLOCK_BYTES && isAscii(bytes) ? bytes.toString('latin1') : undefined;
  let index = 0;
  for (let at = 0; at < bytes.length; index++) {
    const newline = ascii ? ascii.indexOf('\n', at) : bytes.indexOf(NEWLINE, at);
    const end = newline < 0 ? bytes.length : newline;
    const text = (ascii ? ascii.slice(at, end) : bytes.toString('utf8', at, end)).trim();
    if (text !== '') visit(text, start + at, index);
    at = end + 1;
  }
  return index;
}
