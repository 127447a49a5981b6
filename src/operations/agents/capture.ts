// Asking an agent for its reasons, while it still has them.
import { remember, take } from '../../common/collections.ts';
import { framed, listed } from '../../recall/agents/briefing.ts';
import { isGenerated } from '../../recall/edits/code.ts';
import { editFromTexts, linesOf } from '../../recall/edits/edit.ts';
import { filterEvents } from '../../recall/filter.ts';
import { isTruncated } from '../../record/draft.ts';
import { inScope } from '../../record/entity.ts';
import { type Event, timeOf } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { type Answer, read } from '../reading.ts';
import { committedText, uncommittedFiles } from './changed-files.ts';
import { type EditNote, Session, type SessionInput } from './session.ts';
import { markOf, modifiedAt, structureOf } from './work-notes.ts';
import { workspaceOf } from './workspace.ts';

const SIGNIFICANT_LINES = 30;
const MAX_NAMED = 8;
const MAX_EVENTS = 2000;
const MAX_UNSEEN_FILES = 200;

/** A file that the session changed, or for an install or a database statement, just its entities. */
interface Work {
  path?: string;
  lines: number;
  entities: string[];
}

/** What to ask at the end of a turn: once a session, if the work mattered and nothing was logged. Otherwise empty. */
export async function captureReminder(store: Store, input: SessionInput = {}): Promise<Answer<string>> {
  const { capture } = await readSettings(store);
  const session = new Session(store, input);
  const quiet = { result: '', warnings: [] };
  if (capture === 'off' || session.notes.length === 0 || session.notesOf('reminded').length > 0) return quiet;
  const { result: logged, warnings } = await loggedIn(store, session);
  if (logged.length > 0) return quiet;
  const work = await workOf(store, session);
  const lines = linesIn(work);
  const isDiscarded = hasDiscarded(store, session);
  const grounds = [
    isDiscarded && 'discarded work',
    work.some(({ entities }) => entities.length > 0) && 'changed a schema or a dependency',
    lines >= SIGNIFICANT_LINES && `changed ${lines} lines`,
  ].filter(Boolean);
  if (grounds.length === 0 && capture === 'always' && work.length > 0) grounds.push('changed files');
  if (grounds.length === 0 || !session.note({ kind: 'reminded' })) return quiet;
  const text = [
    `Selvedge: this session ${grounds.join(' and ')}, and logged no reason.`,
    ...(work.length > 0 ? framed([`Changed: ${listed(namesOf(work), MAX_NAMED)}`]) : []),
    'Before you finish, call log_change (or run: selvedge log PATH TYPE -r "why") with what a later reader could not get from the diff.',
    isDiscarded
      ? 'Log what you took back as change_type "revert", with the attempt in diff and why it failed.'
      : 'Log an approach that you decided against as change_type "reject".',
    'If nothing is worth keeping, just finish. You will not be asked again.',
  ];
  return { result: text.join('\n'), warnings };
}

/** What a compaction would lose: edits with no record, and records that were cut. The same state gives the same bytes. */
export async function compactionReminder(store: Store, input: SessionInput = {}): Promise<Answer<string>> {
  const session = new Session(store, input);
  if ((await readSettings(store)).capture === 'off' || session.notes.length === 0) return { result: '', warnings: [] };
  const { result: logged, warnings } = await loggedIn(store, session);
  const covers = (name: string) => (event: Event) =>
    inScope(event, name) || inScope({ entity_path: name }, event.entity_path);
  const isLogged = (item: Work): boolean => namesOf([item]).some((name) => logged.some(covers(name)));
  const unlogged = namesOf((await workOf(store, session)).filter((item) => !isLogged(item)));
  const latest = new Map(logged.toReversed().map((event) => [event.entity_path, event]));
  const cut = [...latest]
    .filter(([, { diff, reasoning }]) => isTruncated(diff) || isTruncated(reasoning))
    .map(([path]) => path);
  const lines = [
    ...(unlogged.length > 0 ? [`Edited with no log: ${listed(unlogged, MAX_NAMED)}`] : []),
    ...(cut.length > 0 ? [`Logged but truncated: ${listed(cut.sort(), MAX_NAMED)}`] : []),
  ];
  const lead =
    'Selvedge: compaction loses the reasons that are not in the log. Record those that matter with log_change, briefly.';
  return { result: lines.length > 0 ? [lead, ...framed(lines)].join('\n') : '', warnings };
}

