// A branch's commits, and which of them a revert's message means.
import { remember } from '../../common/collections.ts';
import type { Commit } from '../../git/git.ts';
import { type RevertMessage, withoutPullRequest } from '../../git/revert-message.ts';
import { SHORTEST_HASH } from '../../record/record.ts';

export class Ancestry {
  /** No child before its parent. */
  readonly commits: readonly Commit[];
  private readonly positions = new Map<string, number>();
  /** By the start of the hash, by subject, and by pull request. Oldest first. */
  private readonly byName = new Map<string, Commit[]>();

  constructor(oldestFirst: readonly Commit[]) {
    this.commits = oldestFirst;
    oldestFirst.forEach((commit, position) => {
      this.positions.set(commit.id, position);
      const subject = commit.message.split('\n', 1)[0]?.trim() ?? '';
      const [, merged, squashed] = /^Merge pull request #(\d+) |\(#(\d+)\)$/.exec(subject) ?? [];
      const number = merged ?? squashed ?? /^See merge request \S*!(\d+)$/m.exec(commit.message)?.[1];
      // A merge's subject is the host's, and the line below it is the pull request's title.
      const title = merged ? (commit.message.split('\n', 3)[2] ?? '') : withoutPullRequest(subject);
      const names = [commit.id.slice(0, SHORTEST_HASH), `subject ${title}`, ...(number ? [`#${number}`] : [])];
      for (const name of names) remember(this.byName, name, () => []).push(commit);
    });
  }

  /** By hash; else, since a squash or a rebase loses hashes, by pull request; else by subject. */
  undoneBy(revert: Commit, { commits, pullRequest, subjects }: RevertMessage): Commit[] {
    const latest = (name: string, hash = ''): Commit[] => {
      const isMeant = (commit: Commit): boolean => commit.id.startsWith(hash) && this.isAncestor(commit, revert);
      const found = this.byName.get(name)?.findLast(isMeant);
      return found ? [found] : [];
    };
    let undone = commits.flatMap((hash) => latest(hash.slice(0, SHORTEST_HASH), hash));
    if (undone.length === 0 && pullRequest) undone = latest(`#${pullRequest}`);
    if (undone.length === 0) undone = subjects.flatMap((subject) => latest(`subject ${withoutPullRequest(subject)}`));
    return [...new Set(undone)].sort((a, b) => this.positionOf(a.id) - this.positionOf(b.id));
  }

  /** A commit is not its own ancestor. */
  isAncestor(ancestor: Commit, commit: Commit): boolean {
    const floor = this.positionOf(ancestor.id);
    const reached = new Set(commit.parents);
    for (const id of reached) {
      const position = this.positionOf(id);
      if (position === floor) return true;
      if (position > floor) for (const parent of this.commits[position]?.parents ?? []) reached.add(parent);
    }
    return false;
  }

  positionOf(id: string): number {
    return this.positions.get(id) ?? -1;
  }
}
