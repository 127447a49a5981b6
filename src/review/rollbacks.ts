// The reverts among a branch's commits. What they do is reported, and never fails a check: they may be an emergency.

import type { Git } from '../git/git.ts';
import { stepsOf } from '../git/history/steps.ts';
import { readRevert } from '../git/revert-message.ts';
import { gitPath } from '../git/store-at.ts';
import type { EventRow } from '../recall/rows.ts';
import type { Store } from '../store/locate.ts';
import type { Base } from './base.ts';

export interface Rollbacks {
  /** Whether a commit is the branch's own. */
  has(commit: string): boolean;
  /** Whether nothing but reverts changed a file. To revert a verdict's own commit is to try again, and is no excuse. */
  excuse(path: string, verdict?: Pick<EventRow, 'git_commit'>): boolean;
}

/** Git's subject for the revert of a revert, however often that has been repeated. */
const REAPPLY = /^(?:Reapply "|Revert "Revert ")+(?!Revert "|Reapply ")/;

export async function findRollbacks(store: Store, git: Git, base: Base): Promise<Rollbacks> {
  const commits = await git.commits({ from: ['HEAD'], not: [base.commit] });
  const steps = commits.filter(({ parents }) => parents.length < 2);
  const reverts = steps.map(({ message }) => (REAPPLY.test(message) ? undefined : readRevert(message)));
  const changes = reverts.some(Boolean) ? await git.changes(steps.flatMap(stepsOf)) : [];
  const touched = changes.map((files) => new Set(files.map(({ path }) => path)));
  const folder = gitPath(store, store.root);
  return {
    has: (commit) => commits.some(({ id }) => id === commit),
    excuse(path, { git_commit: judged } = { git_commit: '' }) {
      const touching = reverts.filter((_, at) => touched[at]?.has(folder ? `${folder}/${path}` : path));
      const isJudged = (hash: string): boolean => judged !== '' && (judged.startsWith(hash) || hash.startsWith(judged));
      return touching.length > 0 && touching.every((revert) => revert && !revert.commits.some(isJudged));
    },
  };
}
