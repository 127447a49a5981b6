// The working tree's content, as git would list it after `git add -A`, less the stores. Git decides what is ignored,
// converts line ends and judges modes, so every clone agrees. Neither the index nor the object database is written.
import { mkdtempSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SelvedgeError } from '../record/error.ts';
import { lookAt, STORE_NAME, type Store, slashPath } from '../store/locate.ts';
import { type Changes, entryOf, joinInput, Listing, pathOf, splitOutput, toBytes, toLine, toText } from './listing.ts';
import { runGit } from './run.ts';

export interface WorkingTree {
  listing: Listing;
  /** SHA-256 of the listing. */
  state: string;
  /** HEAD, unless nothing is committed yet. */
  commit: string | undefined;
  /** What differs from that commit. */
  uncommitted: Changes;
}

const GITLINK = '160000';
const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '-uall'];

/** Throws a `git` error outside git, or where git cannot read a file. */
export async function readWorkingTree(store: Store, root = store.worktree?.root): Promise<WorkingTree> {
  if (root === undefined) throw new SelvedgeError('git', `${store.root} is not in a git repository. Run: git init`);
  const isOutside = outsideStores(store, root);
  const [status, { index, unwatched }] = await Promise.all([
    runGit(store, [...STATUS, '--ignore-submodules=none'], { cwd: root }).then((output) =>
      parseStatus(output, isOutside),
    ),
    readIndex(store, root),
  ]);
  const { commit, atHead, onDisk } = status;
  for (const [path, found] of unwatched) {
    onDisk.set(path, found);
    if (!atHead.has(path)) atHead.set(path, index.entry(path));
  }
  const pathsOf = (wanted: Found): string[] => [...onDisk.keys()].filter((path) => onDisk.get(path) === wanted);
  const changes = await hashFiles(store, root, pathsOf('file'), index);
  for (const path of pathsOf('nothing')) changes.set(path, undefined);
  for (const path of pathsOf('repository')) changes.set(path, await nestedEntry(store, join(root, toText(path))));

  const listing = index.with(changes);
  const uncommitted: Changes = new Map();
  for (const path of new Set([...atHead.keys(), ...onDisk.keys()])) {
    const entry = listing.entry(path);
    if (entry !== atHead.get(path)) uncommitted.set(path, entry);
  }
  return { listing, state: listing.hash(), commit, uncommitted };
}

/** A test for paths that lie in no store. Recording a checkpoint must not change the state that it speaks of. */
export function outsideStores(store: Store, root: string): (path: string) => boolean {
  const own = basename(store.dir) === STORE_NAME ? undefined : toBytes(slashPath(root, store.dir));
  return (path) => !/(^|\/)\.selvedge\//.test(path) && !(own && path.startsWith(`${own}/`));
}

/** What stands at a path whose line in the index may be out of date. */
type Found = 'file' | 'repository' | 'nothing';

interface Status {
  commit: string | undefined;
  /** HEAD's entry for each tracked path that the status names. */
  atHead: Changes;
  onDisk: Map<string, Found>;
}

const CHANGED = /^1 .(?<change>.) \S+ (?<headMode>\d+) \d+ (?<mode>\d+) (?<headId>\w+) \w+ (?<path>.+)/s;
const UNMERGED = /^u .. \S+ \d+ (?<headMode>\d+) \d+ (?<mode>\d+) \w+ (?<headId>\w+) \w+ (?<path>.+)/s;

function parseStatus(output: Buffer, isOutside: (path: string) => boolean): Status {
  const status: Status = { commit: undefined, atHead: new Map(), onDisk: new Map() };
  for (const line of splitOutput(output)) {
    status.commit ??= /^# branch\.oid (\w+)$/.exec(line)?.[1];
    if (line.startsWith('? ') && isOutside(line.slice(2))) {
      // With -uall, the only folders listed are other repositories.
      status.onDisk.set(line.slice(2).replace(/\/$/, ''), line.endsWith('/') ? 'repository' : 'file');
    }
    const {
      change,
      headMode = '',
      mode,
      headId = '',
      path,
    } = (CHANGED.exec(line) ?? UNMERGED.exec(line))?.groups ?? {};
    if (path === undefined || !isOutside(path)) continue;
    status.atHead.set(path, toEntry(headMode, headId));
    if (change !== '.')
      status.onDisk.set(path, mode === '000000' ? 'nothing' : mode === GITLINK ? 'repository' : 'file');
  }
  return status;
}

