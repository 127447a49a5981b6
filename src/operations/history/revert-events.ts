// From the reverts in git's history to the lines and events that the log still lacks.
import { historyKey, readHead } from '../../git/head.ts';
import type { Revert } from '../../git/history/reverts.ts';
import { GIT_AGENT, revertsOf, supersederOf } from '../../recall/verdicts/links.ts';
import { liveAdditions } from '../../recall/verdicts/standing.ts';
import { draftEvent, type EventInput, type WriteRules } from '../../record/draft.ts';
import { fileOf } from '../../record/entity.ts';
import { SelvedgeError } from '../../record/error.ts';
import { derivedId } from '../../record/hash.ts';
import { VERDICTS } from '../../record/keys.ts';
import type { Lines } from '../../record/lines.ts';
import { eventWithId, findEvents, withId } from '../../record/lookup.ts';
import { type Event, GIT_IMPORT, type LogRecord, SHORTEST_HASH, timeOf } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { ServedRecords } from '../../record/served.ts';
import { toTimestamp } from '../../record/time.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import type { Reading } from '../reading.ts';
import { isHeld, soundRecord } from './held.ts';
import { type CachedPending, PENDING_CACHE, type PendingReverts } from './pending-reverts.ts';

interface CachedReverts {
  key: string;
  /** Those behind HEAD that bear on the log, oldest first. */
  reverts: Revert[];
  /** By the id of a pending revert event: what its commit did to its file. Empty when there is nothing to show. */
  diffs: Record<string, string>;
}

const REVERTS_CACHE = 'reverts-3';
/** Git keeps whole seconds. */
const CLOCK_STEP_MS = 1000;

export async function workOutPending(
  store: Store,
  { snapshot, warnings }: Pick<Reading, 'snapshot' | 'warnings'>,
  scan: boolean,
): Promise<PendingReverts | undefined> {
  try {
    return await pendingFrom(store, snapshot, scan);
  } catch (error) {
    if (!(error instanceof SelvedgeError)) throw error;
    warnings.push(`Git's history was not read, so a git revert may be missed. ${error.message}`);
    return undefined;
  }
}

async function pendingFrom(store: Store, snapshot: Snapshot, scan: boolean): Promise<PendingReverts | undefined> {
  let known = snapshot.cache.readJson<CachedReverts>(REVERTS_CACHE);
  const commit = scan ? (await readHead(store)).commit : undefined;
  if (scan && known?.key !== historyKey(store, commit)) {
    known = { key: historyKey(store, commit), reverts: commit ? await scanReverts(store, commit) : [], diffs: {} };
    snapshot.cache.writeJson(REVERTS_CACHE, known);
  }
  if (!known) return undefined;
  const pending: PendingReverts = { lines: [], events: [] };
  let isComplete = true;
  if (known.reverts.length > 0) {
    const { diffs } = known;
    const rules = await readSettings(store);
    const { lines, events } = pendingIn(snapshot, known.reverts, rules);
    const unread = events.filter(({ id, change_type }) => change_type === 'revert' && diffs[id] === undefined);
    if (scan && unread.length > 0) {
      await readDiffs(store, unread, diffs);
      snapshot.cache.writeJson(REVERTS_CACHE, known);
    }
    isComplete = scan || unread.length === 0;
    pending.lines = lines;
    pending.events = events.map((event) => draftEvent({ ...event, diff: diffs[event.id] }, rules).event as Event);
  }
  // A write must not take an event without its diff for the real one.
  const key = isComplete ? known.key : '';
  snapshot.cache.writeJson(PENDING_CACHE, { ...pending, key, mark: snapshot.mark() } satisfies CachedPending);
  return pending;
}

/** Most attempts are logged without a diff. With the revert's, the gate still knows their code when it comes back. */
async function readDiffs(store: Store, events: readonly Event[], diffs: CachedReverts['diffs']): Promise<void> {
  const [{ requireGit }, { revertDiffs }] = await Promise.all([
    import('../../git/git.ts'),
    import('../../git/history/revert-diffs.ts'),
  ]);
  const git = await requireGit(store);
  for (const commit of new Set(events.map(({ git_commit = '' }) => git_commit))) {
    const own = events.filter(({ git_commit }) => git_commit === commit);
    const byFile = await revertDiffs(store, git, commit, new Set(own.map(({ entity_path }) => fileOf(entity_path))));
    for (const { id, entity_path } of own) diffs[id] = byFile.get(fileOf(entity_path)) ?? '';
  }
}

async function scanReverts(store: Store, commit: string): Promise<Revert[]> {
  const [{ requireGit }, { readPast }] = await Promise.all([
    import('../../git/git.ts'),
    import('../../git/history/past.ts'),
  ]);
  const past = await readPast(store, await requireGit(store), commit);
  return [...past.values()].flatMap(({ revert }) =>
    revert && revert.removed.length + revert.effects.length + revert.undone.length > 0 ? revert : [],
  );
}

