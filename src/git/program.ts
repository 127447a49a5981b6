// The Git interface, served by the git program.
import type { Store } from '../store/locate.ts';
import type { Commit, FileChange, Git, Range, Step, TreeEntry } from './git.ts';
import { askGit, checkRevision, gitFailure, gitText, literalPath, runGit, streamGit, tryGit } from './run.ts';
import { entryType } from './tree.ts';

const COMMIT_FORMAT = '%H%n%P%n%T%n%an%n%at%n%ct%n%B';
/** What `git config --unset` exits with when the key was not set. */
const WAS_NOT_SET = 5;

export function programGit(store: Store): Git {
  const symbolicRef = (name: string) => askGit(store, ['symbolic-ref', '-q', checkRevision(name)]);

  async function listTree(commit: string, path: string): Promise<TreeEntry[]> {
    const args = ['ls-tree', '-z', checkRevision(commit), ...(path ? ['--', `:(literal)${path}`] : [])];
    return fields(await gitText(store, args), /^(\d+) \w+ (\w+)\t(?:.*\/)?(.+)$/s).map(([mode, id, name]) => ({
      name,
      type: entryType(mode),
      id,
    }));
  }

  async function log(range: Range, ...flags: string[]): Promise<Commit[]> {
    if (range.from.length === 0) return [];
    const args = ['log', '-z', `--format=${COMMIT_FORMAT}`, ...flags, '--stdin'];
    return (await gitText(store, args, { input: rangeInput(range) })).split('\0').slice(0, -1).map(toCommit);
  }

  return {
    hasProgram: true,
    async resolve(revision) {
      // In two steps for `:/text`, which would take a suffix for more text.
      const name = checkRevision(revision).startsWith(':') ? await verify(revision) : revision;
      return name && verify(`${name}^{commit}`);
    },
    async readFile(commit, path) {
      const [entry] = await listTree(commit, path);
      return entry?.type === 'file' ? runGit(store, ['cat-file', 'blob', entry.id]) : undefined;
    },
    listFolder: (commit, path) => listTree(commit, path && `${path}/`),
    readObjects: (ids) => readObjects(store, ids),
    sizes: (ids) => sizes(store, ids),
    changes: (steps, folder) => changes(store, steps, folder),
    async graph(range) {
      const args = ['rev-list', '--ignore-missing', '--parents', '--date-order', '--stdin'];
      return lines(await gitText(store, args, { input: rangeInput(range) })).map((line) => {
        const [id = '', ...parents] = line.split(' ');
        return { id, parents };
      });
    },
    readCommits: (ids) => log({ from: ids }, '--no-walk=unsorted'),
    tips: async () => lines(await gitText(store, ['rev-list', '--no-walk', '--all', '--reflog'])),
    commits: (range, limit = -1) => log(range, '--date-order', `--max-count=${limit}`),
    mergeBase: (a, b) => askGit(store, ['merge-base', checkRevision(a), checkRevision(b)]),
    async refs(prefix = 'refs') {
      const text = await gitText(store, ['for-each-ref', '--format=%(objectname) %(refname) %(symref)%00', prefix]);
      return fields(text, /^\n?(\w+) (\S+) $/).map(([id, name]) => ({ name, id }));
    },
    currentBranch: async () => (await symbolicRef('HEAD'))?.replace(/^refs\/heads\//, ''),
    symbolicRef,
    async remotes() {
      const text = await askGit(store, ['config', '-z', '--get-regexp', '^remote\\..*\\.url$']);
      return fields(text ?? '', /^remote\.(.+)\.url\n(.*)/).map(([name, url]) => ({ name, url }));
    },
    getConfig: (key) => askGit(store, ['config', '--get', key]),
    async setConfig(key, value) {
      const args = [
        'config',
        '--local',
        ...(value === undefined ? ['--unset-all', key] : ['--replace-all', key, value]),
      ];
      const result = await tryGit(store, args);
      if (result.status !== 0 && result.status !== WAS_NOT_SET) throw gitFailure(args, result);
    },
  };

  function verify(revision: string): Promise<string | undefined> {
    return askGit(store, ['rev-parse', '-q', '--verify', revision]).then((id) =>
      id?.startsWith('^') ? undefined : id,
    );
  }
}

/** A range as `--stdin` takes it. */
const rangeInput = ({ from, not = [] }: Range): string =>
  [...from.map(checkRevision), ...not.map((revision) => `^${checkRevision(revision)}`), ''].join('\n');

const lines = (text: string): string[] => (text === '' ? [] : text.split('\n'));

/** The groups of a pattern in each NUL-ended item that it matches. */
const fields = (text: string, pattern: RegExp): [string, string, string][] =>
  text.split('\0').flatMap((item) => {
    const match = pattern.exec(item);
    return match ? [match.slice(1) as [string, string, string]] : [];
  });

function toCommit(text: string): Commit {
  const [id = '', parents, tree = '', author = '', authorTime, commitTime, ...message] = text.split('\n');
  return {
    id,
    parents: parents ? parents.split(' ') : [],
    tree,
    author,
    authorTime: Number(authorTime) * 1000,
    commitTime: Number(commitTime) * 1000,
    message: message.join('\n').trim(),
  };
}

/** `cat-file --batch` prints "ID TYPE SIZE", the bytes and a newline for each object, or "ID missing". */
async function* readObjects(store: Store, ids: readonly string[]): AsyncGenerator<Buffer | undefined> {
  if (ids.length === 0) return;
  let header = '';
  let body: Buffer | undefined;
  let filled = 0;
  for await (const chunk of streamGit(store, ['cat-file', '--batch', '--buffer'], { input: `${ids.join('\n')}\n` })) {
    for (let at = 0; at < chunk.length; ) {
      if (body) {
        const copied = chunk.copy(body, filled, at);
        at += copied;
        filled += copied;
        if (filled < body.length) continue;
        yield body.subarray(0, -1);
        body = undefined;
        continue;
      }
      const newline = chunk.indexOf(10, at);
      header += chunk.toString('latin1', at, newline < 0 ? undefined : newline);
      if (newline < 0) break;
      const size = / (\d+)$/.exec(header)?.[1];
      if (size === undefined) yield undefined;
      else body = Buffer.allocUnsafe(Number(size) + 1);
      [header, filled, at] = ['', 0, newline + 1];
    }
  }
}

async function sizes(store: Store, ids: readonly string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const args = ['cat-file', '--buffer', '--batch-check=%(objectname) %(objectsize)'];
  const asked = await tryGit(store, args, { input: `${ids.join('\n')}\n` });
  // In a partial clone git dies at the first object that it may not fetch, but will list those that it has.
  const output =
    asked.status === 0 ? asked.stdout : await runGit(store, [...args, '--batch-all-objects', '--unordered']);
  return new Map([...output.toString().matchAll(/^(\w+) (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
}

/** `diff-tree` prints each commit's id, then ":MODE MODE ID ID STATUS" and the path for each file. */
async function changes(store: Store, steps: readonly Step[], folder?: string): Promise<FileChange[][]> {
  if (steps.length === 0) return [];
  const args = ['diff-tree', '--stdin', '-r', '-z', '--root', '--always', '--no-renames', '--raw'];
  const input = steps.map(({ commit, parent }) => (parent ? `${commit} ${parent}\n` : `${commit}\n`)).join('');
  const items = (await gitText(store, folder ? [...args, '--', literalPath(folder)] : args, { input })).split('\0');
  const found: FileChange[][] = [];
  for (let at = 0; at < items.length - 1; at++) {
    const [, before, after] = /^:\d+ \d+ (?:0+|(\w+)) (?:0+|(\w+)) /.exec(items[at] as string) ?? [];
    if (before || after) found.at(-1)?.push({ path: items[++at] as string, before, after });
    else found.push([]);
  }
  return found;
}
