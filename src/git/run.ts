// Running the git program: argument arrays, no shell, no network, and output that no user's settings can reshape.
import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { SelvedgeError } from '../record/error.ts';
import { type Environment, lookAt, type Store } from '../store/locate.ts';

export interface RunOptions {
  input?: string | Uint8Array;
  /** Default: the worktree's root, so paths are relative to that and not to the store. */
  cwd?: string;
  /** Laid over the store's environment. */
  env?: Environment;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

const SETTINGS = [
  'core.quotePath=false',
  'diff.algorithm=myers',
  'diff.context=3',
  'diff.ignoreSubmodules=none',
  'diff.indentHeuristic=true',
  'diff.interHunkContext=0',
  'diff.mnemonicPrefix=false',
  'diff.noprefix=false',
  'diff.srcPrefix=a/',
  'diff.dstPrefix=b/',
  'diff.relative=false',
  'diff.renames=true',
  'diff.submodule=short',
  'diff.suppressBlankEmpty=false',
  'color.ui=false',
  'i18n.logOutputEncoding=UTF-8',
  'log.decorate=false',
  'log.diffMerges=separate',
  'log.follow=false',
  'log.showRoot=true',
  'log.showSignature=false',
].flatMap((setting) => ['-c', setting]);

const DIFF_COMMANDS = new Set(['diff', 'log', 'show']);
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--no-color'];

/** Inside a git hook the first of these name the hook's repository, which need not be the store's. */
const IGNORED_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|CONFIG|DIFF_OPTS|\w+_PATHSPECS)$/;
/** A partial clone fetches what it lacks, unasked; a status takes the index's lock. */
const VARIABLES = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', GIT_OPTIONAL_LOCKS: '0', GIT_FLUSH: '0' };

/** Runs git, which must succeed, and returns what it printed. `args` starts with the subcommand. */
export async function runGit(store: Store, args: readonly string[], options?: RunOptions): Promise<Buffer> {
  const result = await tryGit(store, args, options);
  if (result.status !== 0) throw gitFailure(args, result);
  return result.stdout;
}

/** As runGit, as text without its last newline. */
export const gitText = async (store: Store, args: readonly string[], options?: RunOptions): Promise<string> =>
  (await runGit(store, args, options)).toString().replace(/\n$/, '');

/** As gitText, for commands that say "no such thing" by exiting with 1. */
export async function askGit(store: Store, args: readonly string[], options?: RunOptions): Promise<string | undefined> {
  const result = await tryGit(store, args, options);
  if (result.status > 1) throw gitFailure(args, result);
  return result.status === 0 ? result.stdout.toString().replace(/\n$/, '') : undefined;
}

/** Runs git and leaves its exit status to the caller. Throws only if git cannot be started. */
export async function tryGit(store: Store, args: readonly string[], options?: RunOptions): Promise<GitResult> {
  const { child, ended } = start(store, args, options);
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  return { ...(await ended), stdout: Buffer.concat(chunks) };
}

/** What git prints, as it comes. Leaving the loop early stops git; a failure is thrown after the last chunk. */
export async function* streamGit(store: Store, args: readonly string[], options?: RunOptions): AsyncGenerator<Buffer> {
  const { child, ended } = start(store, args, options);
  ended.catch(() => {});
  try {
    yield* child.stdout;
    const result = await ended;
    if (result.status !== 0) throw gitFailure(args, result);
  } finally {
    child.kill();
  }
}

/** Returns a revision that someone typed, or throws if git could take it for an option or for two revisions. */
export function checkRevision(revision: string): string {
  if (/^[^-\p{Cc}]\P{Cc}*$/u.test(revision)) return revision;
  throw new SelvedgeError('bad_input', `${JSON.stringify(revision)} is not a revision. Name a branch, tag or commit.`);
}

/** The pathspec for exactly this file or folder, given from the worktree's root. */
export const literalPath = (path: string): string => `:(top,literal)${path}`;

/** The git program on PATH. Relative entries, and Windows' habit of trying the working directory, would let a cloned repository supply it. */
export function findGit(env: Environment): string | undefined {
  const name = process.platform === 'win32' ? 'git.exe' : 'git';
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find((path) => lookAt(path, statSync)?.isFile());
}

function start(store: Store, [command = '', ...rest]: readonly string[], options: RunOptions = {}) {
  const program = findGit(store.env);
  if (!program) throw new SelvedgeError('git', `This needs the git program, which is not on PATH. Install git.`);
  const inherited = Object.entries(store.env).filter(([name]) => !IGNORED_VARIABLES.test(name));
  const args = ['--no-pager', ...SETTINGS, command, ...(DIFF_COMMANDS.has(command) ? DIFF_FLAGS : []), ...rest];
  const child = process.getBuiltinModule('node:child_process').spawn(program, args, {
    cwd: options.cwd ?? store.worktree?.root ?? store.cwd,
    env: { ...Object.fromEntries(inherited), ...VARIABLES, ...options.env },
    windowsHide: true,
  });
  // git may exit without reading its input; its status then tells why.
  child.stdin.on('error', () => {}).end(options.input);
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  const ended = new Promise<Omit<GitResult, 'stdout'>>((resolve, reject) => {
    child.on('close', (status) => resolve({ status: status ?? 128, stderr }));
    child.on('error', (cause) =>
      reject(new SelvedgeError('git', `Cannot run ${program} (${cause.message}). Check that git works.`, { cause })),
    );
  });
  return { child, ended };
}

export function gitFailure(args: readonly string[], { status, stderr }: Omit<GitResult, 'stdout'>): SelvedgeError {
  return new SelvedgeError('git', `git ${args[0]} failed: ${stderr.trim() || `exit status ${status}`}`);
}
