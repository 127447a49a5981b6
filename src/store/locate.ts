// Finding the store, and the git worktree around it, from file names alone.
import { lstatSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

export const STORE_NAME = '.selvedge';
export const LOG_NAME = 'log.jsonl';
export const INCOMING_NAME = 'incoming';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Worktree {
  root: string;
  /** This worktree's own git folder. */
  gitDir: string;
  /** The git folder that all worktrees of the clone share. */
  commonDir: string;
}

export interface StoreOptions {
  /** Where to start looking. Default: the process's working directory. */
  cwd?: string;
  /** A store, or the folder that holds one. Default: SELVEDGE_DIR, else the nearest store at or above `cwd`. */
  dir?: string;
  /** Default: the process's environment. */
  env?: Environment;
  /** The clock, in milliseconds since 1970. Default: Date.now. */
  now?: () => number;
  /** Called now and then during long work. */
  onProgress?: (task: string, done: number, total: number) => void;
}

/** Where a store is, or would be created. It holds nothing open. */
export interface Store {
  /** The `.selvedge` folder. It may not exist yet. */
  readonly dir: string;
  /** The folder that holds `dir`. Entity paths are relative to it. */
  readonly root: string;
  readonly worktree: Worktree | undefined;
  readonly cwd: string;
  readonly env: Environment;
  readonly now: () => number;
  readonly onProgress: (task: string, done: number, total: number) => void;
}

/** Finds the store. Never fails and writes nothing: with no store, reads are empty and a write creates one. */
export function openStore(options: StoreOptions = {}): Store {
  const { env = process.env, now = Date.now, onProgress = () => {} } = options;
  const cwd = realPath(options.cwd ?? process.cwd());
  const named = options.dir || env.SELVEDGE_DIR;
  const dir = named ? namedStore(resolve(cwd, named)) : undefined;
  const worktree = findWorktree(dir ? dirname(dir) : cwd);
  const found = dir ?? nearestStore(cwd, worktree, env) ?? join(worktree?.root ?? cwd, STORE_NAME);
  return { dir: found, root: dirname(found), worktree, cwd, env, now, onProgress };
}

/** As `join`, for a path that is already normal and plain names. It is many times quicker, which a short run notices. */
export const under = (folder: string, ...names: string[]): string =>
  folder + (folder.endsWith(sep) ? '' : sep) + names.join(sep);

export const hasLog = (dir: string): boolean => lookAt(under(dir, LOG_NAME)) !== undefined;

export function isHome(folder: string, env: Environment): boolean {
  const home = env.HOME ?? env.USERPROFILE;
  return home !== undefined && home !== '' && realPath(home) === folder;
}

function namedStore(path: string): string {
  if (basename(path) === STORE_NAME || hasLog(path)) return join(realPath(dirname(path)), basename(path));
  return join(realPath(path), STORE_NAME);
}

function nearestStore(cwd: string, worktree: Worktree | undefined, env: Environment): string | undefined {
  for (const folder of upFrom(cwd)) {
    if (hasLog(under(folder, STORE_NAME)) && !isHome(folder, env)) return under(folder, STORE_NAME);
    if (folder === worktree?.root) break;
  }
  return undefined;
}

export function findWorktree(start: string): Worktree | undefined {
  for (const root of upFrom(start)) {
    const dotGit = under(root, '.git');
    const stats = lookAt(dotGit, statSync);
    if (stats?.isDirectory() && lookAt(under(dotGit, 'HEAD'))) return { root, gitDir: dotGit, commonDir: dotGit };
    const pointer = stats?.isFile() ? /^gitdir: (.+)/.exec(readFileSync(dotGit, 'utf8'))?.[1] : undefined;
    if (pointer === undefined) continue;
    const gitDir = realPath(resolve(root, pointer.trim()));
    const common = join(gitDir, 'commondir');
    return { root, gitDir, commonDir: lookAt(common) ? resolve(gitDir, readFileSync(common, 'utf8').trim()) : gitDir };
  }
  return undefined;
}

function* upFrom(start: string): Generator<string> {
  for (let folder = start, below = ''; folder !== below; below = folder, folder = dirname(folder)) yield folder;
}

/** A file's status, or undefined for one that cannot be reached. Links are not followed unless `stat` does. */
export function lookAt(path: string, stat: typeof lstatSync = lstatSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The path with links resolved, as far as it exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    return dirname(absolute) === absolute ? absolute : under(realPath(dirname(absolute)), basename(absolute));
  }
}

/** The way between two normal paths, with forward slashes on every system, as git and the log write it. */
export function slashPath(from: string, to: string): string {
  const start = under(from, '');
  return (to.startsWith(start) ? to.slice(start.length) : relative(from, to)).replaceAll(sep, '/');
}
