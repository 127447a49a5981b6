// Heads: the records that have no child. The next write names them all, and so covers the whole log.
import { isChained, isGraft, isTombstone, type LogRecord } from '../record/record.ts';
import { edgeName, edgesOf } from './edges.ts';
import type { Head } from './link.ts';

/** A grafted edge does not count: verify forgives its parent's absence, so that parent needs another child. */
export function headsOf(records: readonly LogRecord[]): Head[] {
  const grafted = new Set(records.filter(isGraft).map((graft) => edgeName(graft.child, graft.parent)));
  const chained = records.filter(isChained);
  const heads = new Map(chained.map(({ hash, seq }) => [hash, seq]));
  const removed = records.filter(isTombstone).flatMap((tombstone) => tombstone.removed);
  for (const { hash, prev } of [...chained, ...removed]) {
    for (const parent of prev) if (!grafted.has(edgeName(hash, parent))) heads.delete(parent);
  }
  for (const { hash } of removed) heads.delete(hash);
  return [...heads].map(([hash, seq]) => ({ hash, seq }));
}

/**
 * Follows the heads line by line, without remembering the log. The set keeps every head, and may gain hashes that are
 * none (a repeated line, a parent below its child), so more than one candidate calls for headsOf.
 */
export class HeadCandidates {
  private readonly earlier: Set<string>;
  /** Kept apart, since the next line nearly always replaces it, and a set would hash it twice. */
  private last: string | undefined;

  constructor(hashes: Iterable<string> = []) {
    this.earlier = new Set(hashes);
  }

  follow(record: LogRecord): void {
    if (!isChained(record)) return;
    const parents = record.kind === undefined ? record.prev : edgesOf(record).map(({ parent }) => parent);
    if (this.last !== undefined && !parents.includes(this.last)) this.earlier.add(this.last);
    if (this.earlier.size > 0) for (const parent of parents) this.earlier.delete(parent);
    if (record.kind !== undefined && isGraft(record)) this.earlier.add(record.parent);
    this.last = record.hash;
  }

  /** About how many there are. */
  get size(): number {
    return this.earlier.size + 1;
  }

  list(): string[] {
    return [...new Set(this.last === undefined ? this.earlier : [...this.earlier, this.last])];
  }
}
