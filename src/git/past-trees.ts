// Working trees of the past, as far as git can tell: each is known by its commit and what was uncommitted then.
import { Cache } from '../store/index/cache.ts';
import type { Store } from '../store/locate.ts';
import { OBJECT_ID } from './head.ts';
import { type Changes, Listing, pathOf, splitOutput, toBytes, toText } from './listing.ts';
import { tryGit } from './run.ts';
import { outsideStores, toEntry, type WorkingTree } from './working-tree.ts';

/** It may come from the log, so nothing in it is trusted. */
export interface PastTree {
  commit?: string;
  /** Paths to "MODE ID", where the id may be cut short, or to DELETED. */
  uncommitted?: Record<string, string | undefined>;
}

const DELETED = 'deleted';
const isCommitId = (text = ''): boolean => OBJECT_ID.test(text);

export const toPastTree = ({ commit, uncommitted }: WorkingTree): PastTree => ({
  commit,
  uncommitted: Object.fromEntries([...uncommitted].map(([path, entry]) => [toText(path), entry ?? DELETED])),
});

const changesOf = ({ uncommitted = {} }: PastTree): Changes =>
  new Map(Object.entries(uncommitted).map(([path, entry]) => [toBytes(path), entry === DELETED ? undefined : entry]));

/** The listing of a past tree whose ids are whole, or undefined if that no longer gives its state. */
export async function rebuildListing(store: Store, past: PastTree, state: string): Promise<Listing | undefined> {
  const isOutside = outsideStores(store, store.worktree?.root ?? store.root);
  const output = isCommitId(past.commit) ? await tryGit(store, ['ls-tree', '-r', '-z', `${past.commit}`]) : undefined;
  const lines = splitOutput(output?.stdout ?? Buffer.alloc(0))
    .filter((line) => isOutside(pathOf(line)))
    .map((line) => line.replace(/ \w+ (\w+)\t/, ' $1 0\t'));
  const listing = Listing.of(lines).with(changesOf(past));
  return listing.hash() === state ? listing : undefined;
}

/** For each past tree, the paths that differ now, in order; undefined where this clone lacks its commit. */
export async function changedSince(
  store: Store,
  now: WorkingTree,
  pasts: PastTree[],
): Promise<(string[] | undefined)[]> {
  const commits = new Set(pasts.map(({ commit }) => commit));
  const older = [...commits].filter((commit): commit is string => commit !== now.commit && isCommitId(commit));
  const diffs =
    now.commit && older.length > 0 ? await diffCommits(store, now.commit, older) : new Map<string, Changes>();
  const isOutside = outsideStores(store, store.worktree?.root ?? store.root);
  return pasts.map((past) => {
    const uncommitted = changesOf(past);
    // Before the first commit, every file is uncommitted.
    const isWhole = past.commit === undefined && uncommitted.size > 0;
    const committed = past.commit && (past.commit === now.commit ? new Map() : diffs.get(past.commit));
    if (!committed && !isWhole) return undefined;
    const then: Changes = new Map([...(committed || []), ...uncommitted]);
    const others = isWhole ? now.listing.lines().map(pathOf) : [...now.uncommitted.keys()];
    const changed = others.filter((path) => !then.has(path));
    for (const [path, old] of then) {
      const entry = now.listing.entry(path);
      if (isOutside(path) && (old === undefined ? entry !== undefined : !entry?.startsWith(old))) changed.push(path);
    }
    return changed.sort().map(toText);
  });
}

const DIFFS_CACHE = 'commit-diffs';

/** What diff-tree prints for the commits. Commits never change, so a whole answer is kept for the next time. */
async function diffFields(store: Store, head: string, commits: string[]): Promise<string[]> {
  // git would echo an id of another hash function into its output.
  const asked = commits.filter(({ length }) => length === head.length);
  // A line "A B" compares A with B as if B were its parent, under a heading of A. A missing A is passed over.
  const input = asked.map((commit) => `${commit} ${head}\n`).join('');
  const cache = new Cache(store.dir);
  const kept = cache.readJson<{ input: string; fields: string[] }>(DIFFS_CACHE);
  if (kept?.input === input) return kept.fields;
  const { status, stdout } = await tryGit(store, ['diff-tree', '--stdin', '--always', '-r', '-z', '--no-renames'], {
    input,
  });
  const fields = status === 0 ? splitOutput(stdout) : [];
  if (asked.every((commit) => fields.includes(commit))) cache.writeJson(DIFFS_CACHE, { input, fields });
  return fields;
}

/** For each commit that this clone has, its entries for the paths at which it differs from `head`. */
async function diffCommits(store: Store, head: string, commits: string[]): Promise<Map<string, Changes>> {
  const diffs = new Map<string, Changes>();
  const fields = await diffFields(store, head, commits);
  let diff: Changes = new Map();
  for (let at = 0; at < fields.length; at++) {
    const [first = '', mode = '', , id = ''] = (fields[at] as string).split(' ');
    if (first.startsWith(':')) diff.set(fields[++at] as string, toEntry(mode, id));
    else {
      diff = new Map();
      diffs.set(first, diff);
    }
  }
  return diffs;
}
