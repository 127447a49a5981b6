// Knowing a revert whose message does not say so: its diff is the exact opposite of an earlier commit's.
// The store's own files are left out, since a merge driver keeps their lines, and so that cutting the log is no revert.
import { groupBy } from '../../common/collections.ts';
import { sha256 } from '../../record/hash.ts';
import { textKey } from '../../record/keys.ts';
import { compareText } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import type { FileChange, Git } from '../git.ts';
import { diffBlobs } from '../line-diff.ts';
import { gitPath } from '../store-at.ts';
import type { Past, PastCommit } from './past.ts';
import { blobsOf, stepsOf } from './steps.ts';

/** Larger files are compared by blob id. */
const MAX_COMPARED_BYTES = 1024 * 1024;

/**
 * Gives each fresh commit its footprint, and returns the commits whose diff it undoes, related to it or not.
 * Footprints cost no file's contents, and say which few commits are worth reading.
 */
export async function findUndone(
  store: Store,
  git: Git,
  past: Past,
  fresh: readonly PastCommit[],
): Promise<Map<PastCommit, PastCommit[]>> {
  const own = await codeChanges(store, git, fresh);
  for (const [commit, changes] of own) {
    const key = (sign: number): number => textKey(changes.map(({ path, growth }) => path + sign * growth).join('\0'));
    commit.footprint = [key(1), key(-1)];
  }
  const undoable = groupBy(past.values(), (commit) => commit.footprint?.[1]);
  const suspects = [...own.keys()].filter((commit) =>
    undoable.get(commit.footprint?.[0])?.some((other) => other !== commit),
  );
  const keys = new Set(suspects.map((commit) => commit.footprint?.[0]));
  const digests = await digestsOf(store, git, [
    ...new Set([...suspects, ...[...keys].flatMap((key) => undoable.get(key) ?? [])]),
  ]);
  const undoneBy = groupBy(digests.keys(), (commit) => digests.get(commit)?.[1]);
  return new Map(suspects.map((commit) => [commit, undoneBy.get(digests.get(commit)?.[0]) ?? []]));
}

interface SizedChange extends FileChange {
  growth: number;
  isComparable: boolean;
}

/** What ordinary commits changed outside the store. Merges, roots and commits that changed nothing are left out. */
async function codeChanges(store: Store, git: Git, commits: readonly PastCommit[]) {
  const ordinary = commits.filter(({ parents }) => parents.length === 1);
  const folder = `${gitPath(store, store.dir)}/`;
  const lists = (await git.changes(ordinary.flatMap(stepsOf))).map((changes) =>
    changes.filter(({ path, before, after }) => before !== after && !path.startsWith(folder)),
  );
  const sizes = await git.sizes(blobsOf(lists.flat()));
  const sized = (change: FileChange): SizedChange => {
    const [before = Number.NaN, after = Number.NaN] = [change.before, change.after].map((id) =>
      id ? sizes.get(id) : 0,
    );
    return { ...change, growth: after - before || 0, isComparable: before + after <= MAX_COMPARED_BYTES };
  };
  const found = new Map<PastCommit, SizedChange[]>();
  for (const [at, changes] of lists.entries()) {
    if (changes.length > 0)
      found.set(
        ordinary[at] as PastCommit,
        changes.map(sized).sort((a, b) => compareText(a.path, b.path)),
      );
  }
  return found;
}

/** A hash of the lines that each commit removed and added, and the hash of the opposite. */
async function digestsOf(store: Store, git: Git, commits: readonly PastCommit[]) {
  const digests = new Map<PastCommit, string[]>();
  const items = [...(await codeChanges(store, git, commits))];
  const pairsOf = ([, changes]: [PastCommit, SizedChange[]]) =>
    changes.map((change) => (change.isComparable ? change : {}));
  for await (const [[commit, changes], diffs] of diffBlobs(git, items, pairsOf)) {
    const files = changes.map(({ path, before, after }, at) => {
      const { removed = [], added = [] } = diffs[at] ?? {};
      return removed.length + added.length > 0 ? [path, removed.sort(), added.sort()] : [path, before, after];
    });
    const opposite = files.map(([path, before, after]) => [path, after, before]);
    digests.set(commit, [sha256(JSON.stringify(files)), sha256(JSON.stringify(opposite))]);
  }
  return digests;
}
