// Which stories the log already tells, from an earlier import or from those who were there.
import type { Commit } from '../../git/git.ts';
import { type FilePatch, signedLines } from '../../git/patch.ts';
import { VERDICTS } from '../../record/keys.ts';
import { parseLine } from '../../record/line.ts';
import { findEvents } from '../../record/lookup.ts';
import type { Records } from '../../record/records.ts';
import { SHORTEST_HASH } from './ancestry.ts';
import { AGENT, changesetOf } from './events.ts';
import { isInStore, type Story } from './stories.ts';

export class Logged {
  private readonly patches: ReadonlyMap<string, FilePatch[]>;
  private readonly changesets = new Set<string | undefined>();
  /** Of the reverts that no import wrote: their ids, the ids that they close, and the starts of their commits. */
  private readonly marks = new Set<string>();

  constructor(records: Records, patches: ReadonlyMap<string, FilePatch[]>) {
    this.patches = patches;
    for (const { record } of findEvents(records, [VERDICTS], (event) => event.change_type === 'revert')) {
      const { agent, changeset_id, id, closes = [], git_commit = '' } = record;
      if (agent === AGENT && changeset_id?.startsWith('git-')) this.changesets.add(changeset_id);
      else for (const mark of [id, ...closes, git_commit.slice(0, SHORTEST_HASH)]) this.marks.add(mark);
    }
  }

  holdsImported(story: Story): boolean {
    return this.changesets.has(changesetOf(story));
  }

  /** A logged revert names the commit, was committed with it, or closes what was committed with the attempt. */
  holdsOtherwise(story: Story): boolean {
    const { attempt, revert } = story;
    const marks = [
      revert.commit.id.slice(0, SHORTEST_HASH),
      ...this.idsAddedBy(revert.commit),
      ...this.idsAddedBy(attempt),
    ];
    return !this.holdsImported(story) && marks.some((mark) => this.marks.has(mark));
  }

  private idsAddedBy(commit: Commit | undefined): string[] {
    const files = this.patches.get(commit?.id ?? '')?.filter(({ path }) => isInStore(path)) ?? [];
    const records = files.flatMap((file) => signedLines(file, '+')).map((line) => parseLine(line));
    return records.flatMap((record) => (typeof record === 'string' ? [] : record.id));
  }
}
