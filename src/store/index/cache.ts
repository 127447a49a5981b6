// Files that can be rebuilt: arrays of 32-bit words that are read by the page, and JSON that is read whole. Their
// checksums are seeded by this clone and the file's name, so one that is torn, corrupt or committed is never believed.
import { closeSync, constants, ftruncateSync, openSync, readdirSync, readSync, rmSync, writeSync } from 'node:fs';
import { textKey } from '../../record/keys.ts';
import { checksum } from '../checksum.ts';
import { ifPossible, localFolder, replaceFile } from '../files.ts';
import { lookAt, under } from '../locate.ts';
import { Outdated } from '../log-files.ts';

/** Change with the layout of any cache file, or with the keys that records are filed under. */
const LAYOUT_VERSION = 3;
const PAGE_WORDS = 63;
const PAGE_BYTES = 4 * (PAGE_WORDS + 1);
const FEW_WORDS = 32;
const MAX_JSON_BYTES = 256 * 1024 * 1024;
const FOUR_SPACES = 0x20202020;
const MAX_KEPT_PAGES = 16_384;
/** Another process may be about to name a file younger than this in its manifest. */
const SWEEP_AFTER_MS = 10_000;

export interface Words {
  at(index: number): number;
  slice(start: number, end: number): Uint32Array;
}

export const wordsInMemory = (words: Uint32Array): Words => ({
  at: (index) => words[index] as number,
  slice: (start, end) => words.subarray(start, end),
});

export class Cache {
  private readonly storeDir: string;
  private readonly dir: string;
  private identity: string | undefined;
  private readonly open = new Map<string, number>();

  constructor(storeDir: string) {
    this.storeDir = storeDir;
    this.dir = under(storeDir, 'local', 'index');
  }

  /** Reading a page that is missing or wrong throws Outdated. */
  words(name: string): Words {
    const pages = new Map<number, Uint32Array>();
    const at = (index: number): number => {
      const number = Math.floor(index / PAGE_WORDS);
      let page = pages.get(number);
      if (!page) {
        if (pages.size >= MAX_KEPT_PAGES) pages.clear();
        page = this.readPages(name, number, 1);
        pages.set(number, page);
      }
      return page[index % PAGE_WORDS] as number;
    };
    const slice = (start: number, end: number): Uint32Array => {
      if (end - start <= FEW_WORDS) return new Uint32Array(end - start).map((_, index) => at(start + index));
      const firstPage = Math.floor(start / PAGE_WORDS);
      const words = this.readPages(name, firstPage, Math.ceil(end / PAGE_WORDS) - firstPage);
      return words.subarray(start - firstPage * PAGE_WORDS, end - firstPage * PAGE_WORDS);
    };
    return { at, slice };
  }

  has(name: string): boolean {
    return lookAt(under(this.dir, name))?.isFile() === true;
  }

  /** Returns false where nothing can be written, as in a read-only checkout. */
  write(name: string, words: Uint32Array): boolean {
    return this.ifWritable(() => replaceFile(under(this.dir, name), toPages(words, this.seed(name))));
  }

  /** What writeJson stored under this name, or undefined. */
  readJson<T>(name: string): T | undefined {
    const stats = lookAt(under(this.dir, name));
    if (!stats?.isFile() || stats.size % 4 !== 0 || stats.size === 0 || stats.size > MAX_JSON_BYTES) return undefined;
    const words = new Uint32Array(stats.size / 4);
    ifPossible(() => using(openSync(under(this.dir, name), 'r'), (fd) => readSync(fd, words, 0, stats.size, 0)));
    if (words[0] !== checksum(words, 1, words.length, this.seed(name))) return undefined;
    return JSON.parse(Buffer.from(words.buffer, 4).toString());
  }

