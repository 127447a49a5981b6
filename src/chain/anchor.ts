// An anchor pins a log by its heads: their hashes cover every record above them.
import type { Anchor } from '../generated/anchor.ts';
import { isIntact } from '../record/hash.ts';
import { isChained, isTombstone, type LogRecord } from '../record/record.ts';

export type { Anchor };

export interface AnchorReport {
  /** Hashes that the anchor covers, and that neither a sound line nor a tombstone accounts for. */
  missing: string[];
  /** How many records were reached from its heads. */
  covered: number;
  /** How many covered records were pruned or redacted by tombstones that the anchor does not cover. */
  removedSince: number;
  /** Records in the log that it does not cover. */
  unanchored: number;
}

interface Node {
  prev: string[];
  hasLine?: boolean;
  /** The hash of the first tombstone for it. */
  removedBy?: string;
}

/** Every record that a sound line or a tombstone accounts for, by hash. */
export type Graph = Map<string, Node>;

export function graphOf(records: Iterable<LogRecord>): Graph {
  const graph: Graph = new Map();
  for (const record of records) {
    if (!isChained(record) || !isIntact(record)) continue;
    // A line's own parents are proved by its hash; a tombstone only claims them.
    graph.set(record.hash, { ...graph.get(record.hash), prev: record.prev, hasLine: true });
    if (!isTombstone(record)) continue;
    for (const { hash, prev } of record.removed) graph.set(hash, { prev, removedBy: record.hash, ...graph.get(hash) });
  }
  return graph;
}

export function anchorOf(graph: Graph, timestamp: string): Anchor {
  const parents = new Set<string>();
  for (const { prev } of graph.values()) for (const parent of prev) parents.add(parent);
  const heads = [...graph.keys()].filter((hash) => !parents.has(hash)).sort();
  const absent = [...parents].filter((hash) => !graph.has(hash)).sort();
  return { format: 'selvedge.anchor/1', timestamp, count: graph.size, heads, ...(absent.length > 0 && { absent }) };
}

/** Grafts count for nothing here, or one could be added to excuse a deletion: the anchor itself lists what was absent. */
export function checkAnchor(graph: Graph, anchor: Anchor): AnchorReport {
  const absent = new Set(anchor.absent);
  const reached = new Set(anchor.heads);
  for (const hash of reached)
    for (const parent of graph.get(hash)?.prev ?? []) if (!absent.has(parent)) reached.add(parent);
  const missing = [...reached].filter((hash) => !graph.has(hash));
  const report = { missing, covered: reached.size - missing.length, removedSince: 0, unanchored: 0 };
  for (const [hash, { hasLine, removedBy }] of graph) {
    if (!reached.has(hash)) report.unanchored += Number(hasLine === true);
    else if (removedBy && !reached.has(removedBy)) report.removedSince++;
  }
  return report;
}
