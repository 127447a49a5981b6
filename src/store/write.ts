// The two ways in which the log's files change. Both run under the lock, and reach the disk before they return.
import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Head } from '../chain/link.ts';
import { SelvedgeError } from '../record/error.ts';
import { createFile, ensureFolder, ifPossible, localFolder, refuseLink, replaceFile, syncFolder } from './files.ts';
import type { Snapshot } from './index/snapshot.ts';
import { hasLog, isHome, LOG_NAME, lookAt, type Store } from './locate.ts';
import { LogFiles, MAX_LOG_BYTES, Outdated, signatureOf } from './log-files.ts';
import { noteAppend } from './read.ts';

export const ATTRIBUTES_NAME = '.gitattributes';
export const ATTRIBUTES_LINE = '*.jsonl merge=union text eol=lf';
const LINES_PER_WRITE = 4096;

/** Creates what is missing of an empty store. Returns whether the log was. */
export function createStore(store: Store): boolean {
  if (isHome(store.root, store.env)) {
    throw new SelvedgeError('no_store', "Selvedge keeps no store in the home folder. Run this in a project's folder.");
  }
  ensureFolder(store.dir);
  createFile(join(store.dir, ATTRIBUTES_NAME), `${ATTRIBUTES_LINE}\n`);
  const isNew = createFile(join(store.dir, LOG_NAME), '');
  if (isNew) for (const folder of [store.dir, store.root]) syncFolder(folder);
  return isNew;
}

/** Throws unless there is a store, or a git worktree to create one in. */
export function refuseHomeless(store: Store): void {
  if (!hasLog(store.dir) && !store.worktree) {
    throw new SelvedgeError(
      'no_store',
      `${store.root} is not in a git repository and has no store. Run: selvedge init`,
    );
  }
}

/**
 * Appends lines to one of the store's files. Throws Outdated, having written nothing, if the file is no longer as
 * `snapshot` saw it. `head` is the one head that the log then has, if the caller knows it.
 */
export async function appendToLog(
  store: Store,
  snapshot: Snapshot,
  name: string,
  lines: readonly string[],
  head?: Head,
): Promise<void> {
  const path = join(store.dir, name);
  const before = snapshot.log.files.find((file) => file.name === name);
  if (lines.reduce((size, line) => size + line.length + 1, snapshot.log.size) > MAX_LOG_BYTES) {
    throw new SelvedgeError('too_large', 'The log would pass 2 GiB. Make room with: selvedge prune --include-events');
  }
  if (!before) ensureFolder(dirname(path));
  const signature = appendLines(path, lines, { expected: before?.signature, durable: true });
  if (!before) syncFolder(dirname(path));

  const log = new LogFiles(store.dir);
  const after = log.files.find((file) => file.name === name);
  const others = (files: LogFiles): string =>
    files.files.map((file) => (file.name === name ? '' : file.name + file.signature)).join('');
  if (after?.signature !== signature || others(log) !== others(snapshot.log)) return;
  await noteAppend(store, snapshot, log, {
    at: after.start + (before?.size ?? 0),
    isLast: after === log.files.at(-1),
    head,
  });
}

interface AppendOptions {
  /** The signature that the file must still have. Without one, a missing file is created. */
  expected?: string;
  durable: boolean;
}

/** Appends whole lines, or on failure none. Returns the file's new signature, or '' if someone else wrote as well. */
export function appendLines(path: string, lines: readonly string[], { expected, durable }: AppendOptions): string {
  refuseLink(path);
  const flags = constants.O_RDWR | constants.O_APPEND | constants.O_NOFOLLOW | (expected ? 0 : constants.O_CREAT);
  if (expected && !lookAt(path)) throw new Outdated('log');
  const fd = openSync(path, flags);
  try {
    const before = fstatSync(fd);
    if (expected && signatureOf(before) !== expected) throw new Outdated('log');
    let size = before.size;
    try {
      // A last line without its newline, torn or not, must not run into ours.
      for (const bytes of inBatches(lines, endsMidLine(fd, size) ? '\n' : '')) {
        writeFileSync(fd, bytes);
        size += bytes.length;
      }
      if (durable) fdatasyncSync(fd);
    } catch (error) {
      ifPossible(() => ftruncateSync(fd, before.size));
      throw error;
    }
    const after = fstatSync(fd);
    // git replaced the file while we wrote to the old one.
    if (expected && after.nlink === 0) throw new Outdated('log');
    return after.size === size ? signatureOf(after) : '';
  } finally {
    closeSync(fd);
  }
}

function endsMidLine(fd: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(fd, last, 0, 1, size - 1) === 1 && last[0] !== 10;
}

function* inBatches(lines: Iterable<string | Buffer>, prefix = ''): Generator<Buffer> {
  let batch = prefix;
  let count = 0;
  for (const line of lines) {
    if (typeof line === 'string') batch += `${line}\n`;
    else {
      yield Buffer.concat([Buffer.from(batch), line]);
      batch = '\n';
    }
    if (++count % LINES_PER_WRITE === 0) {
      yield Buffer.from(batch);
      batch = '';
    }
  }
  if (batch !== '') yield Buffer.from(batch);
}

/**
 * Replaces one of the store's files with these lines (given without newlines), whole or not at all.
 * Throws Outdated, having changed nothing, if the file is no longer as `log` saw it.
 */
export function rewriteLog(store: Store, log: LogFiles, name: string, lines: Iterable<string | Buffer>): void {
  const path = join(store.dir, name);
  refuseLink(dirname(path));
  function* checkedAtTheEnd(): Generator<Buffer> {
    yield* inBatches(lines);
    const now = lookAt(path);
    if ((now && signatureOf(now)) !== log.files.find((file) => file.name === name)?.signature)
      throw new Outdated('log');
    // Windows cannot rename over a file that is open.
    log.close();
  }
  replaceFile(path, checkedAtTheEnd(), { durable: true, scratch: localFolder(store.dir) });
}
