// The links that a new event gets when it is written: what a verdict closes and saw, and what a supersede lifts.
import { SelvedgeError } from '../record/error.ts';
import { type EventEntry, isEventEntry, resolveId } from '../record/lookup.ts';
import { type EventFields, isRemoval, isVerdict, shortId } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { filter, first, take } from '../record/sequence.ts';
import { Lineage } from './lineage.ts';
import { revertsOf, supersederOf } from './links.ts';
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
 * With no id: the path's newest standing verdict, else its newest deletion, else the one such thing under it.
 */
export function supersedeTargets(
  records: Records,
  path: string,
  typedId: string | undefined,
): [EventEntry, ...EventEntry[]] {
  if (!typedId?.trim()) return [implicitTarget(records, path)];
  const named = resolveId(records, typedId).filter(isEventEntry);
  const lineage = new Lineage(records, path, 'scope');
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

function implicitTarget(records: Records, path: string): EventEntry {
  const open = (reach: 'exact' | 'scope'): Iterable<EventEntry> =>
    filter(new Lineage(records, path, reach).events('removals'), ({ record }) => !supersederOf(records, record));
  const own = first(standingVerdicts(records, path, 'exact')) ?? first(open('exact'));
  if (own) return own;
  const below = take(open('scope'), 5);
  const [newest] = below;
  if (!newest) {
    throw new SelvedgeError(
      'bad_input',
      `Nothing on ${path} is rejected, reverted or removed, so there is nothing to supersede. Log the change itself.`,
    );
  }
  if (below.every(({ record }) => record.entity_path === newest.record.entity_path)) return newest;
  const choices = below.map(({ record }) => `${shortId(record.id)} (${record.entity_path})`).join(', ');
  throw new SelvedgeError(
    'bad_input',
    `Several things under ${path} could be superseded. Name one with supersedes: ${choices}.`,
  );
}
