// What the log alone says about an event's conditions. No clock and no lockfile comes into it, so it can be kept.
import { inScope } from '../../record/entity.ts';
import { readExpiry } from '../../record/expiry.ts';
import { CONDITIONED, onKey, underKey } from '../../record/keys.ts';
import { type EventEntry, findEvents, isEventEntry, withId } from '../../record/lookup.ts';
import { compareRecords, type Event, hasCondition, isEvent, isVerdict, timeOf } from '../../record/record.ts';
import type { Records, View } from '../../record/records.ts';
import { readInstant, readSpan } from '../../record/time.ts';
import { isStanding, revertsOf, supersederOf } from '../verdicts/links.ts';
import { lastDeletion } from '../verdicts/standing.ts';
import { conditionTerms } from './recent-words.ts';

/** An entity that changes all the time is not read back further than this to find its first change. */
const MAX_CHANGES_READ = 100;

export interface Watch {
  id: string;
  time: number;
  verdict?: 1;
  /** `date:` */
  date?: number;
  /** `entity:`, once it has changed: the first event that changed it. */
  changed?: [id: string, time: number];
  /** `library:` */
  library?: [name: string, version: string];
  /** An `expires_when` outside the grammar, which only a typed or imported line can have. */
  unreadable?: 1;
  /** `revisit_after`, unless the entity was removed. */
  due?: number;
  /** `stale_when`: its comparable words, with spaces between them. */
  words?: string;
}

export function watchOf(records: Records, event: Event): Watch {
  const watch: Watch = { id: event.id, time: timeOf(event) };
  if (isVerdict(event)) watch.verdict = 1;
  const expiry = event.expires_when ? readExpiry(event.expires_when) : undefined;
  if (event.expires_when && !expiry) watch.unreadable = 1;
  if (expiry?.shape === 'date') watch.date = expiry.time;
  if (expiry?.shape === 'library') watch.library = [expiry.name, expiry.version];
  if (expiry?.shape === 'entity') watch.changed = firstChange(records, expiry.path, event);
  if (event.revisit_after && !wasRemoved(records, event)) {
    const span = readSpan(event.revisit_after);
    watch.due = span === undefined ? readInstant(event.revisit_after) : watch.time + span;
  }
  if (event.stale_when) watch.words = [...conditionTerms(event.stale_when).keys()].join(' ');
  return watch;
}

/** A reject or a supersede changes no code, and the rest of a decision's own commit is not news. */
const isNewsTo = (decision: Event, event: Event): boolean =>
  event.change_type !== 'reject' &&
  event.change_type !== 'supersede' &&
  event.id !== decision.id &&
  !(event.git_commit && event.git_commit === decision.git_commit);

function firstChange(records: Records, path: string, decision: Event): Watch['changed'] {
  let changed: Watch['changed'];
  let changes = 0;
  for (const { record } of findEvents(records, [onKey('events', path), underKey('events', path)])) {
    if (compareRecords(record, decision) <= 0 || changes === MAX_CHANGES_READ) break;
    if (!inScope(record, path) || !isNewsTo(decision, record)) continue;
    changed = [record.id, timeOf(record)];
    changes++;
  }
  return changed;
}

function wasRemoved(records: Records, event: Event): boolean {
  const deletion = lastDeletion(records, event);
  if (deletion && compareRecords(deletion, event) > 0) return true;
  return revertsOf(records, event).some(({ record }) => isStanding(records, record));
}

/** Every event that has a condition and is not superseded. */
export const WATCHES: View<Watch> = {
  name: 'watches-1',
  seeds: [CONDITIONED],
  groupOf: (record) => (isEvent(record) && hasCondition(record) ? record.id : undefined),
  compute(records, id) {
    const event = decisionWithId(records, id)?.record;
    return event && hasCondition(event) && !supersederOf(records, event) ? watchOf(records, event) : undefined;
  },
};

/** Among twins, a verdict comes first, and then one with a condition. */
export function decisionWithId(records: Records, id: string): EventEntry | undefined {
  const rank = ({ record }: EventEntry): number => 2 * Number(isVerdict(record)) + Number(hasCondition(record));
  return withId(records, id)
    .filter(isEventEntry)
    .sort((a, b) => rank(b) - rank(a))[0];
}
