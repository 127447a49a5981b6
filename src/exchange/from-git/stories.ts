// Walks history from old to new, and tells for each revert what was tried, and what became of it afterwards.
import { remember } from '../../common/collections.ts';
import { type FilePatch, signedLines } from '../../common/patch.ts';
import type { Commit } from '../../git/git.ts';
import type { RevertMessage } from '../../git/revert-message.ts';
import { changedLines, isReturn, isSlight, without } from '../../recall/edits/lines.ts';
import { STORE_NAME } from '../../store/locate.ts';
import type { Omission } from '../importing.ts';
import type { Ancestry } from './ancestry.ts';

export interface Revert {
  commit: Commit;
  message: RevertMessage;
  undone: Commit[];
  /** The distinctive lines that each of its files still held afterwards. They cannot come back. */
  remaining: Map<string, Set<string>>;
}

export interface Story {
  revert: Revert;
  /** Undefined when history does not show which commit was undone. */
  attempt?: Commit;
  parts: Part[];
  /** The later commit that added most of its lines, however few. */
  closest?: { commit: Commit; lines: number };
}

/** A story's share of one file. */
export interface Part {
  story: Story;
  /** The file's name once the revert was made. */
  path: string;
  /** What the attempt did there; with no attempt, what the revert did. */
  patch: FilePatch;
  /** The distinctive lines that the revert took out. */
  lines: string[];
  reopenedBy?: Commit;
  /** The last commit holds its lines, although no one commit brought them back. */
  isShipped?: boolean;
  /** The file's renames since the revert. */
  renames: Rename[];
}

export interface Rename {
  commit: Commit;
  from: string;
  to: string;
}

export const placeOf = ({ id }: Commit): string => `commit ${id.slice(0, 7)}`;
export const isInStore = (path: string): boolean => `/${path}`.includes(`/${STORE_NAME}/`);

export class StoryFinder {
  readonly stories: Story[] = [];
  readonly omissions: Omission[] = [];
  private readonly ancestry: Ancestry;
  private readonly patchOf: (commit: Commit) => FilePatch[];
  private readonly byRevert = new Map<Commit, Story[]>();
  /** Under the present name of their file. */
  private readonly parts = new Map<string, Part[]>();
  private readonly renames: Rename[] = [];

  /** `patchOf` is asked only about reverts and the commits that they undo. */
  constructor(ancestry: Ancestry, patchOf: (commit: Commit) => FilePatch[]) {
    this.ancestry = ancestry;
    this.patchOf = patchOf;
  }

  /** Whether `visit` would read this file's hunks. */
  watches({ path, movedFrom }: FilePatch): boolean {
    return this.parts.get(movedFrom ?? path)?.some((part) => !part.reopenedBy) ?? false;
  }

  /** Call this for each commit in turn, oldest first. */
  visit(commit: Commit, files: readonly FilePatch[], revert: Revert | undefined): void {
    const renames = files.flatMap(({ movedFrom, path }) => (movedFrom ? { commit, from: movedFrom, to: path } : []));
    this.follow(renames);
    this.findReturns(commit, files);
    if (revert) this.tell(revert);
    for (const rename of renames) this.renames.push(rename);
  }

  private follow(renames: readonly Rename[]): void {
    const moving = renames.map((rename) => ({ rename, parts: this.parts.get(rename.from) ?? [] }));
    for (const { from } of renames) this.parts.delete(from);
    for (const { rename, parts } of moving) {
      for (const part of parts) {
        part.renames.push(rename);
        this.watch(part, rename.to);
      }
    }
  }

  private watch(part: Part, path: string): void {
    remember(this.parts, path, () => []).push(part);
  }

  private findReturns(commit: Commit, files: readonly FilePatch[]): void {
    const returned = new Map<Story, Map<Part, string[]>>();
    for (const { path, hunks } of files) {
      const parts = this.parts.get(path)?.filter((part) => !part.reopenedBy) ?? [];
      const added = new Set(parts.length > 0 ? changedLines(path, hunks, '+') : []);
      for (const part of parts) {
        const back = part.lines.filter((line) => added.has(line));
        if (back.length > 0) remember(returned, part.story, () => new Map()).set(part, back);
      }
    }
    for (const [story, backByPart] of returned) {
      const lines = [...backByPart.values()].flat().length;
      if (lines > (story.closest?.lines ?? 0)) story.closest = { commit, lines };
      const parts = partsBack(story, (part) => backByPart.get(part) ?? []);
      // A copy of the attempt on a branch that had not seen the revert decides nothing until the two are merged.
      if (parts.length === 0 || !this.ancestry.isAncestor(story.revert.commit, commit)) continue;
      for (const part of parts) part.reopenedBy ??= commit;
    }
  }

