// "Was this tried before, and why was it dropped?"
import { validate } from '../../generated/tools/prior_attempts.check.js';
import type { PriorAttemptsInput } from '../../generated/tools/prior_attempts.ts';
import { type AttemptRow, conditionedEvent, EntityStates, toAttemptRow } from '../../recall/verdicts/attempt-rows.ts';
import { CONFIDENCES, type Story, type StoryRules, Storyteller, storyKey } from '../../recall/verdicts/stories.ts';
import { SelvedgeError } from '../../record/error.ts';
import { expectToHash } from '../../record/hash.ts';
import { MINUTE } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import { Conditions } from '../expiry/conditions.ts';
import { checkInput, entityPathIn } from '../input.ts';
import { type Answer, type Reading, readRows } from '../reading.ts';

export type { AttemptRow, PriorAttemptsInput };

const OUTPUT_FORMATS = ['rows', 'report-v1'];

export interface AttemptQuery extends StoryRules {
  path?: string;
  description?: string;
  fuzzy?: string;
  limit: number;
}

interface Found extends Partial<Pick<AttemptRow, 'match_type' | 'similarity'>> {
  story: Story;
}

/**
 * Attempts that ended, and verdicts: on an entity and under it, newest first, or else those that a description fits,
 * best first. Always rows: `priorAttemptsReport` gives `report-v1`.
 */
export async function priorAttempts(store: Store, input: PriorAttemptsInput): Promise<Answer<AttemptRow[]>> {
  const query = toAttemptQuery(store, input);
  return readRows(store, 'known', (reading) => findAttempts(store, reading, query));
}

export function toAttemptQuery(store: Store, input: PriorAttemptsInput): AttemptQuery {
  checkInput(validate, input);
  const [path, description, fuzzy] = [input.entity_path, input.description, input.fuzzy].map((text) => text?.trim());
  if (!path && !description && !fuzzy)
    throw new SelvedgeError('bad_input', 'There is nothing to look for. Give an entity path or a description.');
  const floor = CONFIDENCES.find((known) => known === (input.min_confidence || 'proximity_high'));
  if (!floor) throw new SelvedgeError('bad_input', `Unknown min_confidence. Use one of: ${CONFIDENCES.join(', ')}.`);
  if (input.output_format && !OUTPUT_FORMATS.includes(input.output_format))
    throw new SelvedgeError('bad_input', `Unknown output_format. Use one of: ${OUTPUT_FORMATS.join(', ')}.`);
  const window = (input.window_minutes ?? 10_080) * MINUTE;
  return { path: path && entityPathIn(store, path), description, fuzzy, floor, window, limit: input.limit ?? 20 };
}

export async function findAttempts(store: Store, reading: Reading, query: AttemptQuery): Promise<AttemptRow[]> {
  const { path, description, fuzzy, limit } = query;
  const teller = new Storyteller(reading.records, query);
  const byWords = async (words: string, match_type: AttemptRow['match_type']): Promise<Found[]> => {
    const { describedBy } = await import('../../recall/words/described.ts');
    return describedBy(reading.records, teller, words, limit).map((described) => ({ ...described, match_type }));
  };
  let found: Found[] = [];
  if (path) found = teller.under(path, limit).map((story) => ({ story }));
  else if (description) found = await byWords(description, 'substring');
  if (fuzzy && found.length < limit) {
    const told = new Set(found.map(({ story }) => storyKey(story)));
    found.push(...(await byWords(fuzzy, 'fuzzy')).filter(({ story }) => !told.has(storyKey(story))));
  }
  return toRows(reading, found.slice(0, limit), new Conditions(store, reading));
}

/**
 * The standing verdicts that a user's request clearly matches, best first, one row for each decision. It is stricter
 * than a description, since nobody asked, and takes a long request clause by clause.
 */
export async function verdictsForRequest(
  store: Store,
  reading: Reading,
  request: string,
  limit = 3,
): Promise<AttemptRow[]> {
  const { clearlyRequested } = await import('../../recall/words/described.ts');
  const found = clearlyRequested(reading.records, request, limit);
  return toRows(
    reading,
    found.map((described) => ({ ...described, match_type: 'substring' })),
    new Conditions(store, reading),
  );
}

async function toRows({ records }: Reading, found: Found[], conditions: Conditions): Promise<AttemptRow[]> {
  expectToHash(2 * found.length);
  const entities = new EntityStates(records);
  const rows: AttemptRow[] = [];
  for (const { story, match_type = 'exact', similarity = 0 } of found) {
    const label = story.superseder ? undefined : await conditions.of(conditionedEvent(story));
    rows.push({
      ...toAttemptRow(entities, story, label),
      match_type,
      similarity: Math.round(1000 * similarity) / 1000,
    });
  }
  return rows;
}
