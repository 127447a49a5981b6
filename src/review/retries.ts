// A commit that brings reverted code back re-opens its verdict, unasked. When the commit is the branch's own, that is the
// very thing under review, so the verdict counts until someone supersedes it, whether or not a write has recorded the commit.
import { filter } from '../common/collections.ts';
import type { Git } from '../git/git.ts';
import { GIT_AGENT, isFromCommit } from '../recall/verdicts/links.ts';
import { eventWithId } from '../record/lookup.ts';
import type { Event } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import type { Base } from './base.ts';
import type { Rollbacks } from './rollbacks.ts';

/** Of some events, the supersedes that stand for the branch's own commits. Its own reverts it may take back freely. */
export async function findRetries(
  { git, base, rollbacks, records }: { git: Git; base: Base; rollbacks: Rollbacks; records: Records },
  events: readonly Event[],
): Promise<Event[]> {
  const supersedes = events.filter((event) => event.supersedes && isFromCommit(event));
  const own = new Set(supersedes.map(({ git_commit = '' }) => git_commit).filter(rollbacks.has));
  // After a rebase or a squash, the record names a commit that neither side has.
  for (const commit of new Set(
    supersedes.filter(({ agent }) => agent === GIT_AGENT).map(({ git_commit }) => git_commit),
  )) {
    if (!commit || own.has(commit)) continue;
    const id = await git.resolve(commit);
    if (!id || (await git.mergeBase(id, base.commit)) !== id) own.add(commit);
  }
  return supersedes.filter(
    ({ git_commit = '', supersedes: id = '' }) =>
      own.has(git_commit) && !rollbacks.has(eventWithId(records, id)?.record.git_commit ?? ''),
  );
}

/** The records as `find` would give them without these. Views still count them. */
export function without(records: Records, events: readonly Event[]): Records {
  if (events.length === 0) return records;
  const ids = new Set(events.map(({ id }) => id));
  const rest: Records = Object.create(records);
  rest.find = (keys, family) => filter(records.find(keys, family), ({ record }) => !ids.has(record.id));
  rest.view = (view) => records.view(view);
  return rest;
}
