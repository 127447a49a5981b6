// Where HEAD is, read from git's own files. Caches are keyed by it, so it must cost no process.
import { readFileSync } from 'node:fs';
import { SelvedgeError } from '../record/error.ts';
import { ifPossible } from '../store/files.ts';
import { Cache } from '../store/index/cache.ts';
import { hasLog, lookAt, type Store, under, type Worktree } from '../store/locate.ts';
import { signatureOf } from '../store/log-files.ts';

export interface HeadState {
  /** Undefined before the first commit. */
  commit: string | undefined;
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
}

export const OBJECT_ID = /^[0-9a-f]{40}([0-9a-f]{24})?$/;

const CACHE_NAME = 'head-1';
const UNKNOWN: HeadState = { commit: undefined, branch: undefined };

/** Undefined where the files do not say: outside git, and under reftable until readHead has asked. Never runs git. */
export function peekHead(store: Store): HeadState | undefined {
  const { worktree } = store;
  const text = worktree && readText(under(worktree.gitDir, 'HEAD'))?.trim();
  if (!text) return undefined;
  if (OBJECT_ID.test(text)) return { commit: text, branch: undefined };
  const branch = /^ref: refs\/heads\/(.+)/.exec(text)?.[1];
  if (branch === undefined) return undefined;
  if (branch === '.invalid') {
    const cached = new Cache(store.dir).readJson<HeadState & { tables: string }>(CACHE_NAME);
    return cached?.tables === refTables(worktree) ? { commit: cached.commit, branch: cached.branch } : undefined;
  }
  const commit = readRef(worktree, `refs/heads/${branch}`);
  return commit === undefined || OBJECT_ID.test(commit) ? { commit, branch } : undefined;
}

/** HEAD's commit and branch; both undefined outside git, or if git fails. Runs git only where peekHead cannot tell. */
export async function readHead(store: Store): Promise<HeadState> {
  const head = peekHead(store);
  if (head || !store.worktree) return head ?? UNKNOWN;
  const tables = refTables(store.worktree);
  try {
    const git = await (await import('./git.ts')).requireGit(store);
    const [commit, branch] = await Promise.all([git.resolve('HEAD'), git.currentBranch()]);
    if (hasLog(store.dir)) new Cache(store.dir).writeJson(CACHE_NAME, { commit, branch, tables });
    return { commit, branch };
  } catch (error) {
    if (error instanceof SelvedgeError) return UNKNOWN;
    throw error;
  }
}

/** Under reftable, every change to a ref adds a table of a new name to one of these lists. */
const refTables = ({ gitDir, commonDir }: Worktree): string =>
  [gitDir, commonDir].map((folder) => readText(under(folder, 'reftable', 'tables.list'))).join();

/** Whether the clone's history is cut short. */
export const isShallow = ({ worktree }: Store): boolean =>
  worktree !== undefined && lookAt(under(worktree.commonDir, 'shallow')) !== undefined;

/** Changes whenever the history behind `commit` does: deepening a shallow clone moves no ref. */
export function historyKey({ worktree }: Store, commit: string | undefined): string {
  const shallow = worktree && lookAt(under(worktree.commonDir, 'shallow'));
  return `${commit} ${shallow && signatureOf(shallow)}`;
}

function readRef({ commonDir }: Worktree, name: string): string | undefined {
  const loose = readText(under(commonDir, name))?.trim();
  if (loose !== undefined) return loose;
  const packed = readText(under(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${name}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

const readText = (path: string): string | undefined => lookAt(path) && ifPossible(() => readFileSync(path, 'utf8'));
