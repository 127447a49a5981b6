import { isGraft } from '../record/record.ts';
import { edgeName } from './edges.ts';
import type { LazyLine } from './version.ts';

/** The lines in their order, except that a parent moves up to just above its first child. A grafted edge moves nothing. */
export function parentsFirst(lines: readonly LazyLine[]): LazyLine[] {
  const byClaim = new Map(lines.toReversed().map((line) => [line.claim, line]));
  const grafted = new Set(
    lines.flatMap(({ record }) => (record && isGraft(record) ? edgeName(record.child, record.parent) : [])),
  );
  const parentsOf = ({ claim, record }: LazyLine): LazyLine[] =>
    (record?.prev ?? []).flatMap((parent) => (grafted.has(edgeName(claim, parent)) ? [] : (byClaim.get(parent) ?? [])));
  const ordered = new Set<LazyLine>();
  // Edited lines can form a cycle, so a line's parents are visited once only.
  const visited = new Set<LazyLine>();
  const waiting = lines.toReversed();
  for (let line = waiting.pop(); line; line = waiting.pop()) {
    if (visited.has(line)) ordered.add(line);
    else {
      visited.add(line);
      waiting.push(line);
      for (const parent of parentsOf(line)) if (!visited.has(parent)) waiting.push(parent);
    }
  }
  return [...ordered];
}
