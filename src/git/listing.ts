// A tree's files, as `git ls-files --stage -z` prints them: "MODE ID 0\tPATH\0", in the order of the paths' bytes.
// Checkpoints keep the SHA-256 of these bytes for ever, so this form must not change.
// Paths are held one byte to a character, which keeps git's order, and names that are not UTF-8.
import { sha256 } from '../record/hash.ts';
import { compareText } from '../record/record.ts';

/** Paths to "MODE ID", or to undefined for a file that is not there. */
export type Changes = Map<string, string | undefined>;

const NOT_ASCII = /[\u0080-\uffff]/;
export const toBytes = (path: string): string => (NOT_ASCII.test(path) ? Buffer.from(path).toString('latin1') : path);
export const toText = (path: string): string => (NOT_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path);

const splitLines = (text: string): string[] => text.split('\0').slice(0, -1);
const joinLines = (lines: readonly string[]): string => (lines.length > 0 ? `${lines.join('\0')}\0` : '');

export const splitOutput = (output: Buffer): string[] => splitLines(output.toString('latin1'));
export const joinInput = (items: readonly string[]): Buffer => Buffer.from(joinLines(items), 'latin1');

export const pathOf = (line: string): string => line.slice(line.indexOf('\t') + 1);
export const entryOf = (line: string): string => line.slice(0, line.indexOf('\t') - 2);
export const toLine = (path: string, entry: string): string => `${entry} 0\t${path}`;

/** One string, searched in place: splitting a large tree into lines costs more than git takes to list it. */
export class Listing {
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  static of(lines: readonly string[]): Listing {
    return new Listing(joinLines(lines));
  }

  get isEmpty(): boolean {
    return this.text === '';
  }

  lines(): string[] {
    return splitLines(this.text);
  }

  hash(): string {
    return sha256(Buffer.from(this.text, 'latin1'));
  }

  entry(path: string): string | undefined {
    const line = this.lineAt(this.firstFrom(path));
    return line !== '' && pathOf(line) === path ? entryOf(line) : undefined;
  }

  /** The files whose paths start with some text. */
  startingWith(prefix: string): Listing {
    return new Listing(this.text.slice(this.firstFrom(prefix), this.firstFrom(`${prefix}\u0100`)));
  }

  /** The paths of the lines that hold some text. */
  *pathsHolding(text: string): Generator<string> {
    for (let at = this.text.indexOf(text); at >= 0; at = this.text.indexOf(text, at + 1)) {
      yield pathOf(this.lineAt(this.startOfLine(at)));
    }
  }

  with(changes: Changes): Listing {
    if (changes.size === 0) return this;
    let [text, at] = ['', 0];
    for (const [path, entry] of [...changes].sort(([a], [b]) => compareText(a, b))) {
      text += this.text.slice(at, this.firstFrom(path)) + (entry === undefined ? '' : `${toLine(path, entry)}\0`);
      // An unmerged path has several lines.
      at = this.firstFrom(`${path}\0`);
    }
    return new Listing(text + this.text.slice(at));
  }

  /** Where the first line starts whose path does not sort before this one. */
  private firstFrom(path: string): number {
    let [low, high] = [0, this.text.length];
    while (low < high) {
      const middle = this.startOfLine((low + high) >>> 1);
      const line = this.lineAt(middle);
      if (pathOf(line) < path) low = middle + line.length + 1;
      else high = middle;
    }
    return low;
  }

  private startOfLine(at: number): number {
    return this.text.lastIndexOf('\0', at - 1) + 1;
  }

  private lineAt(start: number): string {
    return this.text.slice(start, this.text.indexOf('\0', start));
  }
}
