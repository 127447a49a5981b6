// Which stories the log already tells, from an earlier import or from those who were there.
import { remember } from '../../common/collections.ts';
import { type FilePatch, signedLines } from '../../common/patch.ts';
import type { Commit } from '../../git/git.ts';
import { isStanding, supersedersOf } from '../../recall/verdicts/links.ts';
import type { EventInput } from '../../record/draft.ts';
import { VERDICTS } from '../../record/keys.ts';
import { parseLine } from '../../record/line.ts';
import { findEvents } from '../../record/lookup.ts';
import { type Event, GIT_IMPORT, SHORTEST_HASH } from '../../record/record.ts';
import type { Entry, Records } from '../../record/records.ts';
import { changesetOf } from './events.ts';
import { isInStore, type Story } from './stories.ts';

/** What only the journal holds was written on another branch. */
const isOnBranch = ({ origin }: Entry): boolean => !origin || origin === 'git history';

export class Logged {
  private readonly patches: ReadonlyMap<string, FilePatch[]>;
  private readonly lifted = new Set<string>();
  /** By the id of an imported revert: the ids of this branch's supersedes of it, logged or still to be. */
  private readonly reopenings = new Map<string, string[]>();
  /** By changeset, the entities of the reverts that an import wrote. */
  private readonly imported = new Map<string, Set<string>>();
  /** The other reverts: by their ids, the ids that they close, and the starts of their commits. */
  private readonly marked = new Map<string, Event[]>();

  constructor(records: Records, patches: ReadonlyMap<string, FilePatch[]>) {
    this.patches = patches;
    for (const { record } of findEvents(records, [VERDICTS], (event) => event.change_type === 'revert')) {
      const { agent, changeset_id, id, closes = [], git_commit = '' } = record;
      if (agent === GIT_IMPORT && changeset_id?.startsWith('git-')) {
        remember(this.imported, changeset_id, () => new Set()).add(record.entity_path);
        this.reopenings.set(
          id,
          [...supersedersOf(records, record)].filter(isOnBranch).map((entry) => entry.record.id),
        );
        continue;
      }
      for (const mark of [id, ...closes, git_commit.slice(0, SHORTEST_HASH)]) {
        remember(this.marked, mark, () => []).push(record);
      }
      if (!isStanding(records, record)) this.lifted.add(id);
    }
  }

  holdsImported(story: Story): boolean {
    return this.imported.has(changesetOf(story));
  }

  /** Whether an event supersedes what another has already. One is enough, whoever wrote it and whichever commit it names. */
  isSecondSupersede({ id = '', supersedes = '' }: Pick<EventInput, 'id' | 'supersedes'> = {}): boolean {
    const others = this.reopenings.get(supersedes) ?? [];
    return others.length > 0 && !others.includes(id);
  }

  /**
   * Says of an entity whether the story must not be told of it, because those who were there told it. Once they have
   * superseded their revert, that goes for every entity.
   */
  toldOtherwise(story: Story): (path: string, formerPath?: string) => boolean {
    const reverts = this.revertsLogged(story);
    const isLifted = reverts.some(({ id }) => this.lifted.has(id));
    const paths = new Set(reverts.map(({ entity_path }) => entity_path));
    const imported = this.imported.get(changesetOf(story));
    return (path, formerPath = path) => !imported?.has(path) && (isLifted || paths.has(path) || paths.has(formerPath));
  }

  /** Those that name the commit, were committed with it, or close what was committed with the attempt. */
  private revertsLogged(story: Story): Event[] {
    const { attempt, revert } = story;
    const marks = [
      revert.commit.id.slice(0, SHORTEST_HASH),
      ...this.idsAddedBy(revert.commit),
      ...this.idsAddedBy(attempt),
    ];
    return marks.flatMap((mark) => this.marked.get(mark) ?? []);
  }

  private idsAddedBy(commit: Commit | undefined): string[] {
    const files = this.patches.get(commit?.id ?? '')?.filter(({ path }) => isInStore(path)) ?? [];
    const records = files.flatMap((file) => signedLines(file, '+')).map((line) => parseLine(line));
    return records.flatMap((record) => (typeof record === 'string' ? [] : record.id));
  }
}
