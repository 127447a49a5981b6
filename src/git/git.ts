// The small interface that git sits behind. The git program serves it, or isomorphic-git where none is on PATH.
// Paths are relative to the worktree's root, with forward slashes.
import { SelvedgeError } from '../record/error.ts';
import type { Store } from '../store/locate.ts';
import { programGit } from './program.ts';
import { findGit } from './run.ts';

export interface Commit {
  id: string;
  /** Empty for a root, and at the edge of a shallow clone. */
  parents: string[];
  tree: string;
  author: string;
  /** Milliseconds since 1970. */
  authorTime: number;
  commitTime: number;
  /** Subject and body, trimmed. */
  message: string;
}

/** The commits that are reachable from `from` and not from `not`. */
export interface Range {
  from: readonly string[];
  not?: readonly string[];
}

export interface TreeEntry {
  name: string;
  type: 'file' | 'folder' | 'link' | 'submodule';
  id: string;
}

/** A commit against one of its parents, or against nothing. */
export interface Step {
  commit: string;
  parent: string | undefined;
}

/** A file's blob before and after a step; undefined where there was no file. Renames are not followed. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export interface Ref {
  /** In full: `refs/heads/main`. */
  name: string;
  /** The object that it names, which for an annotated tag is no commit. */
  id: string;
}

export interface Remote {
  name: string;
  url: string;
}

export interface Git {
  /** Whether the git program serves this, so that runGit works too. */
  readonly hasProgram: boolean;
  /** The commit that a revision names, if any. Refuses a revision that starts with `-`. */
  resolve(revision: string): Promise<string | undefined>;
  readFile(commit: string, path: string): Promise<Buffer | undefined>;
  /** Empty where there is no such folder. The root is ''. */
  listFolder(commit: string, path: string): Promise<TreeEntry[]>;
  /** The contents of objects, in the order asked; undefined for one that the clone lacks. */
  readObjects(ids: readonly string[]): AsyncIterable<Buffer | undefined>;
  /** The sizes of objects, by id. Those that the clone lacks are left out. */
  sizes(ids: readonly string[]): Promise<Map<string, number>>;
  /** For each step, the files that it changed, under a folder if one is given. */
  changes(steps: readonly Step[], folder?: string): Promise<FileChange[][]>;
  /** As `commits`, without what is costly to read. Commits in `not` that the clone lacks are ignored. */
  graph(range: Range): Promise<Pick<Commit, 'id' | 'parents'>[]>;
  /** These commits, in this order. */
  readCommits(ids: readonly string[]): Promise<Commit[]>;
  /** The commits that a ref or a reflog names. */
  tips(): Promise<string[]>;
  /** Newest first, and no parent before its child. */
  commits(range: Range, limit?: number): Promise<Commit[]>;
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** Refs under a prefix such as `refs/heads`. Symbolic refs are left out. */
  refs(prefix?: string): Promise<Ref[]>;
  /** Undefined when HEAD is detached. */
  currentBranch(): Promise<string | undefined>;
  /** The full name of the ref that a symbolic ref points at. */
  symbolicRef(name: string): Promise<string | undefined>;
  remotes(): Promise<Remote[]>;
  getConfig(key: string): Promise<string | undefined>;
  /** Sets a key in the clone's own config; undefined unsets it. */
  setConfig(key: string, value: string | undefined): Promise<void>;
}

/** Undefined outside a git worktree. */
export async function openGit(store: Store): Promise<Git | undefined> {
  if (!store.worktree) return undefined;
  return findGit(store.env) ? programGit(store) : (await import('./library.ts')).libraryGit(store.worktree);
}

/** As openGit, for work that means nothing outside git. */
export async function requireGit(store: Store): Promise<Git> {
  const git = await openGit(store);
  if (git) return git;
  throw new SelvedgeError('git', `${store.root} is not in a git repository. Run this in one, or run: git init`);
}

/** As `git.resolve`, for a revision that someone typed: throws `not_found` if it names no commit. */
export async function requireCommit(git: Git, revision: string): Promise<string> {
  const commit = await git.resolve(revision);
  if (commit) return commit;
  throw new SelvedgeError(
    'not_found',
    `This clone has no commit ${JSON.stringify(revision)}. Check the name, or fetch it with git fetch.`,
  );
}

export interface DefaultBranch {
  /** `main` */
  name: string;
  /** `refs/remotes/origin/main`, or `refs/heads/main` where no remote has it. */
  ref: string;
}

/** The branch that a remote's HEAD names, else the first that exists of init.defaultBranch, main and master. */
export async function defaultBranch(git: Git): Promise<DefaultBranch | undefined> {
  const [remotes, refs, preferred] = await Promise.all([
    git.remotes(),
    git.refs(),
    git.getConfig('init.defaultBranch'),
  ]);
  const remote = (remotes.find(({ name }) => name === 'origin') ?? remotes[0])?.name;
  const folder = `refs/remotes/${remote}/`;
  const named = remote && (await git.symbolicRef(`${folder}HEAD`))?.slice(folder.length);
  return [named, preferred, 'main', 'master']
    .flatMap((name) => (name ? [folder, 'refs/heads/'].map((prefix) => ({ name, ref: prefix + name })) : []))
    .find(({ ref }) => refs.some(({ name }) => name === ref));
}
