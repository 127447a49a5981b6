// From positions in the log to the commits that first held them.
import { requireGit } from '../../git/git.ts';
import { isShallow } from '../../git/head.ts';
import { Layouts, type Owner, type Run, splitRuns } from '../../git/history/layout.ts';
import { type Past, readPast } from '../../git/history/past.ts';
import { startsWithBlob } from '../../git/history/uncommitted.ts';
import { textLines } from '../../git/line-diff.ts';
import type { Mark } from '../../store/index/manifest.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import type { Store } from '../../store/locate.ts';
import type { LogFile, LogFiles } from '../../store/log-files.ts';
import { soundRecord } from './held.ts';

/** It runs from the end of the stretch before it. The commit is empty where none is known. */
export type Stretch = [end: number, commit: string, folded?: Owner['folded']];

export interface CommitMap {
  /** The history, and the state of the log, that this was worked out from. */
  key: string;
  mark: Mark;
  /** If every committed line is in its place: where the last of them ends. What follows is uncommitted. */
  end?: number | undefined;
  stretches: Stretch[];
  /** Records that a revert removed, by id, with the commit that had added them. A later commit only restored them. */
  restored: Record<string, string>;
}

/** A larger file is taken to start with its committed version if its lines end where that one's do. */
const MAX_HASHED_BYTES = 4 * 1024 * 1024;

export async function mapCommits(store: Store, snapshot: Snapshot, head: string, key: string): Promise<CommitMap> {
  const git = await requireGit(store);
  const past = await readPast(store, git, head);
  const layouts = new Layouts(git, past, ({ parents }) => parents.length === 0 && isShallow(store));
  const { log } = snapshot;
  const committed = filesAt(past, head);
  const stretches: Stretch[] = [];
  let [end, intact] = [0, 0];
  for (const file of log.files) {
    const blob = committed.get(file.name);
    if (!blob) continue;
    const differs =
      blob.size > file.size || (blob.size <= MAX_HASHED_BYTES && !startsWithBlob(log, file, blob.id, blob.size));
    stretches.push(
      [file.start, ''],
      ...toStretches(file.start, await layouts.runsOf(blob.id, workingFile(log, file), differs)),
    );
    end = file.start + blob.size;
    if (!differs) intact++;
  }
  return {
    key,
    mark: snapshot.mark(),
    end: intact === committed.size ? end : undefined,
    stretches,
    restored: restoredIn(past),
  };
}

/** Gives the lines that folds moved back to the commits that had added them as incoming files. */
export async function unfold(
  store: Store,
  { log }: Snapshot,
  map: CommitMap,
  folds: ReadonlySet<Stretch | undefined>,
): Promise<CommitMap> {
  const sources = [...new Map([...folds].flatMap((stretch) => stretch?.[2] ?? []))];
  const owners = new Map<string, Owner>();
  let at = 0;
  for await (const bytes of (await requireGit(store)).readObjects(sources.map(([blob]) => blob))) {
    const owner = { commit: sources[at++]?.[1] };
    for (const text of bytes ? textLines(bytes) : []) if (!owners.has(text)) owners.set(text, owner);
  }
  const stretches = map.stretches.flatMap((stretch, index) => {
    if (!folds.has(stretch)) return [stretch];
    const start = map.stretches[index - 1]?.[0] ?? 0;
    const fold = { commit: stretch[1] };
    return toStretches(
      start,
      splitRuns(log.read(start, Buffer.allocUnsafe(stretch[0] - start)), (text) => owners.get(text) ?? fold),
    );
  });
  return { ...map, stretches };
}

function toStretches(start: number, runs: readonly Run[]): Stretch[] {
  let end = start;
  return runs.map(({ size, owner: { commit = '', folded } }) => {
    end += size;
    return folded ? [end, commit, folded] : [end, commit];
  });
}

const workingFile = (log: LogFiles, { start, size }: LogFile) => ({
  size,
  startsLine: (offset: number): boolean => log.read(start + offset - 1, Buffer.alloc(1))[0] === 10,
  read: (): Buffer => log.read(start, Buffer.allocUnsafe(size)),
});

/** The store's files at a commit, from the edits along its first parents. */
function filesAt(past: Past, tip: string): Map<string, { id: string; size: number }> {
  const files = new Map<string, { id: string; size: number }>();
  const seen = new Set<string>();
  for (let commit = past.get(tip); commit; commit = past.get(commit.parents[0] ?? '')) {
    for (const { name, after, sizes } of commit.edits[0]) {
      if (!seen.has(name) && after && sizes) files.set(name, { id: after, size: sizes[1] });
      seen.add(name);
    }
  }
  return files;
}

function restoredIn(past: Past): Record<string, string> {
  const removed = [...past.values()].flatMap(({ revert }) => revert?.removed ?? []);
  // The earliest must be set last.
  return Object.fromEntries(
    removed.reverse().flatMap(({ text, addedBy }) => {
      const id = addedBy && soundRecord(text)?.id;
      return id ? [[id, addedBy]] : [];
    }),
  );
}
