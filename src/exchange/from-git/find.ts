// Reads from git what the stories are told from: a fixed number of runs, however many reverts there are.
import { join } from 'node:path';
import type { FilePatch } from '../../common/patch.ts';
import { commitPatches } from '../../git/commit-patches.ts';
import type { Commit, Git } from '../../git/git.ts';
import { isShallow } from '../../git/head.ts';
import { blobsOfPair } from '../../git/line-diff.ts';
import { readRevert } from '../../git/revert-message.ts';
import { gitPath } from '../../git/store-at.ts';
import { distinctiveLines } from '../../recall/edits/lines.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Store } from '../../store/locate.ts';
import type { Omission } from '../importing.ts';
import type { Ancestry } from './ancestry.ts';
import { isInStore, type Part, partsBack, type Revert, type Story, StoryFinder } from './stories.ts';

export interface Findings {
  stories: Story[];
  omissions: Omission[];
  /** Of the reverts and the commits that they undo. */
  patches: Map<string, FilePatch[]>;
}

const CONTEXT_LINES = 2;
const MAX_UNREADABLE_FILES = 100;

/** A clone may lack some blobs, as one made with a size filter does. Their files are left out, and the rest is told. */
export async function findStories(store: Store, git: Git, ancestry: Ancestry): Promise<Findings> {
  try {
    return await storiesWithout(store, git, ancestry, []);
  } catch (error) {
    const paths = error instanceof SelvedgeError && error.code === 'git' ? await unreadable(store, git, ancestry) : [];
    if (paths.length === 0) throw error;
    if (paths.length > MAX_UNREADABLE_FILES) {
      const lack = `This clone lacks older versions of ${paths.length} files.`;
      throw new SelvedgeError('git', `${lack} Run: git fetch --refetch --no-filter`, { cause: error });
    }
    const findings = await storiesWithout(store, git, ancestry, paths);
    for (const place of paths) findings.omissions.push({ place, skipped: 'this clone lacks a version of the file' });
    return findings;
  }
}

async function unreadable(store: Store, git: Git, { commits }: Ancestry): Promise<string[]> {
  const steps = commits.map(({ id, parents }) => ({ commit: id, parent: parents[0] }));
  const changes = (await git.changes(steps, gitPath(store, store.root))).flat();
  const sizes = await git.sizes([...new Set(changes.flatMap(blobsOfPair))]);
  return [
    ...new Set(changes.filter((file) => !blobsOfPair(file).every((id) => sizes.has(id))).map(({ path }) => path)),
  ];
}

async function storiesWithout(store: Store, git: Git, ancestry: Ancestry, excluded: string[]): Promise<Findings> {
  // git shows a commit at the edge of a shallow clone as creating every file.
  const hasPatch = ({ parents }: Commit): boolean => parents.length > 0 || !isShallow(store);
  const reverts = new Map<Commit, Revert>();
  for (const commit of ancestry.commits) {
    // A merge only repeats what the commits that it brings in say.
    const message = commit.parents.length === 1 ? readRevert(commit.message) : undefined;
    if (message)
      reverts.set(commit, {
        commit,
        message,
        undone: ancestry.undoneBy(commit, message).filter(hasPatch),
        remaining: new Map(),
      });
  }
  const named = new Set([...reverts.values()].flatMap(({ commit, undone }) => [commit, ...undone]));
  const patches = new Map<string, FilePatch[]>();
  const ids = (commits: Iterable<Commit>): string[] => [...commits].map(({ id }) => id);
  for await (const [id, files] of commitPatches(store, ids(named), CONTEXT_LINES, undefined, excluded))
    patches.set(id, files);
  const left = [...reverts.values()].flatMap((revert) =>
    (patches.get(revert.commit.id) ?? []).map(({ path }) => ({ commit: revert.commit, path, revert })),
  );
  for await (const [{ revert, path }, lines] of linesOfFiles(store, git, left)) revert.remaining.set(path, lines);

  const finder = new StoryFinder(ancestry, ({ id }) => patches.get(id) ?? []);
  const start = ancestry.commits.findIndex((commit) => named.has(commit));
  const later = start < 0 ? [] : ancestry.commits.slice(start).filter(({ parents }) => parents.length === 1);
  let done = 0;
  for await (const [id, files] of commitPatches(store, ids(later), 0, (file) => finder.watches(file), excluded)) {
    const commit = ancestry.commits[ancestry.positionOf(id)] as Commit;
    finder.visit(commit, files, reverts.get(commit));
    if (++done % 100 === 0) store.onProgress('Reading history', done, later.length);
  }
  await reopenShipped(store, git, finder.stories, ancestry.commits.at(-1));
  return { stories: finder.stories, omissions: finder.omissions, patches };
}

/** Code can also come back bit by bit, or through a merge. What the last commit holds is not dead. */
async function reopenShipped(store: Store, git: Git, stories: Story[], commit: Commit | undefined): Promise<void> {
  if (!commit) return;
  const open = stories.filter(({ parts }) => parts.some((part) => !part.reopenedBy));
  const files = open.flatMap(({ parts }) =>
    parts.map((part) => ({ commit, path: part.renames.at(-1)?.to ?? part.path, part })),
  );
  const shipped = new Map<Part, string[]>();
  for await (const [{ part }, lines] of linesOfFiles(store, git, files)) {
    shipped.set(
      part,
      part.lines.filter((line) => lines.has(line)),
    );
  }
  for (const story of open) {
    for (const part of partsBack(story, (part) => shipped.get(part) ?? [])) part.isShipped = true;
  }
}

/** The distinctive lines of files as commits hold them. */
async function* linesOfFiles<File extends { commit: Commit; path: string }>(
  store: Store,
  git: Git,
  files: readonly File[],
): AsyncGenerator<[File, Set<string>]> {
  const wanted = files.filter(({ path }) => !isInStore(path) && !path.includes('\n'));
  let at = 0;
  for await (const content of git.readObjects(
    wanted.map(({ commit, path }) => `${commit.id}:${inWorktree(store, path)}`),
  )) {
    const file = wanted[at++] as File;
    yield [file, distinctiveLines(file.path, content?.includes(0) ? '' : (content?.toString() ?? ''))];
  }
}

export const inWorktree = (store: Store, path: string): string => gitPath(store, join(store.root, path));
