// What was asked, delivered, denied and logged in this worktree, from its local counters.
import { groupBy } from '../../common/collections.ts';
import { filterEvents } from '../../recall/filter.ts';
import { parseSince, toTimestamp } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import { census, countIn } from '../census.ts';
import { type Answer, read } from '../reading.ts';
import { type CountedUse, usesSince } from './usage.ts';

const RECENT_CALLS = 10;

export interface HookStats {
  runs: number;
  delivered: number;
  denied: number;
  reminded: number;
  faults: number;
}

export interface Stats {
  /** MCP calls. */
  total_calls: number;
  log_change_calls: number;
  log_change_ratio: number;
  by_tool: Record<string, number>;
  by_agent: Record<string, number>;
  recent: {
    timestamp: string;
    tool_name: string;
    entity_path: string;
    success: boolean;
    error_msg: string;
    agent: string;
  }[];
  hooks: Record<string, HookStats>;
  /** Events in this branch's log, whoever wrote them. */
  events: number;
  missing_reasoning: number;
  truncated_events: number;
}

export async function stats(store: Store, input: { since?: string } = {}): Promise<Answer<Stats>> {
  const since = input.since ? parseSince(input.since, store.now()) : undefined;
  const uses = usesSince(store, since);
  const calls = uses.filter(({ via }) => via === 'mcp');
  const logged = calls.filter(({ name }) => name === 'log_change').length;
  return read(store, 'branch', (reading) => {
    const { events, missing_reasoning, truncated_events } =
      since === undefined ? census(reading) : countIn(filterEvents(reading.records, { since }));
    return {
      total_calls: calls.length,
      log_change_calls: logged,
      log_change_ratio: calls.length > 0 ? Number((logged / calls.length).toFixed(3)) : 0,
      by_tool: summarize(
        calls,
        ({ name }) => name,
        (group) => group.length,
      ),
      by_agent: summarize(
        calls,
        ({ agent }) => agent || 'unknown',
        (group) => group.length,
      ),
      recent: calls
        .slice(-RECENT_CALLS)
        .reverse()
        .map(({ time, name, entity_path = '', error = '', agent = '' }) => ({
          timestamp: toTimestamp(time),
          tool_name: name,
          entity_path,
          success: error === '',
          error_msg: error,
          agent,
        })),
      hooks: summarize(
        uses.filter(({ via }) => via === 'hook'),
        ({ name }) => name,
        hookStats,
      ),
      events,
      missing_reasoning,
      truncated_events,
    };
  });
}

function hookStats(runs: CountedUse[]): HookStats {
  const count = (wanted: CountedUse['outcome']): number => runs.filter(({ outcome }) => outcome === wanted).length;
  const faults = runs.filter(({ error }) => error).length;
  return {
    runs: runs.length,
    delivered: count('delivered'),
    denied: count('denied'),
    reminded: count('reminded'),
    faults,
  };
}

/** A summary of each group, the largest group first. */
function summarize<T>(
  uses: CountedUse[],
  keyOf: (use: CountedUse) => string,
  summary: (group: CountedUse[]) => T,
): Record<string, T> {
  const groups = groupBy(uses, keyOf);
  return Object.fromEntries(
    [...groups].sort(([, a], [, b]) => b.length - a.length).map(([key, group]) => [key, summary(group)]),
  );
}
