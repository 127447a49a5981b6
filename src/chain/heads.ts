// Heads: the records that have no child. The next write names them all, and so covers the whole log.
import { isChained, isGraft, isTombstone, type LogRecord } from '../record/record.ts';
import { edgeName, type Head } from './link.ts';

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
export function followHeads(candidates: Set<string>, record: LogRecord): void {
  if (!isChained(record)) return;
  for (const parent of record.prev) candidates.delete(parent);
  if (record.kind !== undefined) {
    if (isGraft(record)) candidates.add(record.parent);
    if (isTombstone(record))
      for (const line of record.removed) for (const parent of line.prev) candidates.delete(parent);
  }
  candidates.add(record.hash);
}
