// Which commits may have taken lines from the store, going by sizes alone.
import { LOG_NAME } from '../../store/locate.ts';
import type { Past, PastCommit } from './past.ts';
import { growth, type StoreEdit } from './steps.ts';

/** The commits that shrank the store or changed an incoming file, and the merges whose sizes do not add up. */
export function suspects(past: Past): PastCommit[] {
  const commits = [...past.values()];
  const places = new Map(commits.map(({ id }, place) => [id, place]));
  const sizes = new Map<string | undefined, number>();
  const sizeOf = (id: string | undefined): number => sizes.get(id) ?? 0;
  return commits.filter(({ id, parents, edits }) => {
    sizes.set(id, sizeOf(parents[0]) + growth(edits[0]));
    if (edits.some(mayLose)) return true;
    const [ours, theirs] = parents;
    if (!ours || !theirs || edits.flat().length === 0) return false;
    const expected = sizeOf(ours) + sizeOf(theirs) - sizeOf(mergeBase(commits, places, ours, theirs));
    return parents.length > 2 || sizeOf(id) !== expected;
  });
}

/** A fold deletes incoming files too, but it adds as much to the log. */
function mayLose(edits: readonly StoreEdit[]): boolean {
  const isFold = edits.some(({ name }) => name === LOG_NAME);
  return (
    edits.some(({ before }) => before) && (!isFold || growth(edits) < 0 || (growth(edits) === 0 && edits.length === 1))
  );
}

/** The newest common ancestor, found by carrying each side's mark down the parents. */
function mergeBase(commits: PastCommit[], places: Map<string, number>, ours: string, theirs: string) {
  const marks = new Map([[ours, 1]]);
  marks.set(theirs, (marks.get(theirs) ?? 0) | 2);
  for (let place = Math.max(places.get(ours) ?? -1, places.get(theirs) ?? -1); place >= 0; place--) {
    const { id, parents } = commits[place] as PastCommit;
    const mark = marks.get(id);
    if (mark === 3) return id;
    if (mark) for (const parent of parents) marks.set(parent, (marks.get(parent) ?? 0) | mark);
  }
  return undefined;
}
