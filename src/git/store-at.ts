// The store as a commit holds it: the log, and the incoming files.
import { sep } from 'node:path';
import type { SourceLine } from '../chain/check.ts';
import { SelvedgeError } from '../record/error.ts';
import { INCOMING_NAME, LOG_NAME, type Store, slashPath } from '../store/locate.ts';
import { eachLine } from '../store/log-files.ts';
import { type Git, requireCommit, requireGit } from './git.ts';

export interface StoredFile {
  /** Relative to the store: `log.jsonl` or `incoming/NAME.jsonl`. */
  name: string;
  /** The blob's id. */
  id: string;
}

/** A path in the worktree as git names it: from the worktree's root, with forward slashes. The root itself is ''. */
export const gitPath = (store: Store, absolute: string): string =>
  slashPath(store.worktree?.root ?? store.root, absolute);

/** The name that git gives to one of the store's files. */
export const storePath = (store: Store, name: string): string => gitPath(store, store.dir + sep + name);

/** The store's files at a commit, in the order in which they are read. None if it had no store. */
export async function storeFilesAt(store: Store, git: Git, commit: string): Promise<StoredFile[]> {
  const [top, incoming] = await Promise.all([
    git.listFolder(commit, gitPath(store, store.dir)),
    git.listFolder(commit, storePath(store, INCOMING_NAME)),
  ]);
  const unfolded = incoming.filter(({ name }) => name.endsWith('.jsonl'));
  return [
    ...top.filter(({ name }) => name === LOG_NAME),
    ...unfolded.map((entry) => ({ ...entry, name: `${INCOMING_NAME}/${entry.name}` })),
  ].flatMap(({ name, id, type }) => (type === 'file' ? [{ name, id }] : []));
}

/** Each file with its bytes, one at a time. */
export async function* readStoredFiles<File extends StoredFile>(
  git: Git,
  files: readonly File[],
): AsyncGenerator<File & { bytes: Buffer }> {
  let index = 0;
  for await (const bytes of git.readObjects(files.map(({ id }) => id))) {
    const file = files[index++] as File;
    if (!bytes) throw new SelvedgeError('git', `This clone lacks ${file.name} (${file.id}). Run: git fetch --refetch`);
    yield { ...file, bytes };
  }
}

/** The lines of a file that are not blank, trimmed. */
export function linesOf(file: string, bytes: Buffer): SourceLine[] {
  const lines: SourceLine[] = [];
  eachLine({ start: 0, end: bytes.length, bytes }, (text, _, index) => lines.push({ file, line: index + 1, text }));
  return lines;
}

/** Every line of the store at a revision, the log's first. Throws `not_found` if the revision names no commit. */
export async function storeLinesAt(store: Store, revision: string): Promise<SourceLine[]> {
  const git = await requireGit(store);
  const files = await storeFilesAt(store, git, await requireCommit(git, revision));
  const lines: SourceLine[][] = [];
  for await (const { name, bytes } of readStoredFiles(git, files)) lines.push(linesOf(name, bytes));
  return lines.flat();
}
