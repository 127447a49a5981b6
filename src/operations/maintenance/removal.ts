// What prune and redact share. The tombstone reaches the disk first, and hides its lines from then on. So a crash
// before the lines are deleted loses nothing, and running the command again finishes the job.
import { hashesTombstonedBy } from '../../chain/version.ts';
import type { RemovedLine } from '../../generated/tombstone.ts';
import { openGit } from '../../git/git.ts';
import { storeFilesAt } from '../../git/store-at.ts';
import { hashRecord } from '../../record/hash.ts';
import { idKey, kindKey } from '../../record/keys.ts';
import type { Lines } from '../../record/lines.ts';
import type { LogRecord } from '../../record/record.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { LOG_NAME, type Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { rewriteLog } from '../../store/write.ts';
import { exclusively } from '../writing.ts';
import { bytesOf, readFileLines } from './file-lines.ts';

/** The records of the lines that have an id. There are several when two branches chained the same record. */
export const copiesOf = (lines: Lines, id: string): LogRecord[] =>
  [...lines.find([idKey(id)])].map(({ record }) => record).filter((record) => record.id === id);

/** What a tombstone says of some records. An unchained one is named by the hash of its content. */
export function toRemoved(records: readonly LogRecord[]): RemovedLine[] {
  const removed = records.map((record) => {
    const { id, seq = 0, prev = [], hash = hashRecord(record) } = record;
    return { id, seq, prev, hash };
  });
  return [...new Map(removed.map((line) => [line.hash, line])).values()];
}

/** Deletes the lines that tombstones name. Returns how many had to stay, because only a fold may change their file. */
export const deleteTombstoned = (store: Store): Promise<number> =>
  exclusively(store, (snapshot) => deleteTombstonedLines(store, snapshot));

/** `deleteTombstoned`, for a caller that holds the lock. */
export async function deleteTombstonedLines(store: Store, snapshot: Snapshot): Promise<number> {
  // A line that is named shares its id with the tombstone, so the index can tell that there is none.
  if (snapshot.repeats.size === 0 || snapshot.count(kindKey('tombstone')) === 0) return 0;
  const files = readFileLines(snapshot.log);
  const tombstoned = new Set(hashesTombstonedBy([...files.values()].flat()));
  let frozen: Set<string> | undefined;
  let left = 0;
  for (const [name, lines] of files) {
    // A copy that was chained elsewhere has another hash, which its children need. It stays, hidden.
    const kept = lines.filter(({ claim }) => !tombstoned.has(claim));
    if (kept.length === lines.length) continue;
    frozen ??= await frozenFiles(store);
    if (frozen.has(name)) left += lines.length - kept.length;
    else rewriteLog(store, snapshot.log, name, bytesOf(kept));
  }
  return left;
}

/** In hosted mode: the log, and each incoming file that is committed. One that is not must not carry the text into git. */
export async function frozenFiles(store: Store): Promise<Set<string>> {
  if (!(await readSettings(store)).hosted) return new Set();
  const git = await openGit(store);
  const head = await git?.resolve('HEAD');
  const committed = git && head ? await storeFilesAt(store, git, head) : [];
  return new Set([LOG_NAME, ...committed.map(({ name }) => name)]);
}

export const LEFT_FOR_FOLD =
  'In hosted mode a committed file never changes, so the removed lines are hidden but still there. After the merge, run on the default branch: selvedge fold';
