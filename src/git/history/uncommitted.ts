// The store's files as they are now, against a commit's.
import type { CheckedLine } from '../../chain/check.ts';
import type { Store } from '../../store/locate.ts';
import type { LogFile, LogFiles } from '../../store/log-files.ts';
import type { Git } from '../git.ts';
import { combine, diffLines, type LineDiff, textLines } from '../line-diff.ts';
import { readStoredFiles, type StoredFile, storeFilesAt } from '../store-at.ts';

const BLOCK_BYTES = 1024 * 1024;

export interface ChangesSince {
  /** Lines that a file had and no longer has. They may have moved to another. */
  removed: string[];
  /** Lines that no file had. Of a file that has only grown, only the new end is read. */
  added(): string[];
  /** Whether the commit held a line, given its file, position and text. */
  held(line: CheckedLine): boolean;
}

/** A file that has only grown is proved so by its hash, and its old version is never read. */
export async function changesSince(
  store: Store,
  git: Git,
  log: LogFiles,
  commit: string | undefined,
): Promise<ChangesSince> {
  const stored = commit ? await storeFilesAt(store, git, commit) : [];
  const sizes = await git.sizes(stored.map(({ id }) => id));
  const present = new Map(log.files.map((file) => [file.name, file]));
  /** For each file, the position up to which its lines are old, unless they are among the added. */
  const ends = new Map<string, number>();
  const differing: StoredFile[] = [];
  for (const { name, id } of stored) {
    const [file, size] = [present.get(name), sizes.get(id)];
    const hasOnlyGrown = file && size !== undefined && startsWithBlob(log, file, id, size);
    ends.set(name, hasOnlyGrown ? file.start + size : Infinity);
    if (!hasOnlyGrown) differing.push({ name, id });
  }
  const diffs: LineDiff[] = [];
  for await (const { name, bytes } of readStoredFiles(git, differing)) {
    const { start = 0, size = 0 } = present.get(name) ?? {};
    diffs.push(diffLines(bytes, log.read(start, Buffer.allocUnsafe(size))));
  }
  const { removed, added } = combine(diffs);
  const fresh = new Set(added);
  const moved = new Set(removed);
  return {
    removed,
    added() {
      const appended = log.files.flatMap(({ name, start, size }) => {
        const from = ends.get(name) ?? start;
        return from < start + size ? textLines(log.read(from, Buffer.allocUnsafe(start + size - from))) : [];
      });
      return added.concat(appended.filter((text) => !moved.has(text)));
    },
    held: ({ file, position, text }) =>
      position < (ends.get(file) ?? 0) ? fresh.size === 0 || !fresh.has(text) : moved.has(text),
  };
}

/** Whether a file's first `size` bytes are a blob. An id's length tells which hash the repository uses. */
export function startsWithBlob(log: LogFiles, file: LogFile, id: string, size: number): boolean {
  if (size > file.size) return false;
  const hash = process.getBuiltinModule('node:crypto').createHash(id.length === 40 ? 'sha1' : 'sha256');
  hash.update(`blob ${size}\0`);
  const block = Buffer.allocUnsafe(Math.min(size, BLOCK_BYTES));
  for (let at = 0; at < size; at += block.length) hash.update(log.read(file.start + at, block.subarray(0, size - at)));
  if (hash.digest('hex') !== id) return false;
  // A last line that had no newline must not have been run into.
  return size === 0 || log.read(file.start + size - 1, Buffer.alloc(2)).some((byte) => byte === 10 || byte === 13);
}
