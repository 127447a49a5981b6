// Making chained records.
import { derivedId, hashRecord } from '../record/hash.ts';
import { type ChainedRecord, FORMAT_VERSION, type Graft } from '../record/record.ts';

export interface Head {
  hash: string;
  seq: number;
}

/** Chains a record below the heads. Its fields keep their order, and the chain fields come last. */
export function link<T extends { id: string }>(fields: T, heads: readonly Head[]): T & ChainedRecord {
  const seq = 1 + heads.reduce((highest, head) => Math.max(highest, head.seq), 0);
  // Spreading objects of many shapes is several times slower.
  const record = Object.assign({}, fields, {
    v: FORMAT_VERSION,
    seq,
    prev: heads.map((head) => head.hash).sort(),
    hash: '',
  });
  record.hash = hashRecord(record);
  return record;
}

/** The graft for one edge. Every clone makes the same line. */
export function graftFor(child: string, parent: string): Graft & ChainedRecord {
  return link({ kind: 'graft' as const, child, parent, id: derivedId('graft', child, parent) }, []);
}
