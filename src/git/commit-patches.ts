// What commits changed, read from one run of git.
import { type FilePatch, parsePatch } from '../common/patch.ts';
import type { Store } from '../store/locate.ts';
import { streamGit } from './run.ts';

/** The rest of a larger commit is passed over. */
const MAX_COMMIT_BYTES = 64 * 1024 * 1024;
/** Every line of a patch starts with a sign or a word, so none starts with this. */
const COMMIT_START = '\n\0';

/**
 * The patches of commits, in the order given, each against its first parent. They cover the store's root and what is
 * under it, with paths relative to that. Files that `wantsHunks` turns down come without theirs. `excluded` are
 * paths from the worktree's root; a commit that changed nothing else is then left out too.
 */
export async function* commitPatches(
  store: Store,
  ids: readonly string[],
  contextLines: number,
  wantsHunks: (file: FilePatch) => boolean = () => true,
  excluded: readonly string[] = [],
): AsyncGenerator<[id: string, files: FilePatch[]]> {
  if (ids.length === 0) return;
  const format = ['--format=%n%x00%H', '-p', `-U${contextLines}`, '-M', '-m', '--first-parent', '--relative'];
  const paths = ['--', ...excluded.map((path) => `:(top,literal,exclude)${path}`)];
  const options = { input: `${ids.join('\n')}\n`, cwd: store.root };
  let pieces: Buffer[] = [];
  let size = 0;
  const keep = (piece: Buffer): void => {
    if (size < MAX_COMMIT_BYTES) pieces.push(piece);
    size += piece.length;
  };
  const readFile = (rest: string): FilePatch[] => {
    const bare = parsePatch(`diff --git ${rest.split('\n@@', 1)[0]}`);
    return bare.some(wantsHunks) ? parsePatch(`diff --git ${rest}`) : bare;
  };
  function* flush(): Generator<[string, FilePatch[]]> {
    const text = Buffer.concat(pieces).toString();
    [pieces, size] = [[], 0];
    const id = /^\w+/.exec(text)?.[0];
    if (id) yield [id, text.split('\ndiff --git ').slice(1).flatMap(readFile)];
  }
  let carried: Buffer = Buffer.alloc(0);
  for await (const chunk of streamGit(store, ['log', '--no-walk=unsorted', '--stdin', ...format, ...paths], options)) {
    const bytes = Buffer.concat([carried, chunk]);
    let from = 0;
    for (let at = bytes.indexOf(COMMIT_START); at >= 0; at = bytes.indexOf(COMMIT_START, from)) {
      keep(bytes.subarray(from, at));
      yield* flush();
      from = at + COMMIT_START.length;
    }
    // The last byte may be the first half of a start.
    const end = Math.max(from, bytes.length - 1);
    keep(bytes.subarray(from, end));
    carried = bytes.subarray(end);
  }
  keep(carried);
  yield* flush();
}
