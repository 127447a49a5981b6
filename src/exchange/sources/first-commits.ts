// When each file came into being, according to git.
import { dirname, join, posix } from 'node:path';
import { isShallow, readHead } from '../../git/head.ts';
import { findGit, literalPath, tryGit } from '../../git/run.ts';
import { findWorktree, type Store, slashPath } from '../../store/locate.ts';
import type { SourceFile } from './files.ts';

export interface FirstCommit {
  id: string;
  /** The author's date. */
  time: number;
  subject: string;
  isRoot: boolean;
}

export interface Birth extends FirstCommit {
  /** The absolute paths that the file has had since, the present one aside. */
  formerPaths: string[];
}

interface Appearance {
  commit: FirstCommit;
  path: string;
  movedFrom?: string;
}

const MAX_MOVES = 16;
/** Migrations are mostly boilerplate, so git's 50% would take a new one for a deleted one, renamed. */
const RENAME_SIMILARITY = 85;

/** The commit that added each file, under whatever name. Where history is missing, a warning says so. */
export async function firstCommits(
  store: Store,
  files: readonly SourceFile[],
  warnings: string[],
): Promise<Map<SourceFile, Birth>> {
  const found = new Map<SourceFile, Birth>();
  const worktree = files[0] && findWorktree(dirname(files[0].path));
  if (!worktree) return found;
  const there = { ...store, worktree };
  if (!(await readHead(there)).commit) return found;
  const isCutShort = isShallow(there);
  const sought = new Map(files.map((file) => [slashPath(worktree.root, file.path), file]));
  let problem: string | undefined;
  // Each round follows the files that the last one saw arrive from other folders.
  for (let round = 0, hasMoved = true; hasMoved && round < MAX_MOVES && sought.size > 0; round++) {
    const appearances = await appearancesBeside(there, [...sought.keys()]);
    if (!appearances) problem = 'git is missing or cannot read the history. Check that git log works';
    hasMoved = false;
    for (const { commit, path, movedFrom } of appearances ?? []) {
      const file = sought.get(path);
      if (!file) continue;
      sought.delete(path);
      const formerPaths = found.get(file)?.formerPaths ?? [];
      if (movedFrom !== undefined) formerPaths.push(join(worktree.root, movedFrom));
      // At the edge of a shallow clone every file looks new.
      if (isCutShort && commit.isRoot) problem = 'this clone is shallow. Deepen it with git fetch --unshallow';
      else found.set(file, { ...commit, formerPaths });
      if (movedFrom !== undefined) sought.set(movedFrom, file);
      hasMoved ||= movedFrom !== undefined;
    }
  }
  if (problem) warnings.push(`Some files cannot be dated by their commits: ${problem}.`);
  return found;
}

const LOG = [
  'log',
  '--stdin',
  '--topo-order',
  '--full-diff',
  '--diff-filter=AR',
  '--name-status',
  '-z',
  '--format=%x01%H %at %P%x01%s',
];

/** The files that were added or moved by the commits that touch these files' folders, newest first. */
async function appearancesBeside(store: Store, paths: readonly string[]): Promise<Appearance[] | undefined> {
  if (!findGit(store.env)) return undefined;
  const folders = new Set(paths.map((path) => literalPath(path.includes('/') ? posix.dirname(path) : path)));
  const input = ['HEAD', '--', ...folders, ''].join('\n');
  // A partial clone lacks the contents that git compares, but still shows a file that moved unchanged.
  for (const similarity of ['-M', '-M100%']) {
    const { status, stdout } = await tryGit(store, [...LOG, similarity], { input });
    if (status === 0) return [...parseLog(stdout.toString().split('\0'))];
  }
  return undefined;
}

function* parseLog(parts: readonly string[]): Generator<Appearance> {
  let commit: FirstCommit | undefined;
  for (let at = 0; at < parts.length - 1; at++) {
    const [status = '', head, subject = ''] = (parts[at] as string).trimStart().split('\x01');
    if (head !== undefined) {
      const [id = '', seconds, parent] = head.split(' ');
      commit = { id, time: Number(seconds) * 1000, subject, isRoot: !parent };
    } else if (commit) {
      const from = status.startsWith('R') ? parts[++at] : undefined;
      const path = parts[++at] ?? '';
      const isMove =
        Number(status.slice(1)) >= RENAME_SIMILARITY || posix.basename(from ?? '') === posix.basename(path);
      yield { commit, path, movedFrom: isMove ? from : undefined };
    }
  }
}
