// The Git interface, served by the git program.
import type { Store } from '../store/locate.ts';
import type { Commit, Git, Range, TreeEntry } from './git.ts';
import { askGit, checkRevision, gitFailure, gitText, runGit, streamGit, tryGit } from './run.ts';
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
    async commits(range, limit) {
      const args = ['log', '--stdin', '-z', '--date-order', `--format=${COMMIT_FORMAT}`, `--max-count=${limit ?? -1}`];
      if (range.from.length === 0) return [];
      return (await gitText(store, args, { input: rangeInput(range) })).split('\0').slice(0, -1).map(toCommit);
    },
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
export const rangeInput = ({ from, not = [] }: Range): string =>
  [...from.map(checkRevision), ...not.map((revision) => `^${checkRevision(revision)}`), ''].join('\n');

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
