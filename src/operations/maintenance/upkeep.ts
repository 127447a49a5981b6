// What a write sees to first, when git or someone else has changed the log since the last one.
import { dangling, edgesOf } from '../../chain/edges.ts';
import { graftFor } from '../../chain/link.ts';
import { defaultBranch, type Git, openGit } from '../../git/git.ts';
import { storeLinesAt } from '../../git/store-at.ts';
import { hashRecord } from '../../record/hash.ts';
import { parseLineQuickly } from '../../record/line.ts';
import { type ChainedRecord, isTombstone, timeOf } from '../../record/record.ts';
import { removes } from '../../record/served.ts';
import { DAY } from '../../record/time.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { oldestInJournal } from '../../store/journal.ts';
import { forgetInJournal } from '../../store/journal-write.ts';
import { LOG_NAME, type Store } from '../../store/locate.ts';
import { Outdated } from '../../store/log-files.ts';
import type { Settings } from '../../store/settings.ts';
import { rewriteLog } from '../../store/write.ts';
import { parentsLeftBehind } from '../history/left-behind.ts';
import { bytesOf, readFileLines } from './file-lines.ts';

/** A pick appends, so a parent that it left behind is named near the end. */
const PICKED_BYTES = 256 * 1024;
const JOURNAL_KEEPS_MS = 90 * DAY;
const JOURNAL_TRIM_INTERVAL_MS = 7 * DAY;

/** Returns the grafts to append. Throws Outdated after it has rewritten the log. `restoring` is about to be appended. */
export async function upkeep(
  store: Store,
  snapshot: Snapshot,
  settings: Settings,
  restoring: readonly ChainedRecord[],
): Promise<ChainedRecord[]> {
  // In hosted mode the log changes only by a fold.
  if (!settings.hosted) deleteTombstonedLines(store, snapshot);
  await trimJournal(store, snapshot);
  return graftsForPicks(store, snapshot, restoring);
}

/** A merge or a revert can bring back a line that was pruned or redacted. */
function deleteTombstonedLines(store: Store, snapshot: Snapshot): void {
  const [file] = snapshot.log.files;
  if (file?.name !== LOG_NAME) return;
  const doomed = new Set<number>();
  for (const key of snapshot.repeats) {
    const lines = [...snapshot.find([key])];
    const tombstones = lines.map(({ record }) => record).filter(isTombstone);
    for (const { record, position } of tombstones.length > 0 ? lines : []) {
      // A copy that was chained elsewhere has another hash, which its children need. It stays, hidden.
      const claim = record.hash ?? hashRecord(record);
      const isNamed = tombstones.some(
        (tombstone) => removes(tombstone, record.id) && tombstone.removed.some(({ hash }) => hash === claim),
      );
      if (isNamed && position < file.size) doomed.add(position);
    }
  }
  if (doomed.size === 0) return;
  const lines = readFileLines(snapshot.log).get(LOG_NAME) ?? [];
  rewriteLog(store, snapshot.log, LOG_NAME, bytesOf(lines.filter(({ start }) => !doomed.has(start))));
  throw new Outdated('log');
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
