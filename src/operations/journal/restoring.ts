// Bringing records back into the log unchanged, with the grafts that keep the chain whole around them.
import { dangling, edgesOf, ungrafted } from '../../chain/edges.ts';
import { graftFor } from '../../chain/link.ts';
import { type ChainedRecord, type LogRecord, linkedIds } from '../../record/record.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { holdsId, servedAs } from './strays.ts';

/** The records that `wanted` names, and those that they refer to in turn, as far as `available` has them. */
export function withReferents<R extends LogRecord>(wanted: readonly string[], available: readonly R[]): R[] {
  // A redaction answers to the id of what it kept as well as to its own.
  const byId = new Map(available.flatMap((record) => [record.id, servedAs(record).id].map((id) => [id, record])));
  const ids = new Set(wanted);
  for (const id of ids) for (const linked of linkedIds(servedAs(byId.get(id) ?? { id }))) ids.add(linked);
  return [...new Set([...ids].flatMap((id) => byId.get(id) ?? []))];
}

/** What to append so that the log holds these records: the records, parents first, and then their grafts. */
export function linesToRestore(snapshot: Snapshot, records: readonly ChainedRecord[]): ChainedRecord[] {
  const restored = [...new Map(records.map((record) => [record.hash, record])).values()].sort((a, b) => a.seq - b.seq);
  if (restored.length === 0) return [];
  const hashes = new Set(restored.map(({ hash }) => hash));
  const related = snapshot.mentioning([...hashes, ...restored.flatMap(parentsNamedBy)]);
  const present = new Set(related.map(({ hash }) => hash));
  const added = restored.filter(({ hash }) => !present.has(hash));
  const isAdded = new Set(added.map(({ hash }) => hash));
  // A child that stayed in the log will stand above its parent.
  const fromAbove = related.flatMap(edgesOf).filter(({ parent }) => isAdded.has(parent));
  const edges = [...fromAbove, ...dangling(added.flatMap(edgesOf), [...related, ...added])];
  const grafts = ungrafted(edges, [...related, ...added]).map(({ child, parent }) => graftFor(child, parent));
  return [...added, ...grafts.filter(({ id }) => !holdsId(snapshot, id))];
}

const parentsNamedBy = (record: LogRecord): string[] => edgesOf(record).map(({ parent }) => parent);
