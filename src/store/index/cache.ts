// Files that can be rebuilt: arrays of 32-bit words, read by the page. Each page carries a checksum that is seeded by
// this clone and the file's name, so a file that is torn, corrupt or committed by someone else is never believed.
import { closeSync, openSync, readdirSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { textKey } from '../../record/keys.ts';
import { ifPossible, localFolder, replaceFile } from '../files.ts';
import { lookAt } from '../locate.ts';
import { Outdated } from '../log-files.ts';

/** Change with the layout of any cache file, or with the keys that records are filed under. */
const LAYOUT_VERSION = 1;
const PAGE_WORDS = 255;
const PAGE_BYTES = 4 * (PAGE_WORDS + 1);
const MAX_KEPT_PAGES = 8192;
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
    this.dir = join(storeDir, 'local', 'index');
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
      if (end - start <= PAGE_WORDS) return new Uint32Array(end - start).map((_, index) => at(start + index));
      const firstPage = Math.floor(start / PAGE_WORDS);
      const words = this.readPages(name, firstPage, Math.ceil(end / PAGE_WORDS) - firstPage);
      return words.subarray(start - firstPage * PAGE_WORDS, end - firstPage * PAGE_WORDS);
    };
    return { at, slice };
  }

  has(name: string): boolean {
    return lookAt(join(this.dir, name))?.isFile() === true;
  }

  /** Returns false where nothing can be written, as in a read-only checkout. */
  write(name: string, words: Uint32Array): boolean {
    const written = ifPossible(() => {
      localFolder(this.storeDir, 'index');
      replaceFile(join(this.dir, name), toPages(words, this.seed(name)));
      return true;
    });
    return written ?? false;
  }

  /** What writeJson stored under this name, or undefined. */
  readJson<T>(name: string): T | undefined {
    try {
      const words = this.words(name);
      const length = words.at(0);
      const text = words.slice(1, 1 + Math.ceil(length / 4));
      return JSON.parse(Buffer.from(text.buffer, text.byteOffset, length).toString());
    } catch (error) {
      if (error instanceof Outdated) return undefined;
      throw error;
    } finally {
      this.close(name);
    }
  }

  writeJson(name: string, value: unknown): boolean {
    const text = JSON.stringify(value);
    const length = Buffer.byteLength(text);
    const words = new Uint32Array(1 + Math.ceil(length / 4));
    words[0] = length;
    Buffer.from(words.buffer, 4).write(text);
    return this.write(name, words);
  }

  /** Deletes the files that `isGarbage` names; unless `atOnce`, only those that nobody can still be working on. */
  sweep(isGarbage: (name: string) => boolean, atOnce = false): void {
    ifPossible(() => {
      for (const name of readdirSync(localFolder(this.storeDir, 'index')).filter(isGarbage)) {
        const path = join(this.dir, name);
        const age = Date.now() - (lookAt(path)?.mtimeMs ?? 0);
        if (atOnce || age > SWEEP_AFTER_MS) rmSync(path, { force: true, recursive: true });
      }
    });
  }

  /** Lets go of one file, or of all. A later read opens it again. */
  close(only?: string): void {
    for (const [name, fd] of this.open) {
      if (only !== undefined && name !== only) continue;
      closeSync(fd);
      this.open.delete(name);
    }
  }

  private readPages(name: string, firstPage: number, count: number): Uint32Array {
    const fd =
      this.open.get(name) ?? (this.has(name) ? ifPossible(() => openSync(join(this.dir, name), 'r')) : undefined);
    if (fd === undefined) throw new Outdated('index');
    this.open.set(name, fd);
    const pages = new Uint32Array(count * (PAGE_WORDS + 1));
    if (readSync(fd, pages, 0, pages.byteLength, firstPage * PAGE_BYTES) < pages.byteLength)
      throw new Outdated('index');
    const seed = this.seed(name);
    for (let page = 0; page < count; page++) {
      const start = page * (PAGE_WORDS + 1);
      if (checksum(pages, start, seed + firstPage + page) !== pages[start + PAGE_WORDS]) throw new Outdated('index');
      if (page > 0) pages.copyWithin(page * PAGE_WORDS, start, start + PAGE_WORDS);
    }
    return pages;
  }

  /** No one who commits a cache can know the inode and change time that a checkout will give this file. */
  private seed(name: string): number {
    if (this.identity === undefined) {
      const stats = lookAt(join(this.storeDir, 'local', '.gitignore'));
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
    pages[start + PAGE_WORDS] = checksum(pages, start, seed + page);
  }
  return new Uint8Array(pages.buffer);
}

function checksum(pages: Uint32Array, start: number, seed: number): number {
  let sum = seed | (1 << 30);
  for (let at = start, end = start + PAGE_WORDS; at < end; at++) {
    sum = Math.imul(((sum << 13) | (sum >>> 19)) ^ (pages[at] as number), 0x01000193);
  }
  return sum >>> 0;
}
