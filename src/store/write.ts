// The two ways in which the log's files change. Both run under the lock, and reach the disk before they return.
import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Head } from '../chain/link.ts';
import { SelvedgeError } from '../record/error.ts';
import { waitForCheckout } from './checkout.ts';
import {
  createFile,
  ensureFolder,
  errorCode,
  ifPossible,
  localFolder,
  refuseLink,
  removeLeftovers,
  replaceFile,
  syncFolder,
} from './files.ts';
import type { Snapshot } from './index/snapshot.ts';
import { hasLog, isHome, LOG_NAME, lookAt, type Store } from './locate.ts';
import { type FileState, type LogFile, type LogFiles, MAX_LOG_BYTES, Outdated, signatureOf } from './log-files.ts';
import { noteAppend } from './read.ts';

export const ATTRIBUTES_NAME = '.gitattributes';
export const ATTRIBUTES_LINE = '*.jsonl merge=union text eol=lf';
const LINES_PER_WRITE = 4096;
/** A kill can cut a long append anywhere, so more than this goes to a copy of the file, which then takes its place. */
const MAX_APPENDED_IN_PLACE = 256 * 1024;
const COPY_BYTES = 1024 * 1024;

/** Creates what is missing of an empty store. Returns whether the log was. */
export function createStore(store: Store): boolean {
  if (isHome(store.root, store.env)) {
    throw new SelvedgeError('no_store', "Selvedge keeps no store in the home folder. Run this in a project's folder.");
  }
  waitForCheckout(store);
  ensureFolder(store.dir);
  ensureAttributes(store);
  const isNew = createFile(join(store.dir, LOG_NAME), '');
  if (isNew) for (const folder of [store.dir, store.root]) syncFolder(folder);
  return isNew;
}

/** Whether the store's own attributes make git merge the log as a union. */
export function hasUnionAttribute({ dir }: Store): boolean {
  const path = join(dir, ATTRIBUTES_NAME);
  return lookAt(path)?.isFile() === true && /^[^#\n]*\.jsonl\s.*merge=union/m.test(readFileSync(path, 'utf8'));
}

function ensureAttributes(store: Store): void {
  const path = join(store.dir, ATTRIBUTES_NAME);
  if (createFile(path, `${ATTRIBUTES_LINE}\n`) || hasUnionAttribute(store)) return;
  appendLines(path, [ATTRIBUTES_LINE], { durable: false });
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
  const before = fileNamed(snapshot.log, name);
  const added = lines.reduce((size, line) => size + Buffer.byteLength(line) + 1, 0);
  if (snapshot.log.size + added >= MAX_LOG_BYTES) {
    throw new SelvedgeError('too_large', 'The log would pass 2 GiB. Make room with: selvedge prune --include-events');
  }
  // The head is known only if Selvedge itself was the last to change the log.
  if (!snapshot.manifest.head) waitForCheckout(store);
  if (!before && lookAt(path)?.isFile()) throw new Outdated('log');
  if (!before) ensureFolder(dirname(path));
  const state =
    added > MAX_APPENDED_IN_PLACE
      ? replaceLog(store, snapshot.log, name, extended(snapshot.log, before, lines))
      : appendLines(path, lines, { expected: before && signatureOf(before), durable: true });
  if (!before) syncFolder(dirname(path));
  if (!state) return;
  const log = snapshot.log.after(name, state);
  const after = fileNamed(log, name) as LogFile;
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

/** Appends whole lines, or on failure none. Returns the file's new state, unless someone else wrote as well. */
export function appendLines(
  path: string,
  lines: readonly string[],
  { expected, durable }: AppendOptions,
): FileState | undefined {
  refuseLink(path);
  const flags = constants.O_RDWR | constants.O_APPEND | constants.O_NOFOLLOW | (expected ? 0 : constants.O_CREAT);
  let fd: number;
  try {
    fd = openSync(path, flags);
  } catch (error) {
    throw expected && errorCode(error) === 'ENOENT' ? new Outdated('log') : error;
  }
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
    return after.size === size ? after : undefined;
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
  replaceLog(store, log, name, inBatches(lines));
}

/** Returns the new file's state, unless someone else has changed it already. */
function replaceLog(store: Store, log: LogFiles, name: string, content: Iterable<Buffer>): FileState | undefined {
  const path = join(store.dir, name);
  const scratch = localFolder(store.dir);
  refuseLink(dirname(path));
  removeLeftovers(scratch);
  const lastCheck = (): void => {
    waitForCheckout(store);
    const [now, seen] = [lookAt(path), fileNamed(log, name)].map((state) => state && signatureOf(state));
    if (now !== seen) throw new Outdated('log');
    // Windows cannot rename over a file that is open.
    log.close();
  };
  const written = replaceFile(path, content, { durable: true, scratch, lastCheck });
  const after = lookAt(path);
  return after?.ino === written.ino && after.size === written.size ? after : undefined;
}

const fileNamed = (log: LogFiles, name: string): LogFile | undefined => log.files.find((file) => file.name === name);

/** A file's bytes as they are, and then more lines. */
function* extended(log: LogFiles, file: LogFile | undefined, lines: readonly string[]): Generator<Buffer> {
  const { start = 0, size = 0 } = file ?? {};
  const buffer = Buffer.allocUnsafe(Math.min(size, COPY_BYTES));
  for (let at = 0; at < size; at += buffer.length) yield log.read(start + at, buffer.subarray(0, size - at));
  yield* inBatches(lines, size > 0 && log.read(start + size - 1, Buffer.alloc(1))[0] !== 10 ? '\n' : '');
}
