// The outline of the review queue, kept until the log, a library's version or a due date changes it.
import type { Circumstances } from '../../recall/expiry/conditions.ts';
import { nextDue, type Outline, outlineOf, reviewQueue } from '../../recall/expiry/review-queue.ts';
import { WATCHES, type Watch } from '../../recall/expiry/watches.ts';
import { fingerprintOf, type Reading } from '../reading.ts';
import type { Conditions } from './conditions.ts';

const OUTLINE = 'review-outline-2';
const LEAST_KEPT = 20;

interface Kept {
  state: string;
  limit: number;
  /** It holds from one moment to just before the other. */
  from: number;
  until: number;
  /** One watch for each `library:` condition. */
  libraries: Watch[];
  /** What `surroundings` gave. */
  surroundings: string;
  outline: Outline;
}

const surroundings = (libraries: readonly Watch[], { staleDays, library }: Circumstances): string =>
  [staleDays, ...libraries.map((watch) => watch.library && library(...watch.library).status)].join();

/** Its lists have at least `limit` items, if there are that many. `circumstances` serve for each of them. */
export async function reviewOutline(
  reading: Reading,
  conditions: Conditions,
  limit: number,
): Promise<{ outline: Outline; circumstances: Circumstances }> {
  const { records, snapshot } = reading;
  const state = fingerprintOf(reading);
  const kept = snapshot.cache.readJson<Kept>(OUTLINE);
  if (kept && kept.state === state && kept.limit >= limit) {
    const circumstances = await conditions.circumstances(kept.libraries);
    const isInTime = kept.from <= circumstances.now && circumstances.now < kept.until;
    if (isInTime && kept.surroundings === surroundings(kept.libraries, circumstances))
      return { outline: kept.outline, circumstances };
  }
  const watches = records.view(WATCHES);
  const libraries = [
    ...new Map(watches.filter((watch) => watch.library).map((watch) => [`${watch.library}`, watch])).values(),
  ];
  const circumstances = await conditions.circumstances(libraries);
  const length = Math.max(limit, LEAST_KEPT);
  const outline = outlineOf(reviewQueue(records, watches, circumstances), length);
  if (state) {
    snapshot.cache.writeJson(OUTLINE, {
      state,
      limit: length,
      from: circumstances.now,
      until: nextDue(records, watches, circumstances),
      libraries,
      surroundings: surroundings(libraries, circumstances),
      outline,
    } satisfies Kept);
  }
  return { outline, circumstances };
}
