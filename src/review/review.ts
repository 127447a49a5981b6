// One review of a branch against its base, as plain data. docs/review.md states the rules.
import { changedTexts } from '../git/changed-texts.ts';
import { type Git, requireGit } from '../git/git.ts';
import { gitPath } from '../git/store-at.ts';
import { workspaceOf } from '../operations/agents/workspace.ts';
import { type PendingReverts, pendingReverts } from '../operations/history/pending-reverts.ts';
import { type Answer, read } from '../operations/reading.ts';
import { type Change, editFromTexts } from '../recall/edits/edit.ts';
import { type EventRow, toRow } from '../recall/rows.ts';
import { parseLine } from '../record/line.ts';
import { eventWithId } from '../record/lookup.ts';
import { compareText, type Event, GIT_IMPORT, isEvent, isTombstone, type LogRecord } from '../record/record.ts';
import type { Entry, Records } from '../record/records.ts';
import { newestFirst } from '../record/sequence.ts';
import { IndexedRecords } from '../store/index/indexed-records.ts';
import type { Store } from '../store/locate.ts';
import { type Base, findBase, gainedByBase, settingsAt } from './base.ts';
import type { Branch } from './branch.ts';
import { type Clash, findClashes } from './clashes.ts';
import { type Fired, findFired } from './fired.ts';
import { logDiff } from './log-diff.ts';
import { findLosses, type Loss } from './losses.ts';
import { findRetries, without } from './retries.ts';
import { findRollbacks, type Rollbacks } from './rollbacks.ts';
import { findUnlogged } from './unlogged.ts';

export interface ReviewInput {
  /** The revision that the branch is to be merged into. Default: the default branch. */
  base?: string | undefined;
}

export interface Reopening {
  supersede: EventRow;
  /** Null if the log does not hold it. */
  verdict: EventRow | null;
}

/** Events are newest first. Paths are relative to the store's root. */
export interface Review {
  base: Base;
  /** The store's root within the repository; empty at its top. */
  folder: string;
  /** How many of the project's files differ. */
  files: number;
  /** The branch's events, supersedes aside. */
  added: EventRow[];
  reopened: Reopening[];
  /** How many events it imports from git's history. They tell of earlier commits, so they are in neither list. */
  imported: number;
  /** Standing verdicts that the diff goes against. */
  defied: Clash[];
  /** Standing verdicts that it only comes close to. */
  nearby: Clash[];
  fired: Fired[];
  lost: Loss[];
  /** Ids of the records that the branch prunes or redacts. */
  tombstoned: string[];
  /** Changed code files that none of the branch's events covers. */
  unlogged: string[];
}

/** Reviews the working tree's log and tracked files. The journal is not read, since CI has none. Needs the git program. */
export async function review(store: Store, input: ReviewInput = {}): Promise<Answer<Review>> {
  const git = await requireGit(store);
  const base = await findBase(store, git, input.base);
  const code = Promise.all([
    changeSince(store, git, base),
    settingsAt(store, git, base),
    findRollbacks(store, git, base),
  ]);
  // It is awaited below, unless the log's side fails first.
  code.catch(() => {});
  return read(store, 'branch', async ({ snapshot, warnings }) => {
    const [[change, settings, rollbacks], lines, gained, pending] = await Promise.all([
      code,
      logDiff(store, git, snapshot, base.fork),
      gainedByBase(store, git, base, snapshot),
      pendingReverts(store, { snapshot, warnings }, { scan: true }),
    ]);
    warnings.push(...settings.problems.map((problem) => `${base.revision}: ${problem}`));
    const all = new IndexedRecords(snapshot, [...gained, ...revertedEarlier(pending, rollbacks, gained)]);
    const added = lines.added.map(parseLine);
    const events = added.filter((record): record is Event => typeof record !== 'string' && isEvent(record));
    const retries = await findRetries({ git, base, rollbacks, records: all }, [...events, ...pending.events]);
    const records = without(all, retries);
    const { own, imported } = ownEvents(records, events);
    const branch: Branch = { store, git, base, settings, change, rollbacks, retries, own, records, snapshot, warnings };
    const clashes = await findClashes(branch);
    const rows = [...own.values()].map(toRow);
    return {
      base,
      folder: gitPath(store, store.root),
      files: change.edits.length,
      added: rows.filter(({ change_type }) => change_type !== 'supersede'),
      reopened: rows.filter(({ change_type }) => change_type === 'supersede').map((row) => reopening(records, row)),
      imported,
      defied: clashes.filter(({ hits }) => hits[0].denies),
      nearby: clashes.filter(({ hits }) => !hits[0].denies),
      fired: await findFired(branch),
      lost: await findLosses(branch, lines.removed, added),
      tombstoned: added.flatMap((record) =>
        typeof record !== 'string' && isTombstone(record) ? record.removed.map(({ id }) => id) : [],
      ),
      unlogged: await findUnlogged(branch),
    };
  });
}

async function changeSince(store: Store, git: Git, { fork }: Base): Promise<Change> {
  const texts = await changedTexts(store, git, fork, workspaceOf(store).read);
  const edits = texts
    .filter(({ before, after, movedFrom }) => before !== after || movedFrom)
    .map(({ path, before, after, movedFrom }) => ({ ...editFromTexts(path, before, after), movedFrom }));
  return { edits: edits.sort((a, b) => compareText(a.path, b.path)) };
}

/** What a `git revert` stands for while no write has put it in the log, less the branch's own verdicts. */
function revertedEarlier({ lines, events }: PendingReverts, rollbacks: Rollbacks, gained: readonly Entry[]): Entry[] {
  const known = new Set(gained.map(({ record }) => record.id));
  return [
    ...lines.map((line): LogRecord => JSON.parse(line)),
    ...events.filter(({ git_commit = '', supersedes }) => supersedes || !rollbacks.has(git_commit)),
  ]
    .filter(({ id }) => !known.has(id))
    .map((record) => ({ record, stored: record, origin: 'git history' }));
}

/** As they are served: once each, amended, and without those that a tombstone hides. */
function ownEvents(records: Records, events: readonly Event[]) {
  const imported = new Set(events.filter(({ agent }) => agent === GIT_IMPORT).map(({ id }) => id));
  // Reviewers are shown the lifting of an older verdict, whatever agent it names.
  for (const { id, supersedes } of events) if (supersedes && !imported.has(supersedes)) imported.delete(id);
  const ids = [...new Set(events.map(({ id }) => id))];
  const entries = ids.flatMap((id) => (imported.has(id) ? [] : (eventWithId(records, id) ?? [])));
  return { own: new Map(entries.sort(newestFirst).map((entry) => [entry.record.id, entry])), imported: imported.size };
}

function reopening(records: Records, supersede: EventRow): Reopening {
  const verdict = eventWithId(records, supersede.supersedes);
  return { supersede, verdict: verdict ? toRow(verdict) : null };
}