export const toEntry = (mode: string, id: string): string | undefined =>
  mode === '000000' ? undefined : `${mode} ${id}`;

/** The index, and its files that a status never looks at: those marked assume-unchanged or skip-worktree. */
async function readIndex(store: Store, root: string): Promise<{ index: Listing; unwatched: Map<string, Found> }> {
  const list = async (flag: string): Promise<string> =>
    (await runGit(store, ['ls-files', flag, '-z'], { cwd: root })).toString('latin1');
  // Asked for together, the marks would have to be cut from every line, which takes longer than asking twice.
  const [staged, marks] = await Promise.all([list('--stage'), list('-v')]);
  const all = new Listing(staged);
  const isOutside = outsideStores(store, root);
  const unwatched = new Map<string, Found>();
  const look = (path: string) => lookAt(join(root, toText(path)));
  let absentFolder = '\0';
  for (const [, letter, path = ''] of `\0${marks}`.matchAll(/\0([hsS]) ([^\0]+)/g)) {
    if ((letter !== 'h' && path.startsWith(absentFolder)) || !isOutside(path)) continue;
    if (all.entry(path)?.startsWith(GITLINK)) continue;
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    if (look(path)?.isDirectory() === false) unwatched.set(path, 'file');
    else if (letter === 'h') unwatched.set(path, 'nothing');
    // What a sparse checkout leaves out counts as the index has it.
    else if (!look(folder)) absentFolder = folder;
  }
  const inStores = [...new Set([STORE_NAME, toBytes(basename(store.dir))])].flatMap((name) => [
    ...all.pathsHolding(`${name}/`),
  ]);
  return {
    index: all.with(new Map(inStores.filter((path) => !isOutside(path)).map((path) => [path, undefined]))),
    unwatched,
  };
}

/** Each of these would write into the repository, or run its programs, for an index that is thrown away. */
const SCRATCH_SETTINGS =
  "'core.splitIndex=false' 'core.sparseCheckout=false' 'core.fsmonitor=false' 'core.hooksPath=/dev/null'";

/**
 * The entries that `git add` would give some files, found in a scratch index that holds only them. It starts from their
 * present entries, by which git keeps a mode that the disk cannot show, and CRLF that was committed as such.
 */
async function hashFiles(store: Store, root: string, paths: string[], index: Listing): Promise<Changes> {
  const changes: Changes = new Map(paths.map((path) => [path, undefined]));
  if (paths.length === 0) return changes;
  const scratch = mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'selvedge-'));
  const env = {
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_CONFIG_PARAMETERS: `${store.env.GIT_CONFIG_PARAMETERS ?? ''} ${SCRATCH_SETTINGS}`.trim(),
  };
  const git = (command: string, input: string[] = []) =>
    runGit(store, command.split(' '), { cwd: root, env, input: joinInput(input) });
  try {
    const known = paths.flatMap((path) => {
      const entry = index.entry(path);
      return entry === undefined ? [] : toLine(path, entry);
    });
    if (known.length > 0) await git('update-index -z --index-info', known);
    await git('update-index --info-only --add --remove --replace -z --stdin', paths);
    for (const line of splitOutput(await git('ls-files --stage -z'))) changes.set(pathOf(line), entryOf(line));
    return changes;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A repository within this one counts by its commit, and by its own state while it has changes. */
async function nestedEntry(store: Store, root: string): Promise<string | undefined> {
  // Without this, git would answer for the outer repository again.
  if (!lookAt(join(root, '.git'))) return undefined;
  const { commit, uncommitted, state } = await readWorkingTree(store, root);
  return `${GITLINK} ${commit && uncommitted.size === 0 ? commit : state}`;
}
