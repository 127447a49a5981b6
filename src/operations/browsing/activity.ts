// "What happened lately?", by entity.
import { remember } from '../../common/collections.ts';
import { alteredWarnings, type EventRow, toRow } from '../../recall/rows.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { isVerdict } from '../../record/record.ts';
import { parseSince, toTimestamp } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import { type Answer, read } from '../reading.ts';
import { checkLimit, NameCounts, type Selection, selected } from './selection.ts';
import { type EntityState, stateOf } from './state.ts';

export interface ActivityInput extends Selection {
  /** How many entities to tell of. The totals count all. */
  limit?: number | undefined;
}

export interface EntityActivity {
  entity_path: string;
  /** As it is now. */
  state: EntityState;
  total_events: number;
  change_types: Record<string, number>;
  /** The newest event and the newest decisions with what they reverted, oldest first. */
  highlights: EventRow[];
}

export interface Activity {
  since: string;
  total_events: number;
  total_entities: number;
  change_types: Record<string, number>;
  agents: Record<string, number>;
  /** Those with a verdict or a supersede first, and then the last active first. */
  entities: EntityActivity[];
}

const DEFAULT_SINCE = '7d';
const MAX_HIGHLIGHTS = 4;

interface Group {
  total: number;
  types: NameCounts;
  highlights: EventEntry[];
}

const isDecision = ({ record }: EventEntry): boolean => isVerdict(record) || record.change_type === 'supersede';

function isHighlight(entry: EventEntry, newer: EventEntry[]): boolean {
  if (newer.length >= MAX_HIGHLIGHTS) return false;
  return (
    newer.length === 0 || isDecision(entry) || newer.some(({ record }) => record.closes?.includes(entry.record.id))
  );
}

/** This branch's events of the last week, or since `since`, grouped by entity. */
export async function recentActivity(store: Store, input: ActivityInput = {}): Promise<Answer<Activity>> {
  const { limit = 20 } = input;
  checkLimit(limit);
  const since = toTimestamp(Math.max(0, parseSince(input.since || DEFAULT_SINCE, store.now())));
  return read(store, 'branch', ({ records, warnings }) => {
    const groups = new Map<string, Group>();
    const types = new NameCounts();
    const agents = new NameCounts();
    let total = 0;
    for (const entry of selected(store, records, { ...input, since })) {
      const { entity_path, change_type, agent } = entry.record;
      const group = remember(groups, entity_path, () => ({ total: 0, types: new NameCounts(), highlights: [] }));
      if (isHighlight(entry, group.highlights)) group.highlights.unshift(entry);
      group.total++;
      group.types.add(change_type);
      total++;
      types.add(change_type);
      agents.add(agent);
    }
    const rank = ({ highlights }: Group): number => Number(highlights.some(isDecision));
    const entities = [...groups]
      .sort(([, a], [, b]) => rank(b) - rank(a))
      .slice(0, limit)
      .map(([path, group]) => ({
        entity_path: path,
        state: stateOf(records, path),
        total_events: group.total,
        change_types: group.types.toObject(),
        highlights: group.highlights.map(toRow),
      }));
    warnings.push(...alteredWarnings(entities.flatMap(({ highlights }) => highlights)));
    return {
      since,
      total_events: total,
      total_entities: groups.size,
      change_types: types.toObject(),
      agents: agents.toObject(),
      entities,
    };
  });
}
