// What a write also sees to, when git or someone else has changed the log since the last one.
import { dangling, edgesOf } from '../../chain/edges.ts';
import { graftFor } from '../../chain/link.ts';
import { defaultBranch, type Git, openGit } from '../../git/git.ts';
import { storeLinesAt } from '../../git/store-at.ts';
import { SelvedgeError } from '../../record/error.ts';
import { parseLineQuickly } from '../../record/line.ts';
import { type ChainedRecord, timeOf } from '../../record/record.ts';
import { DAY } from '../../record/time.ts';
import { isSystemError } from '../../store/files.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { oldestInJournal } from '../../store/journal.ts';
import { forgetInJournal } from '../../store/journal-write.ts';
import type { Store } from '../../store/locate.ts';
import { withSnapshot } from '../../store/read.ts';
import { parentsLeftBehind } from '../history/left-behind.ts';
import { deleteTombstonedLines } from './removal.ts';

/** A pick appends, so a parent that it left behind is named near the end. */
const PICKED_BYTES = 256 * 1024;
const JOURNAL_KEEPS_MS = 90 * DAY;
const JOURNAL_TRIM_INTERVAL_MS = 7 * DAY;

/** Returns the grafts to append. `restoring` is about to be appended. */
export async function beforeAppend(
  store: Store,
  snapshot: Snapshot,
  restoring: readonly ChainedRecord[],
): Promise<ChainedRecord[]> {
  await trimJournal(store, snapshot);
  return graftsForPicks(store, snapshot, restoring);
}

/**
 * A merge or a revert can bring back a line that was pruned or redacted. It goes only now, since its tombstone may be
 * among the lines just restored. The write has succeeded, so a failure here is returned as a warning.
 */
export async function afterAppend(store: Store): Promise<string[]> {
  try {
    await withSnapshot(store, (snapshot) => deleteTombstonedLines(store, snapshot));
    return [];
  } catch (cause) {
    if (!isSystemError(cause) && !(cause instanceof SelvedgeError)) throw cause;
    return [`A pruned or redacted line is back in the log. It is hidden, but could not be deleted: ${cause.message}`];
  }
}

async function graftsForPicks(
  store: Store,
  snapshot: Snapshot,
  restoring: readonly ChainedRecord[],
): Promise<ChainedRecord[]> {
  const recent = [...snapshot.last(PICKED_BYTES)].map(({ record }) => record);
  const isWhole = snapshot.log.size <= PICKED_BYTES;
  let edges = dangling(recent.slice(isWhole ? 0 : 1).flatMap(edgesOf), [...recent, ...restoring]);
  if (!isWhole && edges.length > 0) edges = dangling(edges, snapshot.mentioning(edges.map(({ parent }) => parent)));
  if (edges.length === 0 || !store.worktree) return [];
  return (await parentsLeftBehind(store, edges)).map(({ child, parent }) => graftFor(child, parent));
}

/** Lets the journal forget what the default branch has held for 90 days. */
async function trimJournal(store: Store, { cache }: Snapshot): Promise<void> {
  const cutoff = store.now() - JOURNAL_KEEPS_MS;
  const oldest = oldestInJournal(store);
  if (!oldest || timeOf(oldest) > cutoff) return;
  if (store.now() - (cache.readJson<number>('journal-trimmed') ?? 0) < JOURNAL_TRIM_INTERVAL_MS) return;
  cache.writeJson('journal-trimmed', store.now());
  const git = await openGit(store);
  const main = git && (await defaultBranch(git));
  const old = main && (await firstParentBefore(git, main.ref, cutoff));
  if (!old) return;
  const hashesAt = async (revision: string): Promise<Set<string | undefined>> =>
    new Set(
      (await storeLinesAt(store, revision))
        .map(({ text }) => parseLineQuickly(text))
        .map((record) => (typeof record === 'string' ? undefined : record.hash)),
    );
  const [heldThen, heldNow] = [await hashesAt(old), await hashesAt(main.ref)];
  await forgetInJournal(store, ({ hash }) => heldThen.has(hash) && heldNow.has(hash));
}

/** Where a branch stood at a time, going by the dates of its own commits. */
async function firstParentBefore(git: Git, ref: string, time: number): Promise<string | undefined> {
  const history = await git.commits({ from: [ref] }, 20_000);
  const byId = new Map(history.map((commit) => [commit.id, commit]));
  let commit = history[0];
  while (commit && commit.commitTime > time) commit = byId.get(commit.parents[0] ?? '');
  return commit?.id;
}
