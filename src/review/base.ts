// What a branch is compared with: the base, where the branch left it, and what the base says that the branch cannot change.
import { first } from '../common/collections.ts';
import { defaultBranch, type Git, requireCommit } from '../git/git.ts';
import { isShallow, readHead } from '../git/head.ts';
import { storeDiffs, withEdits } from '../git/history/steps.ts';
import { storePath } from '../git/store-at.ts';
import { soundRecord } from '../operations/history/held.ts';
import { SelvedgeError } from '../record/error.ts';
import { idKey } from '../record/keys.ts';
import { isEvent } from '../record/record.ts';
import type { Entry } from '../record/records.ts';
import type { Snapshot } from '../store/index/snapshot.ts';
import type { Store } from '../store/locate.ts';
import { CONFIG_NAME, type Settings, settingsFrom } from '../store/settings.ts';

export interface Base {
  /** As it was given, or the default branch. */
  revision: string;
  commit: string;
  /** Where the branch left the base. In a host's trial merge, that is the base itself. */
  fork: string;
}

const GAINED_CACHE = 'review-base-1';

export async function findBase(store: Store, git: Git, given: string | undefined): Promise<Base> {
  const head = (await readHead(store)).commit ?? (await requireCommit(git, 'HEAD'));
  const name = given ?? (await defaultBranch(git))?.ref;
  if (name === undefined) {
    throw new SelvedgeError('not_found', 'This clone has no default branch to compare with. Name one with --base.');
  }
  const revision = given ?? name.replace(/^refs\/(heads|remotes)\//, '');
  const commit = await requireCommit(git, name);
  const fork = (await git.mergeBase(commit, head)) ?? ((await isParent(git, commit, head)) ? commit : undefined);
  if (fork) return { revision, commit, fork };
  const next = isShallow(store) ? 'The clone is shallow. Run: git fetch --unshallow' : 'Name another with --base.';
  throw new SelvedgeError('not_found', `HEAD shares no history with ${revision}. ${next}`);
}

/** At the edge of a shallow clone git hides a commit's parents, but the commit still names them. */
async function isParent(git: Git, parent: string, child: string): Promise<boolean> {
  for await (const bytes of git.readObjects([child])) {
    if (bytes?.toString().split('\nauthor ', 1)[0]?.includes(`\nparent ${parent}`)) return true;
  }
  return false;
}

/** The base's config.toml. Neither the branch nor the environment has a say in its own review. */
export async function settingsAt(store: Store, git: Git, { commit }: Base): Promise<Settings> {
  return settingsFrom((await git.readFile(commit, storePath(store, CONFIG_NAME)))?.toString() ?? '');
}

/** Events that the base gained after the branch left it. A trial merge holds them, so the author must see them too. */
export async function gainedByBase(store: Store, git: Git, base: Base, snapshot: Snapshot): Promise<Entry[]> {
  if (base.fork === base.commit) return [];
  const key = `${base.fork} ${base.commit}`;
  let kept = snapshot.cache.readJson<{ key: string; lines: string[] }>(GAINED_CACHE);
  if (kept?.key !== key) {
    kept = { key, lines: [] };
    const step = await withEdits(store, git, [{ id: base.commit, parents: [base.fork] }]);
    for await (const [, { added }] of storeDiffs(store, git, step, ({ edits }) => edits[0])) kept.lines = added;
    if (snapshot.log.files.length > 0) snapshot.cache.writeJson(GAINED_CACHE, kept);
  }
  const records = new Map(kept.lines.flatMap((text) => soundRecord(text) ?? []).map((record) => [record.id, record]));
  return [...records.values()]
    .filter((record) => isEvent(record) && !first(snapshot.find([idKey(record.id)])))
    .map((record) => ({ record, stored: record, origin: base.revision }));
}