/** Agents do not know their session's id, so the time decides. Newest first. */
const loggedIn = (store: Store, session: Session): Promise<Answer<Event[]>> =>
  read(store, 'branch', ({ records }) =>
    take(filterEvents(records, { since: session.notes[0]?.time }), MAX_EVENTS)
      .map(({ record }) => record)
      // A clock that ran ahead must not silence every session until that day comes.
      .filter((event) => timeOf(event) <= store.now() && !session.isAnother(event.session_id)),
  );

async function workOf(store: Store, session: Session): Promise<Work[]> {
  const seen = editsMade(store, session);
  const commands = session.notesOf('command').map(({ entities }) => ({ lines: 0, entities }));
  const turn = session.notesOf('turn').at(-1);
  return [...seen, ...commands, ...(turn ? await unseenWork(store, seen, turn.time) : [])];
}

/** What git shows was changed since a time in ways that the gate could not see, as by a script or a generator. */
async function unseenWork(store: Store, seen: readonly EditNote[], since: number): Promise<Work[]> {
  const sized = new Set(seen.filter(({ lines }) => lines > 0).map(({ path }) => path));
  const { read } = workspaceOf(store);
  const files = (await uncommittedFiles(store))
    .filter(({ path }) => !sized.has(path) && !isGenerated(path) && modifiedAt(store, path) > since)
    .slice(0, MAX_UNSEEN_FILES)
    .map(({ path, lines = countLines(read(path)) }) => ({ path, lines }));
  // Each of these costs a run of git, and more work than this matters whatever it is.
  const small = linesIn(files) < SIGNIFICANT_LINES ? files.filter(({ lines }) => lines > 0) : [];
  const edits = await Promise.all(
    small.map(async ({ path }) => editFromTexts(path, await committedText(store, path), read(path))),
  );
  const entitiesIn = await structureOf({ edits });
  return files.map((file) => ({ ...file, entities: entitiesIn(file.path) }));
}

const linesIn = (work: readonly { lines: number }[]): number => work.reduce((sum, { lines }) => sum + lines, 0);

const countLines = (text = ''): number => (text.includes('\0') ? 0 : linesOf(text).length);

/** An edit that the user declined, or that failed, left its file's time as it was until the next edit, or until now. */
function editsMade(store: Store, session: Session): EditNote[] {
  const later = new Map<string, number>();
  return session
    .notesOf('edit')
    .toReversed()
    .filter(({ path, modified }) => {
      const after = later.get(path) ?? modifiedAt(store, path);
      later.set(path, modified);
      return after !== modified;
    });
}

/** Whether git was told to throw work away, or a file has lost all trace of an edit. A scratch file does not count. */
function hasDiscarded(store: Store, session: Session): boolean {
  const { read } = workspaceOf(store);
  const marksIn = new Map<string, Set<number> | undefined>();
  const isUndone = ({ path, marks }: EditNote): boolean => {
    const present = remember(marksIn, path, () =>
      modifiedAt(store, path) ? new Set(linesOf(read(path) ?? '').map(markOf)) : undefined,
    );
    return present !== undefined && !marks.some((mark) => present.has(mark));
  };
  return (
    session.notesOf('discard').length > 0 ||
    editsMade(store, session).some((edit) => edit.marks.length > 0 && isUndone(edit))
  );
}

const namesOf = (work: readonly Work[]): string[] =>
  [...new Set(work.flatMap(({ path, entities }) => [...entities, ...(path ? [path] : [])]))].sort();
