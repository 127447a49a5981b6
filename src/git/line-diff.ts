// Which lines one version of a file has and another lacks, whatever their order.
import { sharedLength } from '../chain/version.ts';
import { surplus } from '../common/collections.ts';
import { eachLine } from '../store/log-files.ts';
import type { Git } from './git.ts';

/** Trimmed lines, in the order of their files. */
export interface LineDiff {
  removed: string[];
  added: string[];
}

export interface BlobPair {
  before?: string | undefined;
  after?: string | undefined;
}

export const blobsOfPair = ({ before, after }: BlobPair): string[] => [before, after].filter((id) => id !== undefined);

const EMPTY = Buffer.alloc(0);

export function diffLines(before: Buffer, after: Buffer): LineDiff {
  const start = sharedLength(before, after);
  return combine([{ removed: textLines(before.subarray(start)), added: textLines(after.subarray(start)) }]);
}

/** Several diffs as one: a line that only moved is in neither list. */
export function combine(diffs: readonly LineDiff[]): LineDiff {
  const [removed, added] = [diffs.flatMap((diff) => diff.removed), diffs.flatMap((diff) => diff.added)];
  return { removed: surplus(removed, added), added: surplus(added, removed) };
}

/** For each item in turn, the diff of each of its pairs of blobs. A blob that the clone lacks reads as empty. */
export async function* diffBlobs<Item>(
  git: Git,
  items: readonly Item[],
  pairsOf: (item: Item) => readonly BlobPair[],
): AsyncGenerator<[Item, LineDiff[]]> {
  // What one commit wrote is often what the next one changed, and is read once.
  const ids = items.flatMap(pairsOf).flatMap(blobsOfPair);
  const blobs = git.readObjects(ids.filter((id, at) => id !== ids[at - 1]))[Symbol.asyncIterator]();
  let last: { id?: string; bytes: Buffer } = { bytes: EMPTY };
  const next = async (id: string | undefined): Promise<Buffer> => {
    if (id === undefined) return EMPTY;
    if (id !== last.id) last = { id, bytes: (await blobs.next()).value ?? EMPTY };
    return last.bytes;
  };
  try {
    for (const item of items) {
      const diffs: LineDiff[] = [];
      for (const { before, after } of pairsOf(item)) diffs.push(diffLines(await next(before), await next(after)));
      yield [item, diffs];
    }
  } finally {
    await blobs.return?.();
  }
}

export function textLines(bytes: Buffer): string[] {
  const lines: string[] = [];
  eachLine({ start: 0, end: bytes.length, bytes }, (text) => lines.push(text));
  return lines;
}
