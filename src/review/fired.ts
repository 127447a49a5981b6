// The conditions of earlier decisions that a branch makes fire. The calendar is not the branch's doing, so dates are left out.
import type { VersionLookup } from '../operations/expiry/conditions.ts';
import { type Circumstances, type Condition, conditionOf } from '../recall/expiry/conditions.ts';
import { type Lockfile, lockedVersions, lockfileKind } from '../recall/expiry/packages.ts';
import { RecentWords } from '../recall/expiry/recent-words.ts';
import { libraryState } from '../recall/expiry/versions.ts';
import { decisionWithId, WATCHES, type Watch } from '../recall/expiry/watches.ts';
import { type EventRow, toRow } from '../recall/rows.ts';
import { newestFirst } from '../record/sequence.ts';
import { recordsInMemory } from '../record/served.ts';
import type { Branch } from './branch.ts';

export type Fired = EventRow & Pick<Condition, 'flag' | 'stale_reason'>;

/** Newest decision first. */
export async function findFired(branch: Branch): Promise<Fired[]> {
  const { store, records, own, change } = branch;
  const changesLockfile = change.edits.some(({ path }) => lockfileKind(path));
  if (own.size === 0 && !changesLockfile) return [];
  const watches = records.view(WATCHES).filter(({ id }) => !own.has(id));
  const versions = changesLockfile && watches.some(({ library }) => library) ? await versionsAround(branch) : undefined;
  const words = RecentWords.of(recordsInMemory([...own.values()].map(({ record }) => record)));
  const circumstances: Circumstances = {
    now: store.now(),
    staleDays: 0,
    library: (name, version) => libraryState(name, version, versions?.after(name) ?? []),
    match: (terms) => words.newestMatch(terms),
  };
  const isReached = ([name, version]: [string, string]): boolean =>
    versions !== undefined &&
    circumstances.library(name, version).status === 'expired' &&
    libraryState(name, version, versions.before(name)).status !== 'expired';

  const fired = watches.flatMap(({ id, time, changed, library, words: terms }) => {
    const byBranch: Watch = {
      id,
      time,
      changed: changed && own.has(changed[0]) ? changed : undefined,
      library: library && isReached(library) ? library : undefined,
      words: terms && (words.newestMatch(terms)?.time ?? 0) > time ? terms : undefined,
    };
    const entry = (byBranch.changed || byBranch.library || byBranch.words) && decisionWithId(records, id);
    return entry ? { entry, ...conditionOf(entry.record, byBranch, circumstances) } : [];
  });
  return fired
    .sort((a, b) => newestFirst(a.entry, b.entry))
    .map(({ entry, flag, stale_reason }) => ({ ...toRow(entry), flag, stale_reason }));
}

/** By lockfiles alone: what is installed differs from one machine to the next. */
async function versionsAround({ store, snapshot, change }: Branch): Promise<Record<'before' | 'after', VersionLookup>> {
  const { projectVersions } = await import('../operations/expiry/library-versions.ts');
  const { readLockfile } = await import('../recall/expiry/lockfiles.ts');
  const present = await projectVersions(store.root, snapshot.cache);
  const old = new Map<string, Lockfile>();
  for (const { path, before } of change.edits) {
    const kind = lockfileKind(path);
    if (kind) old.set(path, { path, kind, packages: await readLockfile(kind, before()) });
  }
  const after: VersionLookup = (name) => present(name).filter(({ installed }) => !installed);
  const before: VersionLookup = (name) =>
    after(name).flatMap((sighting) => {
      const lockfile = old.get(sighting.source);
      return lockfile ? lockedVersions([lockfile], name) : sighting;
    });
  return { before, after };
}
