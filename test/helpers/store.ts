// The library, on a sandbox folder, with a clock that the test moves.
import { link } from '../../src/chain/link.ts';
import { logChange, openStore } from '../../src/index.ts';
import { ENV, gitRepo } from './sandbox.ts';

export const START = Date.parse('2027-01-01T00:00:00Z');
export const DAY = 86_400_000;

export function project(repo = gitRepo(), env = {}) {
  const clock = { now: START };
  const store = openStore({ cwd: repo.path, env: { ...ENV, ...env }, now: () => clock.now });
  /** Logs an event a second after the last, and returns its row. */
  const log = async (entity_path, change_type, fields = {}) => {
    clock.now += 1000;
    return (
      await logChange(store, { entity_path, change_type, reasoning: `${change_type} of ${entity_path}`, ...fields })
    ).result.event;
  };
  return { repo, store, clock, log };
}

/** Chains events one below the other, with ids and times where they have none. */
export function chained(events, parents = []) {
  const records = [];
  for (const event of events) {
    const above = records.length > 0 ? [records.at(-1)] : parents;
    const timestamp = new Date(START + 1000 * (above[0]?.seq ?? 0)).toISOString();
    records.push(
      link({ ...event, timestamp: event.timestamp ?? timestamp, id: event.id ?? crypto.randomUUID() }, above),
    );
  }
  return records;
}
