// What commits did to the store's files, known by blob id and size alone.
import { INCOMING_NAME, LOG_NAME, type Store } from '../../store/locate.ts';
import type { Commit, Git, Step } from '../git.ts';
import { combine, diffBlobs, type LineDiff } from '../line-diff.ts';
import { gitPath } from '../store-at.ts';

/** One of the store's files, before and after a step. */
export interface StoreEdit {
  /** Relative to the store. */
  name: string;
  before?: string | undefined;
  after?: string | undefined;
  /** In bytes; 0 where there is no file. Left out if the clone lacks a blob, as a partial one may. */
  sizes?: [before: number, after: number];
}

export interface EditedCommit extends Pick<Commit, 'id' | 'parents'> {
  /** Against each parent; for a commit with none, against nothing. */
  edits: [StoreEdit[], ...StoreEdit[][]];
}

const LOG_FILE = new RegExp(`^(?:${LOG_NAME.replace('.', '\\.')}|${INCOMING_NAME}/[^/]*\\.jsonl)$`);

export const stepsOf = ({ id, parents }: Pick<Commit, 'id' | 'parents'>): Step[] =>
  parents.length === 0 ? [{ commit: id, parent: undefined }] : parents.map((parent) => ({ commit: id, parent }));

export async function withEdits(
  store: Store,
  git: Git,
  commits: readonly Pick<Commit, 'id' | 'parents'>[],
): Promise<EditedCommit[]> {
  const folder = gitPath(store, store.dir);
  const lists = (await git.changes(commits.flatMap(stepsOf), folder)).map((changes) =>
    changes
      .map(
        ({ path, before, after }): StoreEdit => ({ name: path.slice(folder ? folder.length + 1 : 0), before, after }),
      )
      .filter(({ name }) => LOG_FILE.test(name)),
  );
  const sizes = await git.sizes(blobsOf(lists.flat()));
  for (const edit of lists.flat()) {
    const [before, after] = [edit.before, edit.after].map((id) => (id ? sizes.get(id) : 0));
    if (before !== undefined && after !== undefined) edit.sizes = [before, after];
  }
  let taken = 0;
  return commits.map(({ id, parents }) => {
    const start = taken;
    taken += Math.max(1, parents.length);
    return { id, parents, edits: lists.slice(start, taken) as EditedCommit['edits'] };
  });
}

export const blobsOf = (changes: readonly Pick<StoreEdit, 'before' | 'after'>[]): string[] => [
  ...new Set(changes.flatMap(({ before, after }) => [before, after].filter((id) => id !== undefined))),
];

export const isReadable = (edits: readonly StoreEdit[]): boolean => edits.every(({ sizes }) => sizes);

/** By how many bytes the edits grew the store. */
export const growth = (edits: readonly StoreEdit[]): number =>
  edits.reduce((sum, { sizes: [before, after] = [0, 0] }) => sum + after - before, 0);

/** How many bytes must be read to compare the edits line by line. */
export const weight = (edits: readonly StoreEdit[]): number =>
  edits.reduce((sum, { sizes: [before, after] = [0, 0] }) => sum + before + after, 0);

/** For each item in turn, the lines that its edits took from the store and gave to it. Unreadable edits give none. */
export async function* storeDiffs<Item>(
  store: Store,
  git: Git,
  items: readonly Item[],
  editsOf: (item: Item) => readonly StoreEdit[],
): AsyncGenerator<[Item, LineDiff]> {
  let done = 0;
  for await (const [item, diffs] of diffBlobs(git, items, (each) => (isReadable(editsOf(each)) ? editsOf(each) : []))) {
    store.onProgress('Reading history', ++done, items.length);
    yield [item, combine(diffs)];
  }
}