function pendingIn(log: Lines, reverts: readonly Revert[], rules: WriteRules): PendingReverts {
  const restored = new Map<string, LogRecord>();
  for (const { text } of reverts.flatMap(({ removed }) => removed)) {
    const record = soundRecord(text);
    if (record && !isHeld(log, record)) restored.set(text, record);
  }
  const events: Event[] = [];
  const served = (): Records =>
    new ServedRecords(
      log,
      [...restored.values(), ...events].map((record) => ({ record, stored: record })),
    );
  let records = served();
  const older = new Set<string>();
  for (const revert of reverts) {
    const before = events.length;
    const handled = new Set<string>();
    for (const [id, depth] of revert.effects) {
      const attempt = handled.has(id) ? undefined : eventWithId(records, id)?.record;
      handled.add(id);
      if (!attempt) continue;
      const inputs =
        depth % 2 === 1 ? closing(records, revert, attempt, depth) : reopening(records, revert, attempt, older);
      for (const input of inputs) {
        if (withId(records, input.id as string).length === 0) events.push(draftEvent(input, rules).event as Event);
      }
    }
    older.add(revert.commit);
    if (events.length > before) records = served();
  }
  for (const input of reapplied(records, reverts)) events.push(draftEvent(input, rules).event as Event);
  return { lines: [...restored.keys()], events };
}

/** Supersedes for the imported reverts whose commit has been reverted in turn, and stays so. */
function reapplied(records: Records, reverts: readonly Revert[]): EventInput[] {
  const undoers = new Map<string, Revert>();
  const startOf = (hash = ''): string => hash.slice(0, SHORTEST_HASH);
  for (const revert of reverts.toReversed()) {
    if (!undoers.has(startOf(revert.commit))) for (const hash of revert.undone) undoers.set(startOf(hash), revert);
  }
  if (undoers.size === 0) return [];
  const isUndone = (event: Event): boolean =>
    event.change_type === 'revert' && event.agent === GIT_IMPORT && undoers.has(startOf(event.git_commit));
  return [...findEvents(records, [VERDICTS], isUndone)].flatMap(({ record }) => {
    const revert = undoers.get(startOf(record.git_commit)) as Revert;
    return supersederOf(records, record) ? [] : lifting(record, revert);
  });
}

const lifting = (verdict: Event, revert: Revert): EventInput => ({
  ...following(verdict, revert),
  change_type: 'supersede',
  supersedes: verdict.id,
  id: derivedId('git-reapply', revert.commit, verdict.id),
});

/** The revert of an attempt, unless the log already has as many as history calls for, or one that stands. */
function closing(records: Records, revert: Revert, attempt: Event, depth: number): EventInput[] {
  const earlier = revertsOf(records, attempt);
  if (earlier.length > depth >> 1 || earlier.some(({ record }) => !supersederOf(records, record))) return [];
  const undone = new Set(revert.effects.map(([id]) => id));
  const saw = [...liveAdditions(records, attempt.entity_path)]
    .filter(({ record }) => !undone.has(record.id) && isBefore(record, revert))
    .map(({ record }) => record.id)
    .sort();
  // Branches that saw different things must not give one id two meanings.
  const id = derivedId('git-revert', revert.commit, attempt.id, ...saw);
  return [{ ...following(attempt, revert), change_type: 'revert', closes: [attempt.id], saw, id }];
}

/** Supersedes for the reverts of an attempt that stood when its code came back. `older` are the revert commits before. */
function reopening(records: Records, revert: Revert, attempt: Event, older: ReadonlySet<string>): EventInput[] {
  const closers = revertsOf(records, attempt).map(({ record }) => ({ record, lifter: supersederOf(records, record) }));
  if (closers.some(({ lifter }) => lifter?.record.git_commit === revert.commit)) return [];
  return closers
    .filter(({ record, lifter }) => !lifter && (isBefore(record, revert) || older.has(record.git_commit ?? '')))
    .map(({ record }) => lifting(record, revert));
}

const isBefore = (event: Event, { time }: Revert): boolean => timeOf(event) < time + CLOCK_STEP_MS;

/** The fields of an event that a commit adds to another's story. It never sorts before that one. */
function following(event: Event, { commit, time, subject, reason }: Revert): Omit<EventInput, 'change_type'> {
  return {
    entity_path: event.entity_path,
    entity_type: event.entity_type,
    reasoning: reason || `The commit gives no reason: ${subject}`,
    agent: GIT_AGENT,
    project: event.project,
    git_commit: commit,
    timestamp: toTimestamp(Math.max(time, timeOf(event) + 1)),
  };
}
