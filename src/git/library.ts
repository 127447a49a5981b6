// The Git interface, served by isomorphic-git. It reads neither SHA-256 nor reftable repositories, nor alternates,
// and knows only the clone's own config.
import fs from 'node:fs';
import { join } from 'node:path';
import * as iso from 'isomorphic-git';
import { SelvedgeError } from '../record/error.ts';
import { errorCode, ifPossible } from '../store/files.ts';
import { lookAt, type Worktree } from '../store/locate.ts';
import type { Commit, FileChange, Git, Range, TreeEntry } from './git.ts';
import { checkRevision } from './run.ts';
import { entryType } from './tree.ts';

const ABSENT = new Set(['NotFoundError', 'ObjectTypeError']);
const OWN_REF = /^(?:[A-Z_]+_)?HEAD$/;

export function libraryGit({ gitDir, commonDir }: Worktree): Git {
  const repo = { fs, gitdir: commonDir, cache: {} };
  const readText = (path: string): string => ifPossible(() => fs.readFileSync(path, 'utf8').trim()) ?? '';
  const edge = new Set(readText(join(commonDir, 'shallow')).split('\n'));
  const known = new Map<string, Commit>();
  const isUnreadable =
    /^\s*(objectformat\s*=\s*sha256|refstorage\s*=\s*reftable)/im.test(readText(join(commonDir, 'config'))) ||
    lookAt(join(commonDir, 'objects/info/alternates')) !== undefined;

  /** Turns "not there" into undefined, and any other failure into ours. */
  async function attempt<T>(work: () => Promise<T>, needsObjects = true): Promise<T | undefined> {
    try {
      if (needsObjects && isUnreadable) throw new Error('it uses SHA-256, reftable or alternates');
      return await work();
    } catch (cause) {
      if (cause instanceof SelvedgeError) throw cause;
      if (ABSENT.has(errorCode(cause) ?? '')) return undefined;
      const message = `Cannot read this repository without the git program (${(cause as Error).message}). Put git on PATH.`;
      throw new SelvedgeError('git', message, { cause });
    }
  }

  /** HEAD and its like belong to the worktree; every other ref is shared. */
  const refText = (name: string): string => readText(join(OWN_REF.test(name) ? gitDir : commonDir, name));
  const symbolicRef = async (name: string) => /^ref: (.+)/.exec(refText(name))?.[1];

  async function readCommit(oid: string): Promise<Commit> {
    let found = known.get(oid);
    if (!found) {
      const { oid: id, commit } = await iso.readCommit({ ...repo, oid });
      found = {
        id,
        parents: edge.has(id) ? [] : commit.parent,
        tree: commit.tree,
        author: commit.author.name,
        authorTime: commit.author.timestamp * 1000,
        commitTime: commit.committer.timestamp * 1000,
        message: commit.message.trim(),
      };
      known.set(oid, found);
    }
    return found;
  }

  /** A ref or an id, whole or cut short, followed by any `~N` and `^N`. */
  async function resolve(revision: string): Promise<string | undefined> {
    const [name = '', ...steps] = checkRevision(revision).split(/(?=[~^])/);
    const ref = (OWN_REF.test(name) && /^(?:ref: )?(\S+)/.exec(refText(name))?.[1]) || name;
    let id = await attempt(() => iso.resolveRef({ ...repo, ref }));
    if (!id && /^[0-9a-f]{4,39}$/.test(ref)) id = await attempt(() => iso.expandOid({ ...repo, oid: ref }));
    const parentOf = async (oid: string, number: number) => (await readCommit(oid)).parents[number - 1];
    return attempt(async () => {
      id &&= (await readCommit(id)).id;
      for (const step of steps) {
        if (!/^.\d*$/.test(step)) return undefined;
        const number = Number(step.slice(1) || 1);
        if (step.startsWith('~')) for (let left = number; id && left > 0; left--) id = await parentOf(id, 1);
        else if (id && number > 0) id = await parentOf(id, number);
      }
      return id;
    });
  }

  async function required(revision: string): Promise<string> {
    const id = await resolve(revision);
    if (id) return id;
    throw new SelvedgeError('git', `git knows no commit ${revision}. Check the name.`);
  }

  async function reachable(ids: readonly string[], stop?: Map<string, Commit>): Promise<Map<string, Commit>> {
    const found = new Map<string, Commit>();
    const waiting = [...ids];
    for (let id = waiting.pop(); id; id = waiting.pop()) {
      if (found.has(id) || stop?.has(id)) continue;
      const commit = await readCommit(id);
      found.set(id, commit);
      waiting.push(...commit.parents);
    }
    return found;
  }

  const existing = async (revisions: readonly string[]): Promise<string[]> =>
    (await Promise.all(revisions.map(resolve))).filter((id) => id !== undefined);

  async function commits({ from, not = [] }: Range, limit?: number): Promise<Commit[]> {
    const walk = async () => reachable(await Promise.all(from.map(required)), await reachable(await existing(not)));
    return childrenFirst((await attempt(walk)) ?? new Map(), limit);
  }

  async function compareTrees(before: string | undefined, after: string | undefined, prefix: string) {
    const found: FileChange[] = [];
    if (before === after) return found;
    const entriesOf = async (oid: string | undefined) =>
      (oid && (await attempt(() => iso.readTree({ ...repo, oid })))?.tree) || [];
    const sides = [await entriesOf(before), await entriesOf(after)];
    const [oldFiles, newFiles] = sides.map((entries) => byName(entries.filter(({ type }) => type !== 'tree')));
    const [oldTrees, newTrees] = sides.map((entries) => byName(entries.filter(({ type }) => type === 'tree')));
    for (const name of new Set(sides.flat().map(({ path }) => path))) {
      const change = { path: prefix + name, before: oldFiles?.get(name), after: newFiles?.get(name) };
      if (change.before !== change.after) found.push(change);
      found.push(...(await compareTrees(oldTrees?.get(name), newTrees?.get(name), `${change.path}/`)));
    }
    return found;
  }

  async function listFolder(commit: string, path: string): Promise<TreeEntry[]> {
    const oid = known.has(commit) ? commit : await required(commit);
    const found = await attempt(() => iso.readTree({ ...repo, oid, filepath: path }));
    return (found?.tree ?? []).map(({ path: name, mode, oid: id }) => ({ name, type: entryType(mode), id }));
  }

  async function readObject(oid: string): Promise<Buffer | undefined> {
    const found = await attempt(() => iso.readObject({ ...repo, oid, format: 'content' }));
    return found && Buffer.from(found.object as Uint8Array);
  }

  return {
    hasProgram: false,
    resolve,
    listFolder,
    async readFile(commit, path) {
      const slash = path.lastIndexOf('/');
      const entries = await listFolder(commit, path.slice(0, Math.max(0, slash)));
      const entry = entries.find(({ name, type }) => name === path.slice(slash + 1) && type === 'file');
      return entry && readObject(entry.id);
    },
    async *readObjects(ids) {
      for (const id of ids) yield await readObject(id);
    },
    async sizes(ids) {
      const sizes = new Map<string, number>();
      for (const id of ids) {
        const bytes = await readObject(id);
        if (bytes) sizes.set(id, bytes.length);
      }
      return sizes;
    },
    async changes(steps, folder = '') {
      const treeAt = async (commit: string | undefined) =>
        commit && (await attempt(() => iso.readTree({ ...repo, oid: commit, filepath: folder })))?.oid;
      const found: FileChange[][] = [];
      for (const { commit, parent } of steps)
        found.push(await compareTrees(await treeAt(parent), await treeAt(commit), folder && `${folder}/`));
      return found;
    },
    graph: commits,
    commits,
    readCommits: (ids) => Promise.all(ids.map(readCommit)),
    async tips() {
      const logged = readText(join(gitDir, 'logs/HEAD')).match(/(?<=^\w+ )\w+/gm) ?? [];
      return existing([...(await this.refs()).map(({ id }) => id), ...logged]);
    },
    async mergeBase(a, b) {
      return (
        await attempt(async () => iso.findMergeBase({ ...repo, oids: [await required(a), await required(b)] }))
      )?.[0];
    },
    async refs(prefix = 'refs') {
      const names = (await attempt(() => iso.listRefs({ ...repo, filepath: prefix }))) ?? [];
      const direct = names.map((name) => `${prefix}/${name}`).filter((name) => !refText(name).startsWith('ref: '));
      return Promise.all(
        direct.sort().map(async (name) => ({ name, id: await iso.resolveRef({ ...repo, ref: name }) })),
      );
    },
    currentBranch: async () => (await symbolicRef('HEAD'))?.match(/^refs\/heads\/([^.].*)/)?.[1],
    symbolicRef,
    async remotes() {
      const remotes = (await attempt(() => iso.listRemotes(repo), false)) ?? [];
      return remotes.map(({ remote, url }) => ({ name: remote, url }));
    },
    getConfig: async (path) => (await attempt(() => iso.getConfig({ ...repo, path }), false))?.toString(),
    setConfig: (path, value) => attempt(() => iso.setConfig({ ...repo, path, value }), false),
  };
}

const byName = (entries: iso.TreeEntry[]): Map<string, string> => new Map(entries.map(({ path, oid }) => [path, oid]));

/** The order of `git log --date-order`. */
function childrenFirst(commits: Map<string, Commit>, limit = Infinity): Commit[] {
  const children = new Map<string, number>();
  for (const { parents } of commits.values()) for (const id of parents) children.set(id, (children.get(id) ?? 0) + 1);
  const ready = [...commits.values()].filter(({ id }) => !children.has(id));
  const ordered: Commit[] = [];
  while (ready.length > 0 && ordered.length < limit) {
    const commit = ready.sort((a, b) => b.commitTime - a.commitTime).shift() as Commit;
    ordered.push(commit);
    for (const id of commit.parents) {
      children.set(id, (children.get(id) as number) - 1);
      const parent = commits.get(id);
      if (parent && children.get(id) === 0) ready.push(parent);
    }
  }
  return ordered;
}
