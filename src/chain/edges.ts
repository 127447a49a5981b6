import { isChained, isTombstone, type LogRecord } from '../record/record.ts';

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
