// Writing files safely: never through a link, and whole or not at all.
import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { SelvedgeError } from '../record/error.ts';
import { lookAt, under } from './locate.ts';

export function refuseLink(path: string): void {
  if (lookAt(path)?.isSymbolicLink()) {
    throw new SelvedgeError('unsafe_path', `${path} is a symbolic link. Replace it with a real file or folder.`);
  }
}

export function ensureFolder(path: string): void {
  if (lookAt(path)?.isDirectory()) return;
  refuseLink(path);
  mkdirSync(path, { recursive: true });
}

/** Creates a file unless something has its name. Returns whether it did. */
export function createFile(path: string, content: string): boolean {
  if (lookAt(path)) return false;
  try {
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    // On a full disk the file is created, and stays empty.
    if (isSystemError(error) && error.syscall === 'write') rmSync(path, { force: true });
    throw error;
  }
}

/** The store's untracked folder, or a folder in it, created if need be. */
export function localFolder(storeDir: string, name?: string): string {
  const local = under(storeDir, 'local');
  refuseLink(storeDir);
  ensureFolder(local);
  const ignore = under(local, '.gitignore');
  // A crash can leave it empty, and git would then pick up the whole folder.
  const size = lookAt(ignore)?.size;
  if (size === 0) replaceFile(ignore, '*\n');
  else if (size === undefined) createFile(ignore, '*\n');
  if (name === undefined) return local;
  ensureFolder(under(local, name));
  return under(local, name);
}

interface ReplaceOptions {
  /** Sync to disk: for what cannot be rebuilt. */
  durable?: boolean;
  /** Where the temporary file goes, if a crash must not leave it beside `path`. */
  scratch?: string;
  /** Called when only the rename is left. If it throws, nothing has changed. */
  lastCheck?: () => void;
}

/** Replaces a file in one step. A link at `path` is replaced, not followed. Returns the status of what was written. */
export function replaceFile(
  path: string,
  content: string | Uint8Array | Iterable<string | Uint8Array>,
  options: ReplaceOptions = {},
): Stats {
  const temporary = join(options.scratch ?? dirname(path), `${uniqueName()}.tmp`);
  const fd = openSync(temporary, 'wx');
  let written: Stats;
  try {
    try {
      const parts = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
      for (const part of parts) writeFileSync(fd, part);
      if (options.durable) fsyncSync(fd);
      written = fstatSync(fd);
    } finally {
      closeSync(fd);
    }
    options.lastCheck?.();
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
  if (options.durable) syncFolder(dirname(path));
  return written;
}

/** Deletes what replaceFile left in a folder when it was killed. Only for a folder whose lock the caller holds. */
export function removeLeftovers(folder: string): void {
  for (const name of readdirSync(folder)) {
    if (name.endsWith('.tmp')) rmSync(join(folder, name), { force: true, recursive: true });
  }
}

/** Makes a new or renamed file's name survive a power cut. Windows cannot open a folder, and needs no such step. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export const uniqueName = (): string => Math.floor(Math.random() * 2 ** 52).toString(36);

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const isSystemError = (error: unknown): error is NodeJS.ErrnoException =>
  error instanceof Error && 'syscall' in error;

/** Runs work whose result is only a convenience, where the disk may be full or read-only, or a path a link. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isSystemError(error) || errorCode(error) === 'unsafe_path') return undefined;
    throw error;
  }
}
