// The commit behind a record: the earliest that holds its line. It is derived, so it stays right after a rebase.
import { historyKey, readHead } from '../../git/head.ts';
import { SelvedgeError } from '../../record/error.ts';
import { idKey } from '../../record/keys.ts';
import { isEvent } from '../../record/record.ts';
import type { Entry } from '../../record/records.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import type { Store } from '../../store/locate.ts';
import { withSnapshot } from '../../store/read.ts';
import type { CommitMap } from './commit-map.ts';

const CACHE_NAME = 'commits-1';
/** Looking up one line costs as much as passing over this many bytes. */
const BYTES_PER_LOOKUP = 8192;

/** For a process that lives on. */
const kept = new WeakMap<Snapshot, CommitMap>();

/**
 * The commit of each entry that has one, by id: its own `git_commit`, else the earliest commit behind HEAD that holds
 * its line. An uncommitted line has none, nor has one that is older than a shallow clone's history.
 */
export async function commitsOf(store: Store, entries: readonly Entry[]): Promise<Map<string, string>> {
  const commits = new Map<string, string>();
  const wanted: Entry[] = [];
  for (const entry of entries) {
    const given = isEvent(entry.record) && entry.record.git_commit;
    if (given) commits.set(entry.record.id, given);
    else wanted.push(entry);
  }
  const { commit: head } = wanted.length > 0 ? await readHead(store) : {};
  if (!head) return commits;
  try {
    for (const [id, commit] of await withSnapshot(store, (snapshot) => derive(store, snapshot, head, wanted)))
      commits.set(id, commit);
  } catch (error) {
    // No answer depends on the commit; verify and doctor report a git that fails.
    if (!(error instanceof SelvedgeError && error.code === 'git')) throw error;
  }
  return commits;
}

async function derive(store: Store, snapshot: Snapshot, head: string, entries: Entry[]): Promise<[string, string][]> {
  const key = historyKey(store, head);
  const cached = kept.get(snapshot) ?? snapshot.cache.readJson<CommitMap>(CACHE_NAME);
  const isFresh =
    cached?.key === key &&
    (snapshot.isAt(cached.mark) || (cached.end !== undefined && snapshot.unchangedSince(cached.mark) >= cached.end));
  let map = isFresh ? cached : await (await import('./commit-map.ts')).mapCommits(store, snapshot, head, key);
  const positions = positionsOf(snapshot, entries);
  const folds = positions.map((position) => stretchAt(map, position)).filter((stretch) => stretch?.[2]);
  if (folds.length > 0) map = await (await import('./commit-map.ts')).unfold(store, snapshot, map, new Set(folds));
  if (map !== cached) snapshot.cache.writeJson(CACHE_NAME, map);
  kept.set(snapshot, map);
  return entries.flatMap(({ record }, at) => {
    const commit =
      (Object.hasOwn(map.restored, record.id) && map.restored[record.id]) || stretchAt(map, positions[at])?.[1];
    return commit ? [[record.id, commit]] : [];
  });
}

/** Many lines are found faster by one pass over the log than one by one. */
function positionsOf(snapshot: Snapshot, entries: Entry[]): (number | undefined)[] {
  if (entries.length * BYTES_PER_LOOKUP < snapshot.log.size || entries.length === 1)
    return entries.map((entry) => positionOf(snapshot, entry));
  const byHash = new Map<string | undefined, number>();
  for (const { text, position } of snapshot.log.lines()) {
    const hash = text.slice(-66, -2);
    if (text.startsWith('"hash":"', text.length - 74) && !byHash.has(hash))
      byHash.set(Buffer.from(hash).toString(), position);
  }
  return entries.map((entry) => byHash.get(entry.stored.hash) ?? positionOf(snapshot, entry));
}

/** Where the first copy of an entry's line is. */
function positionOf(snapshot: Snapshot, { stored: { id, hash } }: Entry): number | undefined {
  const copies = [...snapshot.find([idKey(id)])].filter(({ record }) => record.id === id && record.hash === hash);
  return copies.length > 0 ? Math.min(...copies.map((line) => line.position)) : undefined;
}

function stretchAt({ stretches }: CommitMap, position: number | undefined) {
  if (position === undefined) return undefined;
  let low = 0;
  for (let high = stretches.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((stretches[middle]?.[0] as number) <= position) low = middle + 1;
    else high = middle;
  }
  return stretches[low];
}
