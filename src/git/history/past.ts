// The commits made since the store began, with what each did to it. Each commit is scanned once, and cached.
import { Cache } from '../../store/index/cache.ts';
import { hasLog, type Store } from '../../store/locate.ts';
import type { Commit, Git } from '../git.ts';
import { historyKey } from '../head.ts';
import { gitPath } from '../store-at.ts';
import { ancestry } from './ancestry.ts';
import { findReverts, type Revert } from './reverts.ts';
import { type EditedCommit, isReadable, withEdits } from './steps.ts';

export interface PastCommit extends EditedCommit {
  /** Its subject; for a host's merge commit, also the pull request's title. Set by findReverts, as the rest is. */
  titles?: string[];
  /** Keys for the files it changed and by how many bytes: its own, and that of a commit that would undo it. */
  footprint?: [own: number, undoing: number];
  revert?: Revert;
}

/** Commits by id, every parent before its children. A parent that is not here had no store, or is not in the clone. */
export type Past = ReadonlyMap<string, PastCommit>;

interface Scanned {
  key: string;
  /** Every ancestor of these has been scanned. */
  tips: string[];
  commits: PastCommit[];
}

const CACHE_NAME = 'history-2';
const KEPT_TIPS = 16;
/** A store that was gone for this many commits is not looked for behind them. */
const BATCH_COMMITS = 1000;

/** The past of a commit, itself included. `retry` looks again for the blobs that a partial clone lacked last time. */
export async function readPast(store: Store, git: Git, tip: string, { retry = false } = {}): Promise<Past> {
  const cache = new Cache(store.dir);
  const key = historyKey(store, undefined);
  const cached = cache.readJson<Scanned>(CACHE_NAME);
  const isUsable = cached?.key === key && (!retry || cached.commits.every(({ edits }) => isReadable(edits.flat())));
  const scanned = isUsable ? cached : { key, tips: [], commits: [] };
  const known = new Map(scanned.commits.map((commit) => [commit.id, commit]));
  if (known.has(tip) || scanned.tips.includes(tip)) return ancestry(known, [tip]);

  const unseen = (await git.graph({ from: [tip], not: scanned.tips })).filter(({ id }) => !known.has(id));
  const fresh: PastCommit[] = [];
  for (const commit of (await backToTheStart(store, git, unseen)).reverse()) {
    if (commit.edits.flat().length === 0 && !commit.parents.some((id) => known.has(id))) continue;
    known.set(commit.id, commit);
    fresh.push(commit);
  }
  if (fresh.length > 0) await findReverts(store, git, known, fresh);

  const parents = new Set(unseen.flatMap((commit) => commit.parents));
  const tips = [tip, ...scanned.tips.filter((id) => !parents.has(id))].slice(0, KEPT_TIPS);
  if (hasLog(store.dir)) cache.writeJson(CACHE_NAME, { key, tips, commits: [...ancestry(known, tips).values()] });
  return ancestry(known, [tip]);
}

/** The edits of commits, newest first, until the store has not yet begun: most of a long history is older than it. */
async function backToTheStart(
  store: Store,
  git: Git,
  commits: Pick<Commit, 'id' | 'parents'>[],
): Promise<EditedCommit[]> {
  const batches: EditedCommit[][] = [];
  const frontier = new Set<string>();
  const anyHasStore = async (): Promise<boolean> => {
    for (const id of frontier) if ((await git.listFolder(id, gitPath(store, store.dir))).length > 0) return true;
    return false;
  };
  for (let done = 0; done < commits.length; done += BATCH_COMMITS) {
    const isQuiet = batches.at(-1)?.every(({ edits }) => edits.flat().length === 0);
    if (isQuiet && !(await anyHasStore())) break;
    store.onProgress('Reading history', done, commits.length);
    const batch = await withEdits(store, git, commits.slice(done, done + BATCH_COMMITS));
    for (const { id, parents } of batch) {
      frontier.delete(id);
      for (const parent of parents) frontier.add(parent);
    }
    batches.push(batch);
  }
  return batches.flat();
}
