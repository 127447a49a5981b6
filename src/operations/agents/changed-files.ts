// Which files git sees as changed. A hook does without the answer where git cannot give one.
import { readHead } from '../../git/head.ts';
import { findGit, gitText, tryGit } from '../../git/run.ts';
import { SelvedgeError } from '../../record/error.ts';
import { Cache } from '../../store/index/cache.ts';
import type { Store } from '../../store/locate.ts';

const BASE_CACHE = 'branch-base';

/** The tracked files that differ from where this branch left the default branch, relative to the project's root. */
export const filesChangedOnBranch = (store: Store): Promise<string[]> =>
  ifGitCan(store, async () => {
    const base = await branchBase(store);
    return base ? listed(store, ['diff', '--name-only', '--no-renames', '--relative', base]) : [];
  });

/** The files that differ from HEAD and their changed lines, which are not known for an untracked file. */
export const uncommittedFiles = (store: Store): Promise<{ path: string; lines?: number }[]> =>
  ifGitCan(store, async () => {
    const { commit } = await readHead(store);
    const [tracked, untracked] = await Promise.all([
      commit ? listed(store, ['diff', '--numstat', '--no-renames', '--relative', commit]) : [],
      listed(store, ['ls-files', '--others', '--exclude-standard']),
    ]);
    const counted = tracked.map((row) => {
      const [added, removed, ...path] = row.split('\t');
      return { path: path.join('\t'), lines: Math.max(Number(added), Number(removed)) || 0 };
    });
    return [...counted, ...untracked.map((path) => ({ path }))];
  });

/** A file's text at HEAD; undefined if it has none. */
export async function committedText(store: Store, path: string): Promise<string | undefined> {
  const { status, stdout } = await tryGit(store, ['cat-file', 'blob', `HEAD:./${path}`], { cwd: store.root });
  return status === 0 ? stdout.toString() : undefined;
}

/** Kept for each HEAD: finding it takes five runs of git. */
async function branchBase(store: Store): Promise<string | undefined> {
  const { commit } = await readHead(store);
  if (!commit) return undefined;
  const cache = new Cache(store.dir);
  const kept = cache.readJson<{ commit: string; base: string }>(BASE_CACHE);
  if (kept?.commit === commit) return kept.base;
  const { defaultBranch, requireGit } = await import('../../git/git.ts');
  const git = await requireGit(store);
  const trunk = await defaultBranch(git);
  const base = (trunk && (await git.mergeBase(commit, trunk.ref))) ?? commit;
  cache.writeJson(BASE_CACHE, { commit, base });
  return base;
}

async function listed(store: Store, [command = '', ...args]: string[]): Promise<string[]> {
  const text = await gitText(store, [command, '-z', ...args, '--', '.', ':(exclude).selvedge'], { cwd: store.root });
  return text.split('\0').filter(Boolean);
}

async function ifGitCan<T>(store: Store, ask: () => Promise<T[]>): Promise<T[]> {
  try {
    return store.worktree && findGit(store.env) ? await ask() : [];
  } catch (error) {
    if (error instanceof SelvedgeError) return [];
    throw error;
  }
}
