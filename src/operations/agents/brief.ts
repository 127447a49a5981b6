import type { Briefed } from '../../recall/briefing.ts';
import type { EventEntry } from '../../record/lookup.ts';
import type { Conditions } from '../conditions.ts';

/** A decision with its label, which is worked out for that very event and so never lands on a sibling. */
export async function brief(conditions: Conditions, entry: EventEntry): Promise<Briefed> {
  const { flag, stale_reason } = await conditions.of(entry.record);
  return { entry, flag, explanation: stale_reason };
}
