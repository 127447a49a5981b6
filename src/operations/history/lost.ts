// History as witness: the records that a commit behind HEAD held, and the log no longer does.
import { type Git, openGit, requireCommit, requireGit } from '../../git/git.ts';
import { isShallow, readHead } from '../../git/head.ts';
import { ancestry } from '../../git/history/ancestry.ts';
import { type Past, type PastCommit, readPast } from '../../git/history/past.ts';
import { isFormal } from '../../git/history/reverts.ts';
import { isReadable, type StoreEdit, storeDiffs, weight } from '../../git/history/steps.ts';
import { suspects } from '../../git/history/suspects.ts';
import { type ChangesSince, changesSince, startsWithBlob } from '../../git/history/uncommitted.ts';
import type { ChainedRecord } from '../../record/record.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import type { Store } from '../../store/locate.ts';
import type { LogFiles } from '../../store/log-files.ts';
import { isHeld, soundRecord } from './held.ts';

export interface HistoryOptions {
  /** Also compare with this revision, line by line. */
  base?: string | undefined;
  /** Open every commit that changed the store: always, or if that takes no more than a moment. */
  deep?: boolean | 'if_cheap' | undefined;
}

export interface LostRecord {
  /** The line as git has it. */
  text: string;
  record: ChainedRecord;
  /** A commit that held it. */
  commit: string;
  /** The commit that removed it; undefined if none of those behind HEAD is known to have. */
  removedBy: string | undefined;
  /** A `git revert` removed it. That only warns, and the next write restores it. */
  reverted: boolean;
}

/** A check that could not be made, and how to make it possible. */
export interface Gap {
  message: string;
  next: string;
}

export interface Losses {
  /** No child before its parent. */
  lost: LostRecord[];
  gaps: Gap[];
}

export interface Removals extends Losses {
  /** Undefined outside git. */
  sinceHead: ChangesSince | undefined;
}

const CHEAP_BYTES = 256 * 1024 * 1024;

/** Records that history held and the log lacks, or holds only edited, with no tombstone for them. */
export async function lostRecords(store: Store, snapshot: Snapshot, options: HistoryOptions = {}): Promise<Losses> {
  const { lost, gaps } = await removals(store, snapshot.log, options);
  return { lost: lost.filter(({ record }) => !isHeld(snapshot, record)), gaps };
}

/** Every record that was ever taken out, as far as the options look. It may since have come back, or be tombstoned. */
export async function removals(store: Store, log: LogFiles, { base, deep }: HistoryOptions): Promise<Removals> {
  const git = base === undefined ? await openGit(store) : await requireGit(store);
  if (!git) return { lost: [], gaps: [], sinceHead: undefined };
  const named = base === undefined ? undefined : await requireCommit(git, base);
  // Asked again so that a git that fails is an error, and not an empty history.
  const head = (await readHead(store)).commit ?? (await git.resolve('HEAD'));
  const [past, sinceHead] = await Promise.all([
    head ? readPast(store, git, head, { retry: true }) : (new Map() as Past),
    changesSince(store, git, log, head),
  ]);
  const found = new Map<string, LostRecord>();
  const note = (lines: string[], source: Omit<LostRecord, 'text' | 'record'>, overrides: boolean): void => {
    for (const text of lines) {
      const record = soundRecord(text);
      if (record && (overrides || !found.has(record.hash))) found.set(record.hash, { text, record, ...source });
    }
  };

  const against = named && head ? await comparable(git, named, head) : named;
  const atBase = against ? (await changesSince(store, git, log, against)).removed : [];
  const opened = new Set(opensAll(past, deep) ? past.values() : suspects(past));
  // To tell a revert from a loss, it must be known which commit removed what the base held.
  const older = against && atBase.length > 0 ? ancestry(past, [against]) : past;
  const commits = [...past.values()].filter((commit) => opened.has(commit) || commit.revert || !older.has(commit.id));
  const steps = commits.flatMap(stepsIn);
  // Growth can hide a cut from sizes, so the last commit that changed the store is always compared with its parents.
  const last = [...past.values()].findLast(({ edits }) => edits.flat().length > 0);
  if (last && !commits.includes(last)) steps.push(...stepsIn(last).filter(({ edits }) => !stillBegins(log, edits)));
  const changing = steps.filter(({ edits }) => edits.some(({ before }) => before));
  for await (const [{ commit, parent }, { removed }] of storeDiffs(store, git, changing, ({ edits }) => edits)) {
    // A merge only repeats what a commit on its other side removed, if one did.
    note(
      removed,
      { commit: parent, removedBy: commit.id, reverted: Boolean(commit.revert) },
      commit.parents.length < 2,
    );
  }
  if (head && sinceHead.removed.length > 0) {
    // REVERT_HEAD exists between `git revert --no-commit` and the commit.
    const reverted = (await git.resolve('REVERT_HEAD')) !== undefined;
    note(sinceHead.removed, { commit: head, removedBy: undefined, reverted }, true);
  }
  if (against && atBase.length > 0) {
    const removedBy = await revertAtTheEdge(git, past);
    note(atBase, { commit: against, removedBy, reverted: removedBy !== undefined }, false);
  }
  const lost = [...found.values()].sort((a, b) => a.record.seq - b.record.seq);
  return { lost, gaps: gapsIn(store, past), sinceHead };
}

const stepsIn = (commit: PastCommit) =>
  commit.parents.map((parent, at) => ({ commit, parent, edits: commit.edits[at] ?? [] }));

/** Whether each file still begins with what it was before an edit. A hash shows that, with no old version read. */
const stillBegins = (log: LogFiles, edits: readonly StoreEdit[]): boolean =>
  edits.every(({ name, before, sizes }) => {
    const file = log.files.find((other) => other.name === name);
    return !before || (file && sizes && startsWithBlob(log, file, before, sizes[0]));
  });

const opensAll = (past: Past, deep: HistoryOptions['deep']): boolean =>
  deep === 'if_cheap' ? weight([...past.values()].flatMap(({ edits }) => edits.flat())) <= CHEAP_BYTES : Boolean(deep);

/** What a branch gained after this one left it is not lost. A commit that no branch holds is taken as it is. */
async function comparable(git: Git, base: string, head: string): Promise<string> {
  const fork = await git.mergeBase(base, head);
  if (fork === undefined || fork === base) return base;
  const branches = (await git.refs()).filter(({ name }) => /^refs\/(heads|remotes)\//.test(name));
  return (await git.graph({ from: [base], not: branches.map(({ id }) => id) })).length === 0 ? fork : base;
}

/** A shallow clone's oldest commits have no diff, but their messages can still be read. */
async function revertAtTheEdge(git: Git, past: Past): Promise<string | undefined> {
  const edge = [...past.values()].filter(({ parents }) => parents.length === 0);
  return (await git.readCommits(edge.map(({ id }) => id))).find((commit) => isFormal(commit))?.id;
}

function gapsIn(store: Store, past: Past): Gap[] {
  const gaps: Gap[] = [];
  if (isShallow(store)) {
    const message =
      'History is missing: the clone is shallow, so older commits were not checked for lost records or reverts';
    gaps.push({ message, next: 'Run: git fetch --unshallow' });
  }
  if ([...past.values()].some(({ edits }) => !isReadable(edits.flat()))) {
    const message =
      "History is missing: the clone is partial, so the log's old versions were not checked for lost records";
    gaps.push({ message, next: 'Run: git fetch --refetch --no-filter' });
  }
  return gaps;
}
