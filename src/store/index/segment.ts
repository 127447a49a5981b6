// The index of one stretch of the log. It never changes: when git cuts the log short, the positions past the cut are
// skipped.
import type { Key } from '../../record/keys.ts';
import type { KeyFamily } from '../../record/records.ts';
import type { LogFiles } from '../log-files.ts';
import { type Cache, type Words, wordsInMemory } from './cache.ts';
import { fileLines, type Stretch } from './filing.ts';
import { lookUp, type Range } from './postings.ts';

export interface SegmentInfo extends Stretch {
  name: string;
  /** Whether the files hold positions at or past `end`. */
  cut?: boolean;
}

export interface IndexContext {
  log: LogFiles;
  cache: Cache;
  onProgress(task: string, done: number, total: number): void;
}

export class Segment {
  readonly info: SegmentInfo;
  private readonly context: IndexContext;
  private readonly tables = new Map<string | undefined, Words>();

  constructor(context: IndexContext, info: SegmentInfo, built?: Uint32Array) {
    this.context = context;
    this.info = info;
    if (built) this.tables.set(undefined, wordsInMemory(built));
  }

  /** Positions filed under a key, newest first; undefined if there are none, as for most keys. */
  positions(key: Key, family?: KeyFamily): Iterable<number> | undefined {
    const words = this.table(family);
    const range = lookUp(words, key);
    return range.end > range.start ? this.backwards(words, range) : undefined;
  }

  /** The same positions in one read, oldest first. */
  allPositions(key: Key, family?: KeyFamily): Uint32Array {
    const words = this.table(family);
    const { start, end } = lookUp(words, key);
    const positions = words.slice(start, end);
    return this.info.cut ? positions.filter((position) => position < this.info.end) : positions;
  }

  count(key: Key, family?: KeyFamily): number {
    const { start, end } = lookUp(this.table(family), key);
    return this.info.cut && end > start ? this.allPositions(key, family).length : end - start;
  }

  private *backwards(words: Words, { start, end }: Range): Generator<number> {
    for (let at = end - 1; at >= start; at--) {
      const position = words.at(at);
      if (position < this.info.end) yield position;
    }
  }

  private table(family: KeyFamily | undefined): Words {
    let words = this.tables.get(family?.name);
    if (!words) {
      words = this.openTable(family);
      this.tables.set(family?.name, words);
    }
    return words;
  }

  private openTable(family: KeyFamily | undefined): Words {
    const { log, cache, onProgress } = this.context;
    const { name, start, end } = this.info;
    if (!family) return cache.words(name);
    const file = `${name}.${family.name}`;
    // A table built after a cut lacks the lines past it, so it is named for its end.
    const cutFile = `${file}.${end}`;
    const existing = [file, cutFile].find((candidate) => cache.has(candidate));
    if (existing) return cache.words(existing);
    const words = fileLines(log, this.info, {
      keysOf: family.keysOf,
      afterBlock: (block) => onProgress('Indexing', block.end - start, end - start),
    });
    cache.write(this.info.cut ? cutFile : file, words);
    return wordsInMemory(words);
  }
}
