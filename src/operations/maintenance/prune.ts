// Dropping old usage counters and, when asked twice, old events.
import { findPrunable, type Prunable } from '../../recall/verdicts/prunable.ts';
import { SelvedgeError } from '../../record/error.ts';
import { DAY, toTimestamp } from '../../record/time.ts';
import { hasLog, type Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { pruneUsage } from '../agents/usage.ts';
import { holdsId } from '../journal/strays.ts';
import { type Answer, type Reading, read } from '../reading.ts';
import { write } from '../writing.ts';
import { inChunks } from './chunks.ts';
import { copiesOf, deleteTombstoned, LEFT_FOR_FOLD, toRemoved } from './removal.ts';

export interface PruneInput {
  /** The age past which usage counters go. Default: retention_days_tool_calls. 0 keeps all. */
  days?: number;
  /** Also remove old events. Unless it is a dry run, this needs SELVEDGE_DESTRUCTIVE=1 in the store's environment. */
  includeEvents?: boolean;
  /** The age past which events go. Default: retention_days_events. 0 keeps all. */
  eventDays?: number;
  dryRun?: boolean;
}

export interface Pruned {
  dry_run: boolean;
  /** Usage counters. */
  pruned: number;
  days_threshold: number;
  /** Empty when all are kept. */
  cutoff: string;
  events_pruned: number;
  /** Events that are old enough, and that something which stays depends on. */
  events_spared: number;
  events_days_threshold: number;
  events_cutoff: string;
  /** The file to commit, when a tombstone was written. */
  file?: string;
}

const MAX_DAYS = 1_000_000;

export async function prune(store: Store, input: PruneInput = {}): Promise<Answer<Pruned>> {
  const settings = await readSettings(store);
  const { includeEvents = false, dryRun = false, days = settings.retention_days_tool_calls } = input;
  if (input.eventDays !== undefined && !includeEvents) {
    throw new SelvedgeError('bad_input', '--event-days goes only with --include-events. Add that, or leave it out.');
  }
  const eventDays = includeEvents ? (input.eventDays ?? settings.retention_days_events) : 0;
  const [cutoff, eventsCutoff] = [cutoffFor(store, days), cutoffFor(store, eventDays)];
  if (includeEvents && !dryRun) requireOptIn(store);
  const { result: events, warnings } = await pruneEvents(store, eventsCutoff, dryRun);
  const result = {
    dry_run: dryRun,
    pruned: pruneUsage(store, days, { dryRun }),
    days_threshold: days,
    cutoff,
    events_pruned: events.ids.length,
    events_spared: events.spared,
    events_days_threshold: eventDays,
    events_cutoff: eventsCutoff,
    ...(events.file && { file: events.file }),
  };
  return { result, warnings: [...new Set([...settings.problems, ...warnings])] };
}

/** A variable and not a flag, so that no one command line, as in a cron job, can give both consents. */
export function requireOptIn({ env }: Store): void {
  if (env.SELVEDGE_DESTRUCTIVE === '1') return;
  throw new SelvedgeError(
    'bad_input',
    'Removing events needs SELVEDGE_DESTRUCTIVE=1 in the environment as well as your confirmation. To see what would go, add --dry-run.',
  );
}

function cutoffFor(store: Store, days: number): string {
  if (!Number.isInteger(days) || days < 0 || days > MAX_DAYS) {
    throw new SelvedgeError('bad_input', `Cannot keep ${days} days. Give a whole number from 0 to ${MAX_DAYS}.`);
  }
  return days === 0 ? '' : toTimestamp(store.now() - days * DAY);
}

async function pruneEvents(
  store: Store,
  cutoff: string,
  dryRun: boolean,
): Promise<Answer<Prunable & { file?: string }>> {
  let found: Prunable = { ids: [], spared: 0 };
  if (cutoff === '' || !hasLog(store.dir)) return { result: found, warnings: [] };
  const find = ({ records, snapshot }: Reading): Prunable => {
    // A line that cannot be read may be a verdict, or what lifts one.
    if (snapshot.damage())
      throw new SelvedgeError('bad_input', 'The log is damaged. Before pruning, run: selvedge repair');
    return findPrunable(records, Date.parse(cutoff), (id) => holdsId(snapshot, id));
  };
  if (dryRun) return read(store, 'known', find);
  const { result, warnings } = await write(store, (planning) => {
    found = find(planning);
    const removed = toRemoved(found.ids.flatMap((id) => copiesOf(planning.snapshot, id)));
    return inChunks(removed).map((chunk) => ({ kind: 'tombstone', reason: `older than ${cutoff}`, removed: chunk }));
  });
  if ((await deleteTombstoned(store)) > 0) warnings.push(LEFT_FOR_FOLD);
  return { result: { ...found, file: found.ids.length > 0 ? result.file : undefined }, warnings };
}
