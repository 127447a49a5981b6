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

export const splitOutput = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);
export const joinInput = (items: readonly string[]): Buffer =>
  Buffer.from(items.length > 0 ? `${items.join('\0')}\0` : '', 'latin1');

export const pathOf = (line: string): string => line.slice(line.indexOf('\t') + 1);
export const entryOf = (line: string): string => line.slice(0, line.indexOf('\t') - 2);
export const toLine = (path: string, entry: string): string => `${entry} 0\t${path}`;

export const hashLines = (lines: readonly string[]): string => sha256(joinInput(lines));

export class Listing {
  readonly lines: readonly string[];

  constructor(lines: readonly string[]) {
    this.lines = lines;
  }

  entry(path: string): string | undefined {
    const line = this.lines[this.firstFrom(path)];
    return line !== undefined && pathOf(line) === path ? entryOf(line) : undefined;
  }

  /** The lines whose paths start with some text. */
  startingWith(prefix: string): string[] {
    return this.lines.slice(this.firstFrom(prefix), this.firstFrom(`${prefix}\u0100`));
  }

  with(changes: Changes): Listing {
    if (changes.size === 0) return this;
    const lines: string[] = [];
    let at = 0;
    const copyUpTo = (end: number): void => {
      while (at < end) lines.push(this.lines[at++] as string);
    };
    for (const [path, entry] of [...changes].sort(([a], [b]) => compareText(a, b))) {
      copyUpTo(this.firstFrom(path));
      // An unmerged path has several lines.
      at = this.firstFrom(`${path}\0`);
      if (entry !== undefined) lines.push(toLine(path, entry));
    }
    copyUpTo(this.lines.length);
    return new Listing(lines);
  }

  private firstFrom(path: string): number {
    let [low, high] = [0, this.lines.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (pathOf(this.lines[middle] as string) < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
