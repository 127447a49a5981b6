// Edges: the links from a record to its parents.
import { isChained, isGraft, isTombstone, type LogRecord } from '../record/record.ts';

export interface Edge {
  child: string;
  parent: string;
}

/** The edges that a record answers for: its own, and those of the lines that it is the tombstone of. */
export function edgesOf(record: LogRecord): Edge[] {
  if (!isChained(record)) return [];
  const children = isTombstone(record) ? [record, ...record.removed] : [record];
  return children.flatMap(({ hash, prev }) => prev.map((parent) => ({ child: hash, parent })));
}

export const edgeName = (child: string, parent: string): string => `${child}<${parent}`;

/** The edges whose parent is neither among the records nor accounted for by a tombstone or a graft among them. */
export function dangling(edges: readonly Edge[], records: readonly LogRecord[]): Edge[] {
  const held = new Set(
    records.flatMap((record) => [record.hash, ...(isTombstone(record) ? record.removed.map(({ hash }) => hash) : [])]),
  );
  return ungrafted(
    edges.filter(({ parent }) => !held.has(parent)),
    records,
  );
}

/** Each edge once, less those that a graft among the records excuses. */
export function ungrafted(edges: readonly Edge[], records: readonly LogRecord[]): Edge[] {
  const grafted = new Set(records.filter(isGraft).map(({ child, parent }) => edgeName(child, parent)));
  const distinct = new Map(edges.map((edge) => [edgeName(edge.child, edge.parent), edge]));
  return [...distinct].filter(([name]) => !grafted.has(name)).map(([, edge]) => edge);
}
