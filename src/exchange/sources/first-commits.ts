// When each file came into being, according to git.
import { dirname, relative, sep } from 'node:path';
import { isShallow } from '../../git/head.ts';
import { findGit, literalPath, tryGit } from '../../git/run.ts';
import { findWorktree, type Store } from '../../store/locate.ts';
import type { SourceFile } from './files.ts';

export interface FirstCommit {
  id: string;
  /** The author's date. */
  time: number;
  subject: string;
}

const MAX_MOVES = 16;

/** The commit that added each file, under whatever name. A file that git cannot date is left out, with a warning. */
export async function firstCommits(
  store: Store,
  files: readonly SourceFile[],
  warnings: string[],
): Promise<Map<SourceFile, FirstCommit>> {
  const found = new Map<SourceFile, FirstCommit>();
  const worktree = files[0] && findWorktree(dirname(files[0].path));
  if (!worktree) return found;
  if (!findGit(store.env)) {
    warnings.push('git is not on PATH, so files are not dated by their commits.');
    return found;
  }
  const isCutShort = isShallow({ ...store, worktree });
  const sought = new Map(files.map((file) => [relative(worktree.root, file.path).replaceAll(sep, '/'), file]));
  // Each round follows the files that the last one saw arrive from elsewhere.
  for (let round = 0; round < MAX_MOVES && sought.size > 0; round++) {
    const folders = new Set([...sought.keys()].map((path) => literalPath(path.replace(/\/?[^/]*$/, ''))));
    const { stdout } = await tryGit(
      store,
      [
        'log',
        '--stdin',
        '--topo-order',
        '--full-diff',
        '--diff-filter=AR',
        '--name-status',
        '-z',
        '--format=%x01%H %at %P%x01%s',
      ],
      {
        cwd: worktree.root,
        input: ['HEAD', '--', ...folders, ''].join('\n'),
      },
    );
    let hasMoved = false;
    const parts = stdout.toString().split('\0');
    let commit: FirstCommit | undefined;
    for (let at = 0; at < parts.length; at++) {
      const part = (parts[at] as string).trimStart();
      if (part.startsWith('\x01')) {
        const [, head = '', subject = ''] = part.split('\x01');
        const [id = '', seconds, parent] = head.split(' ');
        // At the edge of a shallow clone every file looks new.
        commit = isCutShort && !parent ? undefined : { id, time: Number(seconds) * 1000, subject };
        continue;
      }
      const oldPath = part.startsWith('R') ? parts[++at] : undefined;
      const path = parts[++at] ?? '';
      const file = sought.get(path);
      if (!file) continue;
      sought.delete(path);
      if (commit) found.set(file, commit);
      else if (!warnings.includes(SHALLOW)) warnings.push(SHALLOW);
      if (oldPath !== undefined) {
        sought.set(oldPath, file);
        hasMoved = true;
      }
    }
    if (!hasMoved) break;
  }
  return found;
}

const SHALLOW =
  'This clone is shallow, so some files cannot be dated by their commits. First run: git fetch --unshallow';
