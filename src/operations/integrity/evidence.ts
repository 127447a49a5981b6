// What `verify` learns from one pass over the log, and from git.
import { type ChainReport, type CheckedLine, type Finding, namesOf } from '../../chain/check.ts';
import { GIT_IMPORT, isEvent, isGraft, type LogRecord, timeOf } from '../../record/record.ts';
import { MINUTE } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import type { LogFiles } from '../../store/log-files.ts';
import { isHeld } from '../history/held.ts';
import { type HistoryOptions, type Losses, type LostRecord, removals } from '../history/lost.ts';
import { checkLog } from './log-pass.ts';

export type Place = Omit<Finding, 'code'>;

export interface Evidence extends Losses {
  hasLog: boolean;
  isInGit: boolean;
  chain: ChainReport;
  /** How far history was searched, in words. */
  scope: string;
  /** Missing parents that a commit of another branch added. */
  elsewhere: ReadonlySet<string>;
  loneChangesets: Place[];
  /** Events that should have been committed by now. */
  uncommitted: Place[];
}

const COMMIT_WITHIN_MS = 60 * MINUTE;

export async function gatherEvidence(store: Store, log: LogFiles, options: HistoryOptions): Promise<Evidence> {
  let history = await removals(store, log, options);
  const overdue = store.now() - COMMIT_WITHIN_MS;
  const changesets = new Map<string, Place | undefined>();
  const uncommitted: Place[] = [];
  const grafted: string[] = [];
  const chain = checkLog(store, log, (record, line) => {
    if (isGraft(record)) grafted.push(record.parent);
    if (!isEvent(record)) return;
    const { changeset_id: changeset, git_commit: commit } = record;
    // An imported revert whose attempt is unknown has no other event.
    if (changeset && record.agent !== GIT_IMPORT)
      changesets.set(changeset, changesets.has(changeset) ? undefined : placeOf(record, line));
    if (!commit && history.sinceHead?.held(line) === false && timeOf(record) < overdue)
      uncommitted.push(placeOf(record, line));
  });

  const missing = new Set(
    chain.findings.flatMap(({ code, edge }) => (code === 'missing_parent' && edge?.parent) || []),
  );
  // A missing parent is excused only if no commit lost it, which is worth a closer look than sizes give.
  if (!options.deep && (missing.size > 0 || !grafted.every(chain.holds)))
    history = await removals(store, log, { ...options, deep: 'if_cheap' });
  const lost = await stillLost(
    store,
    history.lost.filter(({ record }) => !chain.holds(record.hash)),
  );
  for (const { record } of lost) missing.delete(record.hash);
  return {
    hasLog: log.files.length > 0,
    isInGit: history.sinceHead !== undefined,
    chain,
    lost,
    gaps: history.gaps,
    scope: scopeOf(options),
    elsewhere:
      missing.size > 0 ? await (await import('../history/left-behind.ts')).addedElsewhere(store, missing) : missing,
    loneChangesets: [...changesets.values()].filter((place) => place !== undefined),
    uncommitted,
  };
}

const placeOf = (record: LogRecord, { file, line }: CheckedLine): Place => ({ file, line, ...namesOf(record) });

/** A record may be in the log under another hash, as when two branches imported it. */
async function stillLost(store: Store, absent: LostRecord[]): Promise<LostRecord[]> {
  if (absent.length === 0) return absent;
  const { withSnapshot } = await import('../../store/read.ts');
  return withSnapshot(store, (snapshot) => absent.filter(({ record }) => !isHeld(snapshot, record)));
}

function scopeOf({ base, deep }: HistoryOptions): string {
  if (deep) return 'in any commit';
  return base === undefined ? "since HEAD, in the log's last commit, or where its sizes suggest it" : `since ${base}`;
}
