// A story as events. Each id is derived from commits and a path, so every import of one history gives the same events.
import { formatHunks } from '../../common/patch.ts';
import type { Commit } from '../../git/git.ts';
import { readRevert, splitMessage } from '../../git/revert-message.ts';
import type { SchemaItem } from '../../recall/edits/models.ts';
import type { EventInput } from '../../record/draft.ts';
import { derivedId } from '../../record/hash.ts';
import { GIT_IMPORT } from '../../record/record.ts';
import { toTimestamp } from '../../record/time.ts';
import type { Incoming } from '../importing.ts';
import { type Part, placeOf, type Rename, type Story } from './stories.ts';

/** For a binary file, a mode or a bare rename. It tells the gate that the diff is known, and has no lines. */
const NO_TEXT = '@@ no lines changed @@';

/** What an attempt did to one entity. */
type Subject = Pick<EventInput, 'entity_path' | 'entity_type' | 'change_type' | 'diff'>;

export function changesetOf({ attempt, revert }: Story): string {
  return ['git', attempt?.id.slice(0, 10), 'revert', revert.commit.id.slice(0, 10)].filter(Boolean).join('-');
}

/** `schema` is what the attempt did to tables and columns in this file. */
export function eventsOf(part: Part, schema: readonly SchemaItem[]): Incoming[] {
  const { story, path, patch } = part;
  const reopening = reopeningOf(part);
  const { attempt, revert } = story;
  // A deletion is told as a change: it was undone, and must not read as the end of the entity.
  const subjects: Subject[] = [
    {
      entity_path: path,
      entity_type: 'file',
      change_type: patch.created ? 'create' : 'modify',
      diff: formatHunks(patch) || NO_TEXT,
    },
    ...schema.map(schemaSubject),
  ];
  const revertTime = timeAfter(revert.commit, attempt?.authorTime ?? 0);
  const changeset_id = changesetOf(story);
  const told = subjects.flatMap(({ change_type, diff, ...entity }) => {
    const idOf = (role: string): string =>
      derivedId(GIT_IMPORT, role, attempt?.id ?? '', revert.commit.id, entity.entity_path);
    const event = (commit: Commit, time: number, role: string, fields: Omit<EventInput, 'entity_path'>): Incoming =>
      incoming(commit, time, { ...entity, changeset_id, id: idOf(role), ...fields });
    const closing = attempt ? { closes: [idOf('attempt')] } : { closes: [], diff };
    return [
      attempt && event(attempt, attempt.authorTime, 'attempt', { change_type, diff, reasoning: wordsOf(attempt) }),
      event(revert.commit, revertTime, 'revert', { change_type: 'revert', reasoning: reasonOf(story), ...closing }),
      reopening &&
        event(reopening.commit, timeAfter(reopening.commit, revertTime), `supersede ${reopening.commit.id}`, {
          change_type: 'supersede',
          reasoning: reopening.reasoning,
          supersedes: idOf('revert'),
        }),
    ].filter((item) => item !== undefined);
  });
  return [...told, ...part.renames.flatMap(renameEvents)];
}

function reopeningOf({
  story,
  reopenedBy: commit,
  isShipped,
}: Part): { commit: Commit; reasoning: string } | undefined {
  if (commit) return { commit, reasoning: `Brought back by: ${wordsOf(commit)}` };
  const reasoning = 'The reverted lines are in the project again, through a merge or several commits.';
  return isShipped ? { commit: story.closest?.commit ?? story.revert.commit, reasoning } : undefined;
}

function schemaSubject({ entity, action, text }: SchemaItem): Subject {
  const isColumn = entity.includes('.');
  return {
    entity_path: entity,
    entity_type: isColumn ? 'column' : 'table',
    change_type: action !== 'adds' ? 'modify' : isColumn ? 'add' : 'create',
    diff: text,
  };
}

/** The pair that `log_change` writes, so that reads follow the file. It belongs to no one story. */
function renameEvents({ commit, from, to }: Rename): Incoming[] {
  const half = (fields: EventInput): Incoming =>
    incoming(commit, commit.commitTime, {
      entity_type: 'file',
      reasoning: splitMessage(commit.message).subject,
      id: derivedId(GIT_IMPORT, fields.change_type, commit.id, from, to),
      ...fields,
    });
  return [
    half({ change_type: 'rename', entity_path: from }),
    half({ change_type: 'create', entity_path: to, metadata: { renamed_from: from } }),
  ];
}

const incoming = (commit: Commit, time: number, event: EventInput): Incoming => ({
  place: placeOf(commit),
  event: { ...event, agent: GIT_IMPORT, git_commit: commit.id, timestamp: toTimestamp(time) },
});

/** A commit that was picked again keeps its first author date, which would put it before what it answers. */
const timeAfter = ({ authorTime, commitTime }: Commit, earlier: number): number =>
  authorTime >= earlier ? authorTime : Math.max(commitTime, earlier);

function wordsOf({ message }: Commit): string {
  const { subject, body } = splitMessage(message);
  const revert = readRevert(message);
  const rest = revert ? revert.reason.replace(subject, '') : body;
  return `${subject}\n\n${rest.trim()}`.trim() || 'The commit has no message.';
}

/** With no attempt beside it, a revert must also say what it undid. */
function reasonOf({ attempt, revert: { commit, message } }: Story): string {
  const { subject } = splitMessage(commit.message);
  if (message.reason === subject) return `${subject}\n\nThe revert commit gives no reason beyond its subject.`;
  const reason = message.reason || 'The revert commit gives no reason.';
  return attempt || reason.startsWith(subject) ? reason : `${subject}\n\n${reason}`;
}
