// What a revert did to the project's files. Blobs are compared, so every clone gets the same text whatever its settings.
import type { Store } from '../../store/locate.ts';
import type { Git } from '../git.ts';
import { blobsOfPair, diffBlobs } from '../line-diff.ts';
import { gitPath } from '../store-at.ts';
import { stepsOf } from './steps.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const HEADER = '@@ lines that the revert changed @@';

/** By path from the store's root. A file that is unchanged, binary or large has none. */
export async function revertDiffs(
  store: Store,
  git: Git,
  commit: string,
  paths: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const folder = gitPath(store, store.root);
  const [changes = []] = await git.changes((await git.readCommits([commit])).flatMap(stepsOf), folder);
  const files = changes
    .map((change) => ({ ...change, path: change.path.slice(folder ? folder.length + 1 : 0) }))
    .filter(({ path }) => paths.has(path));
  const sizes = await git.sizes(files.flatMap(blobsOfPair));
  const small = files.filter((file) => blobsOfPair(file).every((id) => (sizes.get(id) ?? Infinity) <= MAX_FILE_BYTES));
  const diffs = new Map<string, string>();
  for await (const [{ path }, pair] of diffBlobs(git, small, (file) => [file])) {
    const lines = pair.flatMap(({ removed, added }) => [
      ...removed.map((line) => `-${line}`),
      ...added.map((line) => `+${line}`),
    ]);
    if (lines.length > 0 && !lines.some((line) => line.includes('\0'))) diffs.set(path, [HEADER, ...lines].join('\n'));
  }
  return diffs;
}
