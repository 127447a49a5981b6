// A cherry-pick or a rebase without the merge driver brings a record and leaves its parent where it was.
import { openGit } from '../../git/git.ts';
import { readHead } from '../../git/head.ts';
import { storeDiffs, weight, withEdits } from '../../git/history/steps.ts';
import type { Store } from '../../store/locate.ts';
import { LogFiles } from '../../store/log-files.ts';
import { soundRecord } from './held.ts';
import { removals } from './lost.ts';

/** The newest commits of other branches are searched, up to this much reading. */
const MAX_SEARCHED_BYTES = 2 ** 30;

/**
 * The edges whose missing parent may be grafted: a commit of another branch or of the reflog added it, and no commit
 * behind HEAD held it. A parent that git has never seen is not among them, since deleting an uncommitted line looks so.
 */
export async function parentsLeftBehind<Edge extends { parent: string }>(
  store: Store,
  edges: readonly Edge[],
): Promise<Edge[]> {
  const elsewhere = await addedElsewhere(store, new Set(edges.map(({ parent }) => parent)));
  if (elsewhere.size === 0) return [];
  const log = new LogFiles(store.dir);
  const { lost } = await removals(store, log, { deep: 'if_cheap' }).finally(() => log.close());
  for (const { record } of lost) elsewhere.delete(record.hash);
  return edges.filter(({ parent }) => elsewhere.has(parent));
}

/** Those of the hashes whose records were added by a commit that is not behind HEAD. */
export async function addedElsewhere(store: Store, hashes: ReadonlySet<string>): Promise<Set<string>> {
  const found = new Set<string>();
  const git = hashes.size > 0 ? await openGit(store) : undefined;
  if (!git) return found;
  const [tips, { commit: head }] = await Promise.all([git.tips(), readHead(store)]);
  const others = tips.length > 0 ? await git.graph({ from: tips, not: head ? [head] : [] }) : [];
  let budget = MAX_SEARCHED_BYTES;
  const commits = (
    await withEdits(
      store,
      git,
      others.filter(({ parents }) => parents.length < 2),
    )
  ).filter(({ edits }) => {
    budget -= weight(edits[0]);
    return budget >= 0 && edits[0].length > 0;
  });
  for await (const [, { added }] of storeDiffs(store, git, commits, ({ edits }) => edits[0])) {
    for (const text of added) {
      const hash = soundRecord(text)?.hash;
      if (hash && hashes.has(hash)) found.add(hash);
    }
    if (found.size === hashes.size) break;
  }
  return found;
}
