// Verdicts that only the journal holds. Teammates never see them until someone recovers and commits them.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { defaultBranch, type Git, openGit } from '../../git/git.ts';
import { readStoredFiles, storeFilesAt } from '../../git/store-at.ts';
import { isStanding } from '../../recall/verdicts/links.ts';
import { type EventEntry, isEventEntry } from '../../record/lookup.ts';
import { ifPossible } from '../../store/files.ts';
import { patternFor, scan } from '../../store/index/scan.ts';
import type { Store, Worktree } from '../../store/locate.ts';
import { LogFiles } from '../../store/log-files.ts';
import type { Reading } from '../reading.ts';
import { findStrays, toEntry } from './strays.ts';

const CACHE_NAME = 'unheld';

/** For each commit or blob that was searched: which of the sought ids it holds. */
interface Searched {
  sought: string[];
  held: Record<string, string[]>;
}

/** The standing verdicts that no local branch, no remote default or namesake, and no worktree holds. Needs a `known` or `cached` reading. */
export async function unheldVerdicts(store: Store, { records, snapshot }: Reading): Promise<EventEntry[]> {
  const strays = findStrays(store, snapshot);
  const standing = strays
    .map(toEntry)
    .filter(isEventEntry)
    .filter(({ record }) => isStanding(records, record));
  const git = standing.length > 0 ? await openGit(store) : undefined;
  if (!git || !store.worktree) return [];
  const sought = standing.map(({ record }) => record.id);
  const old = snapshot.cache.readJson<Searched>(CACHE_NAME);
  const searched: Searched = old && sought.every((id) => old.sought.includes(id)) ? old : { sought, held: {} };
  const known = Object.keys(searched.held).length;
  const unheld = new Set(sought);
  for (const commit of await branchTips(
    git,
    strays.map(({ branch }) => branch),
  )) {
    for (const id of await idsHeldAt(store, git, commit, searched)) unheld.delete(id);
    if (unheld.size === 0) break;
  }
  if (Object.keys(searched.held).length > known) snapshot.cache.writeJson(CACHE_NAME, searched);
  for (const dir of siblingStores(store, store.worktree)) if (unheld.size > 0) dropHeldIn(dir, unheld);
  return standing.filter(({ record }) => unheld.has(record.id));
}

/** The likeliest first. A large remote has thousands of branches, so only those with a bearing are looked at. */
async function branchTips(git: Git, origins: string[]): Promise<string[]> {
  const [refs, main] = await Promise.all([git.refs(), defaultBranch(git)]);
  const likely = refs.filter(
    ({ name }) =>
      name === main?.ref || origins.includes(/^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(name)?.[1] ?? '?'),
  );
  return [...new Set([...likely, ...refs.filter(({ name }) => name.startsWith('refs/heads/'))].map(({ id }) => id))];
}

async function idsHeldAt(store: Store, git: Git, commit: string, { sought, held }: Searched): Promise<string[]> {
  if (!held[commit]) {
    const files = await storeFilesAt(store, git, commit);
    for await (const { id: blob, bytes } of readStoredFiles(
      git,
      files.filter(({ id }) => !held[id]),
    )) {
      held[blob] = sought.filter((id) => bytes.includes(`"id":${JSON.stringify(id)}`));
    }
    held[commit] = files.flatMap(({ id }) => held[id] ?? []);
  }
  return held[commit];
}

function siblingStores(store: Store, { root, commonDir }: Worktree): string[] {
  const linked = join(commonDir, 'worktrees');
  const dotGits = (ifPossible(() => readdirSync(linked)) ?? []).flatMap(
    (name) => ifPossible(() => resolve(linked, name, readFileSync(join(linked, name, 'gitdir'), 'utf8').trim())) ?? [],
  );
  return [commonDir, ...dotGits]
    .map((dotGit) => join(dirname(dotGit), relative(root, store.dir)))
    .filter((dir) => dir !== store.dir);
}

function dropHeldIn(dir: string, unheld: Set<string>): void {
  const log = ifPossible(() => new LogFiles(dir));
  if (!log) return;
  try {
    for (const position of scan(log, [...unheld].map((id) => `"id":"${patternFor(id)}`).join('|'))) {
      const line = log.lineAt(position);
      for (const id of unheld) if (line.includes(`"id":${JSON.stringify(id)}`)) unheld.delete(id);
    }
  } finally {
    log.close();
  }
}
