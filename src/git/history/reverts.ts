// Which commits are reverts, which lines they took from the log, and which attempts they end or bring back.
import { parseLine } from '../../record/line.ts';
import { isEvent, isRemoval } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import type { Commit, Git } from '../git.ts';
import type { LineDiff } from '../line-diff.ts';
import { type RevertMessage, readRevert, splitMessage, withoutPullRequest } from '../revert-message.ts';
import { ancestry } from './ancestry.ts';
import type { Past, PastCommit } from './past.ts';
import { storeDiffs } from './steps.ts';
import { findUndone } from './undoing.ts';

export interface Revert {
  commit: string;
  /** Milliseconds since 1970. */
  time: number;
  subject: string;
  /** Empty when the message gives none. */
  reason: string;
  /** The commits that it undoes in full, perhaps abbreviated. They may be from before the store began. */
  undone: string[];
  /** The lines that it took from the store, each with the reverted commit that added it, if one did. */
  removed: { text: string; addedBy?: string | undefined }[];
  /** Attempts by id. Depth 1 reverts one, depth 2 reverts that revert, and so on. */
  effects: [attempt: string, depth: number][];
}

const MERGE_SUBJECT = /^Merge (?:pull request|branch) /;
const NO_DIFF: LineDiff = { removed: [], added: [] };

/** Fills in the titles, footprints and reverts of the fresh commits of a past. */
export async function findReverts(store: Store, git: Git, past: Past, fresh: readonly PastCommit[]): Promise<void> {
  const [details, undone] = await Promise.all([
    git.readCommits(fresh.map(({ id }) => id)),
    findUndone(store, git, past, fresh),
  ]);
  const found: { commit: PastCommit; detail: Commit; message?: RevertMessage; targets: PastCommit[] }[] = [];
  for (const [at, commit] of fresh.entries()) {
    const detail = details[at] as Commit;
    commit.titles = titlesOf(detail.message);
    const message = readRevert(detail.message);
    const opposites = undone.get(commit) ?? [];
    if (commit.parents.length !== 1 || (!message && opposites.length === 0)) continue;
    const earlier = [...ancestry(past, commit.parents).values()].reverse();
    const targets = await targetsOf(git, commit, earlier, message, new Set(opposites));
    if (targets.length > 0 || isFormal(detail, message)) found.push({ commit, detail, message, targets });
  }

  const diffs = new Map<PastCommit, LineDiff>();
  const involved = [...new Set(found.flatMap(({ commit, targets }) => [...targets, commit]))];
  for await (const [commit, diff] of storeDiffs(store, git, involved, ({ edits }) => edits[0])) diffs.set(commit, diff);
  for (const { commit, detail, message, targets } of found) {
    const { removed } = diffs.get(commit) ?? NO_DIFF;
    const addedBy = new Map(
      targets.flatMap((target) => diffs.get(target)?.added.map((text) => [text, target.id]) ?? []),
    );
    // Where it is not known what was undone, the lines that went with it are the only evidence.
    const undid = targets.length === 0 || message?.partial ? removed : [...addedBy.keys()];
    const inherited = message?.partial ? [] : targets.flatMap((target) => effectsOf(past, target));
    commit.revert = {
      commit: commit.id,
      time: detail.authorTime,
      subject: splitMessage(detail.message).subject,
      reason: message?.reason ?? Object.values(splitMessage(detail.message)).join('\n\n').trim(),
      undone: message?.partial ? [] : [...targets.map(({ id }) => id), ...(message?.commits ?? [])],
      removed: removed.map((text) => ({ text, addedBy: addedBy.get(text) })),
      effects: [
        ...inherited.map(([id, depth]): [string, number] => [id, depth + 1]),
        ...undid.flatMap((text) => attemptIn(text, addedBy.get(text))).map((id): [string, number] => [id, 1]),
      ],
    };
  }
}

/** Whether git or a host wrote the message, so that it is a revert even where its target is unknown. */
export const isFormal = (commit: Commit, message = readRevert(commit.message)): boolean =>
  message !== undefined && (message.commits.length > 0 || /^(?:Revert|Reapply) "/.test(commit.message));

function titlesOf(message: string): string[] {
  const { subject, body } = splitMessage(message);
  return [subject, ...(MERGE_SUBJECT.test(subject) ? body.split('\n', 1) : [])].map((title) => title.slice(0, 300));
}

/** The strongest evidence wins: a hash, a pull request's number, the diff, a subject. `earlier` is newest first. */
async function targetsOf(
  git: Git,
  commit: PastCommit,
  earlier: PastCommit[],
  message: RevertMessage | undefined,
  opposites: ReadonlySet<PastCommit>,
): Promise<PastCommit[]> {
  const { commits: hashes = [], subjects = [], pullRequest } = message ?? {};
  const named = earlier.filter(({ id }) => hashes.some((hash) => id.startsWith(hash)));
  if (named.length > 0) return named;
  const lands = (title = ''): boolean =>
    title.endsWith(`(#${pullRequest})`) || title.startsWith(`Merge pull request #${pullRequest} `);
  const likely = earlier.find(({ titles }) => lands(titles?.[0])) ?? earlier.find((other) => opposites.has(other));
  if (likely) return [likely];

  const quoted = subjects.map(withoutPullRequest);
  const titled = earlier.filter(({ titles }) => titles?.some((title) => quoted.includes(withoutPullRequest(title))));
  // A pull request's merge and its one commit often share a title.
  const distinct = titled.filter(({ id }) => !titled.some(({ parents }) => parents[1] === id));
  if (distinct.length !== 1) return [];
  // A hash that names a commit from before the store began is not overruled by a later one's subject.
  for (const hash of hashes) {
    const id = await git.resolve(hash);
    if (id && (await git.mergeBase(id, commit.id)) === id) return [];
  }
  return distinct;
}

/** A merge has the effects of the revert that it brought in. */
const effectsOf = (past: Past, target: PastCommit): Revert['effects'] =>
  (target.revert ?? past.get(target.parents[1] ?? '')?.revert)?.effects ?? [];

/** The id on a line, if it records an attempt of the reverted commit. An imported event names a commit of its own. */
function attemptIn(text: string, commit: string | undefined): string[] {
  const record = parseLine(text);
  if (typeof record === 'string' || !isEvent(record) || isRemoval(record)) return [];
  if (record.change_type === 'supersede' || record.change_type === 'rename') return [];
  return !record.git_commit || commit?.startsWith(record.git_commit) ? [record.id] : [];
}
