// What of the store no commit holds yet. Git runs once for each HEAD.
import { readHead } from '../git/head.ts';
import { EVENTS, WITH_COMMIT } from '../record/keys.ts';
import { isEvent, type LogRecord } from '../record/record.ts';
import type { Mark } from '../store/index/manifest.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import { LOG_NAME, type Store } from '../store/locate.ts';
import type { LogFile } from '../store/log-files.ts';

const CACHE_NAME = 'uncommitted-1';

export interface LeftOut {
  /** Relative to the store. */
  file: string;
  ids: string[];
}

export interface Uncommitted {
  /** Events that name no commit, and that were appended since the last. */
  events: number;
  /** Hosted mode: files that were there when HEAD last moved, and that it lacks. `git commit -a` misses new files. */
  leftOut: LeftOut[];
}

interface Committed {
  commit: string;
  logSize: number;
  files: string[];
  counted?: { mark: Mark; events: number };
}

export async function uncommitted(store: Store, snapshot: Snapshot): Promise<Uncommitted> {
  const head = await readHead(store);
  const all = snapshot.count(EVENTS) - snapshot.count(WITH_COMMIT);
  if (!head.commit || snapshot.log.size === 0) return { events: all, leftOut: [] };
  const kept = snapshot.cache.readJson<Committed>(CACHE_NAME);
  const committed = kept?.commit === head.commit ? kept : await readCommitted(store, head.commit);
  const held = new Set(committed.files);
  const newFiles = snapshot.log.files.filter(({ name }) => name !== LOG_NAME && !held.has(name));
  if (!committed.counted || !snapshot.isAt(committed.counted.mark)) {
    const log = snapshot.log.files.filter(({ name }) => name === LOG_NAME);
    const parts = [
      ...log.map((file) => recordsIn(snapshot, file, committed.logSize)),
      ...newFiles.map((file) => recordsIn(snapshot, file)),
    ];
    const events = committed.logSize === 0 && held.size <= 1 ? all : countEvents(parts);
    committed.counted = { mark: snapshot.mark(), events };
    snapshot.cache.writeJson(CACHE_NAME, committed);
  }
  const open = newFiles.length > 0 && (await import('./merging/hosted.ts')).incomingFile(store, snapshot, head);
  const leftOut = newFiles
    .filter(({ name }) => name !== open)
    .map((file) => ({ file: file.name, ids: Array.from(recordsIn(snapshot, file), ({ id }) => id) }));
  return { events: committed.counted.events, leftOut };
}

async function readCommitted(store: Store, commit: string): Promise<Committed> {
  const [{ requireGit }, { gitText }, { storeFilesAt, storePath }] = await Promise.all([
    import('../git/git.ts'),
    import('../git/run.ts'),
    import('../git/store-at.ts'),
  ]);
  const git = await requireGit(store);
  const files = await storeFilesAt(store, git, commit);
  const log = files.find(({ name }) => name === LOG_NAME);
  const sizeOf = async (id: string): Promise<number> =>
    git.hasProgram
      ? Number(await gitText(store, ['cat-file', '-s', id]))
      : ((await git.readFile(commit, storePath(store, LOG_NAME)))?.length ?? 0);
  return { commit, logSize: log ? await sizeOf(log.id) : 0, files: files.map(({ name }) => name) };
}

function* recordsIn(snapshot: Snapshot, { start, size }: LogFile, skipped = 0): Generator<LogRecord> {
  if (skipped >= size) return;
  for (const { record, position } of snapshot.from(start + skipped)) {
    if (position >= start + size) return;
    yield record;
  }
}

function countEvents(parts: Iterable<LogRecord>[]): number {
  let count = 0;
  for (const part of parts) for (const record of part) if (isEvent(record) && !record.git_commit) count++;
  return count;
}
