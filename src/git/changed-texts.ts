// The project's tracked files that differ from a commit, with their texts. Blobs are compared, not git's patches, so no
// attribute or diff driver of the change itself can hide a line.
import { SelvedgeError } from '../record/error.ts';
import type { Store } from '../store/locate.ts';
import type { Git } from './git.ts';
import { gitText, literalPath } from './run.ts';
import { gitPath } from './store-at.ts';

export interface ChangedText {
  /** Relative to the store's root. */
  path: string;
  movedFrom?: string;
  /** Undefined where there is no file. Empty for a binary or oversized one, a link or a submodule. */
  before: string | undefined;
  after: string | undefined;
}

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const RAW_ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|\w+)\0([^\0]+)\0/g;
const IN_A_STORE = /(^|\/)\.selvedge\//;

const isFile = (mode = ''): boolean => mode.startsWith('100');
const isZero = (digits = ''): boolean => /^0+$/.test(digits);

/** The working tree against a commit, stores left out. `read` gives the text of a file with uncommitted edits. */
export async function changedTexts(
  store: Store,
  git: Git,
  commit: string,
  read: (path: string) => string | undefined,
): Promise<ChangedText[]> {
  const folder = gitPath(store, store.root);
  const scope = [literalPath(folder), `:(top,literal,exclude)${gitPath(store, store.dir)}`];
  const flags = ['--raw', '-z', '--no-abbrev', '-M', '-l1000', ...(folder ? [`--relative=${folder}/`] : [])];
  const entries = [...(await gitText(store, ['diff', ...flags, commit, '--', ...scope])).matchAll(RAW_ENTRY)]
    .map(([, oldMode, mode, oldId = '', id = '', from, path = '']) => ({ oldMode, mode, oldId, id, from, path }))
    .filter(({ path }) => !IN_A_STORE.test(path));
  const blobs = await readBlobs(
    git,
    entries.flatMap(({ oldMode, mode, oldId, id }) => [isFile(oldMode) ? oldId : [], isFile(mode) ? id : []].flat()),
  );
  const textOf = (mode: string | undefined, id: string, path: string): string | undefined => {
    if (isZero(mode)) return undefined;
    const text = (isZero(id) && isFile(mode) ? read(path) : blobs.get(id)) ?? '';
    return text.includes('\0') ? '' : text;
  };
  return entries.map(({ oldMode, mode, oldId, id, from, path }) => ({
    path: path.normalize('NFC'),
    ...(from && { movedFrom: from.normalize('NFC') }),
    before: textOf(oldMode, oldId, path),
    after: textOf(mode, id, path),
  }));
}

async function readBlobs(git: Git, ids: readonly string[]): Promise<Map<string, string>> {
  const wanted = [...new Set(ids)].filter((id) => !isZero(id));
  const sizes = await git.sizes(wanted);
  if (!wanted.every((id) => sizes.has(id))) {
    throw new SelvedgeError('git', 'This partial clone lacks the changed files. Run: git fetch --refetch --no-filter');
  }
  const small = wanted.filter((id) => (sizes.get(id) as number) <= MAX_FILE_BYTES);
  const texts = new Map<string, string>();
  for await (const bytes of git.readObjects(small)) texts.set(small[texts.size] as string, bytes?.toString() ?? '');
  return texts;
}