  /** Writes in place, because ext4 flushes a file that is renamed over another. A torn one fails its checksum. */
  writeJson(name: string, value: unknown): boolean {
    const text = JSON.stringify(value);
    const words = new Uint32Array(1 + Math.ceil(Buffer.byteLength(text) / 4)).fill(FOUR_SPACES);
    Buffer.from(words.buffer, 4).write(text);
    return this.ifWritable(() => {
      const path = under(this.dir, name);
      if (lookAt(path)?.isFile() === false) rmSync(path, { recursive: true });
      words[0] = checksum(words, 1, words.length, this.seed(name));
      using(openSync(path, constants.O_WRONLY | constants.O_CREAT | constants.O_NOFOLLOW), (fd) => {
        writeSync(fd, words);
        ftruncateSync(fd, words.byteLength);
      });
    });
  }

  /** Deletes the files that `isGarbage` names; unless `atOnce`, only those that nobody can still be working on. */
  sweep(isGarbage: (name: string) => boolean, atOnce = false): void {
    ifPossible(() => {
      for (const name of readdirSync(localFolder(this.storeDir, 'index')).filter(isGarbage)) {
        const path = under(this.dir, name);
        const age = Date.now() - (lookAt(path)?.mtimeMs ?? 0);
        if (atOnce || age > SWEEP_AFTER_MS) rmSync(path, { force: true, recursive: true });
      }
    });
  }

  /** Lets go of the files. A later read opens them again. */
  close(): void {
    for (const fd of this.open.values()) closeSync(fd);
    this.open.clear();
  }

  private ifWritable(write: () => void): boolean {
    const written = ifPossible(() => {
      localFolder(this.storeDir, 'index');
      write();
      return true;
    });
    return written ?? false;
  }

  private readPages(name: string, firstPage: number, count: number): Uint32Array {
    const fd =
      this.open.get(name) ?? (this.has(name) ? ifPossible(() => openSync(under(this.dir, name), 'r')) : undefined);
    if (fd === undefined) throw new Outdated('index');
    this.open.set(name, fd);
    const pages = new Uint32Array(count * (PAGE_WORDS + 1));
    if (readSync(fd, pages, 0, pages.byteLength, firstPage * PAGE_BYTES) < pages.byteLength)
      throw new Outdated('index');
    const seed = this.seed(name);
    for (let page = 0; page < count; page++) {
      const start = page * (PAGE_WORDS + 1);
      if (checksum(pages, start, start + PAGE_WORDS, seed + firstPage + page) !== pages[start + PAGE_WORDS])
        throw new Outdated('index');
      if (page > 0) pages.copyWithin(page * PAGE_WORDS, start, start + PAGE_WORDS);
    }
    return pages;
  }

  /** No one who commits a cache can know the inode and change time that a checkout will give this file. */
  private seed(name: string): number {
    if (this.identity === undefined) {
      const stats = lookAt(under(this.storeDir, 'local', '.gitignore'));
      if (!stats) return Math.random() * 2 ** 31;
      this.identity = `${LAYOUT_VERSION} ${stats.ino} ${stats.ctimeMs}`;
    }
    return textKey(`${this.identity} ${name}`);
  }
}

function toPages(words: Uint32Array, seed: number): Uint8Array {
  const count = Math.ceil(words.length / PAGE_WORDS);
  const pages = new Uint32Array(count * (PAGE_WORDS + 1));
  for (let page = 0; page < count; page++) {
    const start = page * (PAGE_WORDS + 1);
    pages.set(words.subarray(page * PAGE_WORDS, (page + 1) * PAGE_WORDS), start);
    pages[start + PAGE_WORDS] = checksum(pages, start, start + PAGE_WORDS, seed + page);
  }
  return new Uint8Array(pages.buffer);
}

function using<T>(fd: number, use: (fd: number) => T): T {
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Words as text, to go inside JSON. */
export const packWords = (words: Uint32Array): string =>
  Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString('base64');

export const unpackWords = (text: string): Uint32Array =>
  new Uint32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
