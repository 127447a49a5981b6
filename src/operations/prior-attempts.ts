// "Was this tried before, and why was it dropped?"
import { validate } from '../generated/tools/prior_attempts.check.js';
import type { PriorAttemptsInput } from '../generated/tools/prior_attempts.ts';
import { type AttemptRow, toAttemptRow } from '../recall/attempt-rows.ts';
import { CONFIDENCES, Storyteller } from '../recall/stories.ts';
import { SelvedgeError } from '../record/error.ts';
import { MINUTE } from '../record/time.ts';
import type { Store } from '../store/locate.ts';
import { readRows } from './events.ts';
import { checkInput, entityPathIn } from './input.ts';
import type { Answer } from './reading.ts';

export type { AttemptRow, PriorAttemptsInput };

/** Attempts that ended, and verdicts, on an entity and under it, newest first. */
export async function priorAttempts(store: Store, input: PriorAttemptsInput): Promise<Answer<AttemptRow[]>> {
  checkInput(validate, input);
  const floor = CONFIDENCES.find((known) => known === (input.min_confidence || 'proximity_high'));
  if (!floor) throw new SelvedgeError('bad_input', `Unknown min_confidence. Use one of: ${CONFIDENCES.join(', ')}.`);
  const path = entityPathIn(store, input.entity_path ?? '');
  const window = (input.window_minutes ?? 10_080) * MINUTE;
  return readRows(store, 'known', ({ records }) =>
    new Storyteller(records, { floor, window })
      .under(path, input.limit ?? 20)
      .map((story) => toAttemptRow(records, story)),
  );
}
