// The links that a new event gets when it is written: what a verdict closes and saw, and what a supersede lifts.
import { filter, first, take } from '../../common/collections.ts';
import { SelvedgeError } from '../../record/error.ts';
import { VERDICTS } from '../../record/keys.ts';
import { type EventEntry, findEvents, isEventEntry, resolveId } from '../../record/lookup.ts';
import { type Event, type EventFields, isRemoval, isVerdict, SHORTEST_HASH, shortId } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { listed, supersedeCommand } from '../agents/briefing.ts';
import { Lineage } from './lineage.ts';
import { isFromCommit, isStanding, revertsOf, supersederOf, supersedersOf } from './links.ts';
import { latestOpenAttempt, liveAdditions, standingVerdicts } from './standing.ts';

export function linksForVerdict(
  records: Records,
  type: 'reject' | 'revert',
  path: string,
): Pick<EventFields, 'closes' | 'saw'> {
  const closed = type === 'revert' ? latestOpenAttempt(records, path)?.record.id : undefined;
  const live = [...liveAdditions(records, path)].map(({ record }) => record.id);
  return { closes: closed === undefined ? [] : [closed], saw: live.filter((id) => id !== closed).sort() };
}

/**
 * What a supersede on `path` lifts. The id of a reverted attempt stands for the reverts that closed it.
 * The hash of a revert commit stands for all its verdicts, on whichever file; one of the path's own comes first.
 * With no id: the path's newest standing verdict, else its newest deletion, else the one such thing under it.
 * Where nothing stands, a verdict that only a commit re-opened will do: it still lacks someone's reason.
 */
export function supersedeTargets(
  records: Records,
  path: string,
  typedId: string | undefined,
): [EventEntry, ...EventEntry[]] {
  if (!typedId?.trim()) return [implicitTarget(records, path)];
  const lineage = new Lineage(records, path, 'scope');
  const hash = typedId.trim().toLowerCase();
  for (const isOpen of [isStanding, isUnanswered]) {
    const isMeant = (event: Event): boolean => isOfCommit(event, hash) && isOpen(records, event);
    const own = first(filter(lineage.events('removals'), ({ record }) => isMeant(record)));
    if (own) return [own, ...findEvents(records, [VERDICTS], (event) => event.id !== own.record.id && isMeant(event))];
  }
  const named = resolveId(records, typedId).filter(isEventEntry);
  const inScope = named.filter(({ record }) => lineage.has(record));
  const target = inScope.find(({ record }) => isVerdict(record)) ?? inScope[0];
  if (!target) {
    const where = named[0] ? `is on ${named[0].record.entity_path}, not on ${path}` : 'is not an event';
    throw new SelvedgeError(
      'bad_input',
      `${typedId.trim()} ${where}. Give an id that prior-attempts shows for this path.`,
    );
  }
  const reverts = isRemoval(target.record) ? [] : revertsOf(records, target.record);
  const [standing, ...more] = reverts.filter(({ record }) => !supersederOf(records, record));
  return [standing ?? reverts[0] ?? target, ...more];
}

/** Whether nobody has superseded a verdict, though a commit may have re-opened it. */
const isUnanswered = (records: Records, event: Event): boolean =>
  isVerdict(event) && [...supersedersOf(records, event)].every(({ record }) => isFromCommit(record));

const isOfCommit = ({ change_type, git_commit }: Event, hash: string): boolean =>
  change_type === 'revert' && hash.length >= SHORTEST_HASH && git_commit?.startsWith(hash) === true;

/** What to give as `supersedes` to lift a verdict together with the others of its revert commit. */
export const commitOfRevert = ({ change_type, git_commit = '' }: Pick<Event, 'change_type' | 'git_commit'>): string =>
  (change_type === 'revert' && /^[\da-f]{7,10}/.exec(git_commit)?.[0]) || '';

/** A reverted commit has a verdict on each of its files, and whoever lifts one seldom means the others to stand. */
export function siblingAdvice(records: Records, lifted: readonly [EventEntry, ...EventEntry[]]): string[] {
  const hash = commitOfRevert(lifted[0].record);
  const ids = new Set(lifted.map(({ record }) => record.id));
  const isLeft = (event: Event): boolean => isOfCommit(event, hash) && !ids.has(event.id) && isStanding(records, event);
  const rest = hash ? [...findEvents(records, [VERDICTS], isLeft)] : [];
  if (!rest[0]) return [];
  const paths = listed([...new Set(rest.map(({ record }) => record.entity_path))]);
  const command = supersedeCommand(rest[0].record.entity_path, hash);
  return [`The same revert still stands on ${paths}. To lift it there too: ${command}`];
}

function implicitTarget(records: Records, path: string): EventEntry {
  const target =
    first(standingVerdicts(records, path, 'exact')) ??
    newestRemoval(records, path, (event) => !supersederOf(records, event)) ??
    newestRemoval(records, path, (event) => isUnanswered(records, event));
  if (target) return target;
  const lifted = first(new Lineage(records, path, 'scope').events('removals'));
  const state = lifted
    ? `All that was rejected, reverted or removed on ${path} is re-opened already`
    : `Nothing on ${path} is rejected, reverted or removed`;
  throw new SelvedgeError('bad_input', `${state}, so there is nothing to supersede. Log the change itself.`);
}

/** The path's own, else that of the one thing under it that has any. */
function newestRemoval(records: Records, path: string, test: (event: Event) => boolean): EventEntry | undefined {
  const open = (reach: 'exact' | 'scope'): Iterable<EventEntry> =>
    filter(new Lineage(records, path, reach).events('removals'), ({ record }) => test(record));
  const own = first(open('exact'));
  if (own) return own;
  const below = take(open('scope'), 5);
  const [newest] = below;
  if (below.every(({ record }) => record.entity_path === newest?.record.entity_path)) return newest;
  const choices = below.map(({ record }) => `${shortId(record.id)} (${record.entity_path})`).join(', ');
  throw new SelvedgeError(
    'bad_input',
    `Several things under ${path} could be superseded. Name one with supersedes: ${choices}.`,
  );
}
