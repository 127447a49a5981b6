// Whether this clone merges the log with Selvedge's driver. Every write asks, so the answer costs two small reads.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ifPossible } from '../../store/files.ts';
import { LOG_NAME, STORE_NAME, type Store, slashPath, type Worktree } from '../../store/locate.ts';

/**
 * - `registered`: git runs the driver on this store's log.
 * - `unregistered`: git merges the log by the tracked attribute, `union`.
 * - `program_gone`: the registered Node or Selvedge is no longer there, so merges may fall back to a union.
 * - `no_repository`: the store is outside git.
 *
 * `selvedge init`, or any write, mends the middle two.
 */
export type DriverState = 'registered' | 'unregistered' | 'program_gone' | 'no_repository';

/** The driver's section of a git config file, up to the next section. */
export const DRIVER_SECTION = /^[ \t]*\[merge "selvedge"\].*(?:\r?\n(?![ \t]*\[).*)*(?:\r?\n)?/gm;

export function driverState(store: Store): DriverState {
  const { worktree } = store;
  if (!worktree) return 'no_repository';
  const state = configState(readIfThere(configPath(worktree)));
  return state === 'registered' && !hasAttribute(store, worktree) ? 'unregistered' : state;
}

/** Registers the driver in the clone unless it is, and returns the state after that. Never throws for a refusing disk. */
export async function registerDriver(store: Store): Promise<DriverState> {
  const state = driverState(store);
  if (state === 'registered' || !store.worktree) return state;
  await (await import('./install-driver.ts')).installDriver(store, store.worktree);
  return driverState(store);
}

/** A driver that the user set up, or that another install of Selvedge did and that still exists, is left alone. */
export function configState(config: string): DriverState {
  const section = config.match(DRIVER_SECTION)?.join('\n') ?? '';
  if (!/^\s*driver\s*=/m.test(section)) return 'unregistered';
  const needed = [...section.matchAll(/^\s*needs = "(.*)"/gm)].map(([, path = '']) => path.replace(/\\(.)/g, '$1'));
  return needed.every((path) => existsSync(path)) ? 'registered' : 'program_gone';
}

export const configPath = ({ commonDir }: Worktree): string => join(commonDir, 'config');
export const attributesPath = ({ commonDir }: Worktree): string => join(commonDir, 'info', 'attributes');

export const hasAttribute = (store: Store, worktree: Worktree): boolean =>
  readIfThere(attributesPath(worktree)).split(/\r?\n/).includes(attributeLine(store, worktree));

/** One line serves every store of the usual name, in any folder. */
export function attributeLine(store: Store, worktree: Worktree): string {
  if (basename(store.dir) === STORE_NAME) return `**/${STORE_NAME}/${LOG_NAME} merge=selvedge`;
  const path = slashPath(worktree.root, join(store.dir, LOG_NAME));
  return `${JSON.stringify(`/${path.replace(/[*?[\\]/g, '\\$&')}`)} merge=selvedge`;
}

export const readIfThere = (path: string): string => ifPossible(() => readFileSync(path, 'utf8')) ?? '';
