// Totals over all of a branch's events. They are kept, and brought up to date from the end of the log.
import { filterEvents } from '../recall/filter.ts';
import { isTruncated } from '../record/draft.ts';
import { idKey } from '../record/keys.ts';
import { type EventEntry, isEventEntry } from '../record/lookup.ts';
import { isAmend, isTombstone, renamedFrom, timeOf } from '../record/record.ts';
import type { Mark } from '../store/index/manifest.ts';
import type { Reading } from './reading.ts';

export interface Census {
  events: number;
  missing_reasoning: number;
  truncated_events: number;
  /** How many events each agent wrote. Those that name none count under the empty name. */
  agents: [agent: string, events: number][];
  /** Each entity path, with the time and the seq of its newest event. */
  paths: [path: string, newest: [time: number, seq: number]][];
  /** The paths that something was renamed from. */
  renamed: string[];
}

const CACHE_NAME = 'census-1';
const EMPTY: Census = { events: 0, missing_reasoning: 0, truncated_events: 0, agents: [], paths: [], renamed: [] };
/** Counting a few events again is cheaper than writing the totals out. */
const MAX_UNSAVED_EVENTS = 100;

/** For a reading of the branch alone. */
export function census(reading: Reading): Census {
  const { records, snapshot } = reading;
  const kept = snapshot.cache.readJson<{ mark: Mark; totals: Census }>(CACHE_NAME);
  const added = kept && appendedSince(reading, kept.mark);
  const totals = added ? countIn(added, kept.totals) : countIn(filterEvents(records, {}));
  if (snapshot.log.files.length > 0 && !(added && added.length <= MAX_UNSAVED_EVENTS))
    snapshot.cache.writeJson(CACHE_NAME, { mark: snapshot.mark(), totals });
  return totals;
}

/** Undefined if anything else has happened, which may change how older events are served. */
function appendedSince({ snapshot }: Reading, mark: Mark): EventEntry[] | undefined {
  if (!snapshot.hasOnlyGrownSince(mark)) return undefined;
  const events: EventEntry[] = [];
  for (const line of snapshot.from(snapshot.unchangedSince(mark))) {
    const { record } = line;
    if (isTombstone(record) || isAmend(record) || snapshot.repeats.has(idKey(record.id))) return undefined;
    if (isEventEntry(line)) events.push(line);
  }
  return events;
}

/** Adds events, in any order, to some totals. */
export function countIn(events: Iterable<EventEntry>, before = EMPTY): Census {
  const totals = { ...before };
  const [agents, paths, renamed] = [new Map(before.agents), new Map(before.paths), new Set(before.renamed)];
  for (const { record: event } of events) {
    const { agent = '', entity_path: path, reasoning, diff, seq = 0 } = event;
    totals.events++;
    if (!reasoning?.trim()) totals.missing_reasoning++;
    if (isTruncated(diff) || isTruncated(reasoning)) totals.truncated_events++;
    agents.set(agent, (agents.get(agent) ?? 0) + 1);
    const [time, newest] = [timeOf(event), paths.get(path)];
    if (!newest || (time - newest[0] || seq - newest[1]) > 0) paths.set(path, [time, seq]);
    const from = renamedFrom(event);
    if (from !== undefined) renamed.add(from);
  }
  return { ...totals, agents: [...agents], paths: [...paths], renamed: [...renamed] };
}