  private tell(revert: Revert): void {
    const { commit, message, undone } = revert;
    const files = this.patchOf(commit).filter(({ path }) => !isInStore(path));
    const skip = (skipped: string): void => void this.omissions.push({ place: placeOf(commit), skipped });
    if (files.length === 0) skip('changes no file of the project');
    // A squash keeps the messages of reverts that never left their branch.
    else if (undone.length === 0 && message.subjects.length === 0) skip('reverts a commit that is not in this history');
    else if (undone.length === 0) {
      this.add(
        { revert, parts: [] },
        files.map((file) => [file, file]),
      );
    } else {
      for (const target of undone) {
        const earlier = this.byRevert.get(target);
        if (earlier) this.reopen(earlier, revert, files);
        else if (!this.add({ revert, attempt: target, parts: [] }, this.undoneFiles(target, files))) {
          skip('touches no file of the commit that it reverts');
        }
      }
    }
  }

  private reopen(stories: readonly Story[], { commit, message }: Revert, files: readonly FilePatch[]): void {
    const touched = new Set(files.flatMap(({ path }) => this.parts.get(path) ?? []));
    for (const part of stories.flatMap(({ parts }) => parts)) {
      if (!message.partial || touched.has(part)) part.reopenedBy ??= commit;
    }
  }

  /** Pairs what the revert did to each file with what the attempt had done to it. */
  private undoneFiles(attempt: Commit, files: readonly FilePatch[]): [undoing: FilePatch, tried: FilePatch][] {
    const tried = new Map(this.patchOf(attempt).map((patch) => [patch.path, patch]));
    const start = this.ancestry.positionOf(attempt.id);
    for (const { commit, from, to } of this.renames) {
      const patch = tried.get(from);
      if (patch && this.ancestry.positionOf(commit.id) > start) tried.set(to, patch);
    }
    const pairs = files.flatMap((file): [FilePatch, FilePatch][] => {
      const patch = tried.get(file.movedFrom ?? file.path);
      return patch ? [[file, patch]] : [];
    });
    const undone = pairs.filter(([file, patch]) => undoes(file, patch));
    return undone.length > 0 ? undone : pairs;
  }

  private add(story: Story, pairs: [undoing: FilePatch, tried: FilePatch][]): boolean {
    for (const [{ path, hunks }, patch] of pairs) {
      const removed = changedLines(path, hunks, '-');
      const tried = story.attempt ? changedLines(path, patch.hunks, '+') : removed;
      const gone = new Set(without(removed, story.revert.remaining.get(path) ?? new Set()));
      const part = { story, path, patch, lines: tried.filter((line) => gone.has(line)), renames: [] };
      story.parts.push(part);
      this.watch(part, path);
    }
    if (pairs.length === 0) return false;
    this.stories.push(story);
    remember(this.byRevert, story.revert.commit, () => []).push(story);
    return true;
  }
}

/** A story is back whole when enough of all its lines are, and else only in the files where enough are. */
export function partsBack({ parts }: Story, backIn: (part: Part) => string[]): Part[] {
  const isBack = (some: Part[]): boolean => {
    const [back, lines] = [some.flatMap(backIn), some.flatMap((part) => part.lines)];
    return isReturn(back, lines) && !isSlight(back, lines, parts.length);
  };
  return isBack(parts) ? parts : parts.filter((part) => isBack([part]));
}

/** A revert may also touch a file for its own ends. */
function undoes(revert: FilePatch, attempt: FilePatch): boolean {
  const isOpposed = (done: '+' | '-', undone: '+' | '-'): boolean => {
    const lines = new Set(signedLines(attempt, done));
    return signedLines(revert, undone).some((line) => line.trim() !== '' && lines.has(line));
  };
  return attempt.hunks.length === 0 || isOpposed('+', '-') || isOpposed('-', '+');
}
