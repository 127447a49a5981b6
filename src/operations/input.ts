// Checking what callers pass in.
import { statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import type { ErrorObject } from 'ajv';
import type { HistoryInput } from '../generated/tools/history.ts';
import type { EventFilter } from '../recall/filter.ts';
import { canonicalPath, fileOf } from '../record/entity.ts';
import { SelvedgeError } from '../record/error.ts';
import { parseSince } from '../record/time.ts';
import { findWorktree, lookAt, openStore, realPath, type Store } from '../store/locate.ts';

/** A validator that the build compiled from schema/. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: ErrorObject[] | null;
}

/** An argument that its schema refuses. MCP reports these as tool errors, and all others as results. */
export class InvalidArgument extends SelvedgeError {}

export function checkInput<T>(validate: Validator<T>, input: unknown): asserts input is T {
  if (validate(input)) return;
  const [{ instancePath = '', message = '' } = {}] = validate.errors ?? [];
  throw new InvalidArgument('bad_input', `${instancePath.slice(1) || 'The input'} ${message}.`);
}

/**
 * The one spelling of a path that a caller gives. One that is absolute, or is meant from the working folder, is made
 * relative to the project's root if it lies under that. The root itself is `.`.
 */
export function pathIn(store: Store, typed: string): string {
  const path = canonicalPath(typed);
  if (!isAbsolute(path) && !isFromWorkingFolder(store, typed, path)) return path;
  const absolute = resolve(store.cwd, path);
  const spellings = [absolute, realPath(absolute)].map((spelling) => relative(store.root, spelling));
  if (spellings.includes('') && !isAbsolute(path)) return '.';
  const inside = spellings.find(isInside);
  return inside ? canonicalPath(inside) : path;
}

/** As `pathIn`. The whole project is no entity, and an answer about it would be empty. */
export function entityPathIn(store: Store, typed: string): string {
  const path = pathIn(store, typed);
  if (path !== '.') return path;
  throw new SelvedgeError('bad_input', 'That path is the whole project. Name a file or a folder in it, such as src.');
}

/** A bare name may be a table's, so it must be a file's here, and nothing's at the root. */
function isFromWorkingFolder({ cwd, root }: Store, typed: string, path: string): boolean {
  if (/^\.\.?(?:\/|$)/.test(path)) return true;
  if (cwd === root) return false;
  const [here, atRoot] = [cwd, root].map((folder) => lookAt(resolve(folder, fileOf(path))));
  return /^\.[\\/]/.test(typed) ? Boolean(here) || !atRoot : here?.isFile() === true && !atRoot;
}

const isInside = (path: string): boolean => path !== '' && !/^\.\.([\\/]|$)/.test(path) && !isAbsolute(path);

/** A server keeps its start folder when its agent moves. It follows the agent, but only within its own clone. */
export function storeInSameClone(store: Store, cwd: string): Store {
  const folder = resolve(store.cwd, cwd);
  const other = openStore({ ...store, dir: undefined, cwd: folder });
  const isSame = store.worktree
    ? findWorktree(realPath(folder))?.commonDir === store.worktree.commonDir
    : other.dir === store.dir;
  if (isSame && lookAt(folder, statSync)?.isDirectory()) return other;
  throw new SelvedgeError(
    'bad_input',
    `cwd ${cwd} is not a folder in a worktree of the clone at ${store.root}. Correct it or leave it out.`,
  );
}

/** The filter that a caller's `since`, `entity_path`, `project` and `changeset_id` ask for. Empty means any. */
export function toFilter(store: Store, input: Omit<HistoryInput, 'limit'>): EventFilter {
  return {
    since: input.since ? parseSince(input.since, store.now()) : undefined,
    path: input.entity_path ? entityPathIn(store, input.entity_path) : undefined,
    project: input.project,
    changesetId: input.changeset_id,
  };
}
