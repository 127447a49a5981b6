// The log and the incoming files, read as one stream of bytes: each file, then a newline.
// A position is an offset in that stream.
import { isAscii } from 'node:buffer';
import { closeSync, fstatSync, openSync, readdirSync, readSync, type Stats } from 'node:fs';
import type { CheckedLine } from '../chain/check.ts';
import { SelvedgeError } from '../record/error.ts';
import { MAX_LINE_BYTES } from '../record/line.ts';
import { errorCode, refuseLink } from './files.ts';
import { INCOMING_NAME, LOG_NAME, lookAt, under } from './locate.ts';

export const MAX_LOG_BYTES = 2 ** 31 - 1;
const BLOCK_BYTES = 128 * 1024;
const MAX_OPEN_FILES = 32;
const NEWLINE = 10;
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

export interface LogFile {
  /** Relative to the store, with forward slashes. */
  name: string;
  start: number;
  size: number;
  signature: string;
}

/** Whole lines. `bytes` is valid until the next block is read, and is undefined for one overlong line. */
export interface Block {
  start: number;
  end: number;
  bytes: Buffer | undefined;
}

export const signatureOf = (stats: Stats): string => `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;

export class LogFiles {
  readonly dir: string;
  readonly files: LogFile[] = [];
  readonly size: number = 0;
  /** Equal signatures mean equal bytes. */
  readonly signature: string = '';
  private readonly open = new Map<LogFile, number>();

  constructor(dir: string) {
    this.dir = dir;
    refuseLink(dir);
    const incoming = under(dir, INCOMING_NAME);
    const unfolded = lookAt(incoming)?.isDirectory()
      ? readdirSync(incoming).filter((name) => name.endsWith('.jsonl'))
      : [];
    for (const name of [LOG_NAME, ...unfolded.sort().map((name) => `${INCOMING_NAME}/${name}`)]) {
      const path = under(dir, name);
      const stats = lookAt(path);
      if (stats?.isSymbolicLink()) refuseLink(path);
      if (!stats?.isFile()) continue;
      const signature = signatureOf(stats);
      this.files.push({ name, start: this.size, size: stats.size, signature });
      this.size += stats.size + 1;
      this.signature += `${name} ${signature}\n`;
    }
    if (this.size > MAX_LOG_BYTES) {
      throw new SelvedgeError('too_large', `The log in ${dir} is over 2 GiB. Restore a smaller one from git.`);
    }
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
    return target.subarray(0, filled);
  }

  /** The trimmed line that starts at a position. */
  lineAt(position: number): string {
    const file = this.files[this.fileIndexAt(position)];
    const rest = file ? file.start + file.size + 1 - position : 0;
    if (rest <= 0) throw new Outdated('index');
    for (let length = 1536; ; length *= 8) {
      const bytes = this.read(position, Buffer.allocUnsafe(Math.min(length, rest)));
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
    if (signatureOf(fstatSync(fd)) !== file.signature) {
      closeSync(fd);
      throw new Outdated('log');
    }
    this.open.set(file, fd);
    return fd;
  }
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
  const ascii = isAscii(bytes) ? bytes.toString('latin1') : undefined;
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
