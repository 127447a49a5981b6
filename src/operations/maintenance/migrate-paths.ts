// Respelling the entity paths of events that were typed by hand or written by another tool.
import { remember } from '../../common/collections.ts';
import { canonicalPath } from '../../record/entity.ts';
import { SelvedgeError } from '../../record/error.ts';
import { EVENTS } from '../../record/keys.ts';
import { findEvents } from '../../record/lookup.ts';
import { compareText } from '../../record/record.ts';
import { IndexedRecords } from '../../store/index/indexed-records.ts';
import { hasLog, type Store } from '../../store/locate.ts';
import { type Answer, type Reading, read } from '../reading.ts';
import { write } from '../writing.ts';
import { inChunks } from './chunks.ts';

export interface MigratePathsInput {
  /** Without it, nothing is written. */
  apply?: boolean;
  agent?: string;
}

export interface PathMigration {
  applied: boolean;
  rows_scanned: number;
  rows_to_rewrite: number;
  rows_rewritten: number;
  rewrites: { id: string; from: string; to: string }[];
  /** Spellings that become one, so that their histories join. */
  collisions: { canonical: string; paths: string[] }[];
  /** The file to commit, when an amend was written. */
  file?: string;
}

/** Appends amends that give each event's path its one spelling. No line changes, and a second run writes nothing. */
export async function migratePaths(store: Store, input: MigratePathsInput = {}): Promise<Answer<PathMigration>> {
  if (!input.apply || !hasLog(store.dir)) return read(store, 'branch', planMigration);
  let plan!: PathMigration;
  const { result, warnings } = await write(store, (planning) => {
    plan = planMigration(planning);
    const paths = plan.rewrites.map(({ id, to }) => ({ id, entity_path: to }));
    return inChunks(paths).map((chunk) => ({
      kind: 'amend',
      paths: chunk,
      ...(input.agent && { agent: input.agent }),
    }));
  });
  const count = plan.rewrites.length;
  return {
    result: { ...plan, applied: true, rows_rewritten: count, ...(count > 0 && { file: result.file }) },
    warnings,
  };
}

function planMigration({ snapshot, warnings }: Reading): PathMigration {
  const rewrites: PathMigration['rewrites'] = [];
  const spellings = new Map<string, Set<string>>();
  let scanned = 0;
  for (const { record, twin } of findEvents(new IndexedRecords(snapshot), [EVENTS])) {
    scanned++;
    const { id, entity_path: from } = record;
    const to = spellingOf(from);
    // An amend goes by id, so it would move a twin on another path along with this one.
    if (to === undefined || (twin && to !== from)) {
      warnings.push(`Left ${id} as it is: ${twin ? 'it has a twin' : 'its path is blank or too long'}.`);
      continue;
    }
    remember(spellings, to, () => new Set()).add(from);
    if (to !== from) rewrites.push({ id, from, to });
  }
  const collisions = [...spellings]
    .filter(([, paths]) => paths.size > 1)
    .map(([canonical, paths]) => ({ canonical, paths: [...paths].sort() }))
    .sort((a, b) => compareText(a.canonical, b.canonical));
  const counts = { rows_scanned: scanned, rows_to_rewrite: rewrites.length, rows_rewritten: 0 };
  return { applied: false, ...counts, rewrites: rewrites.reverse(), collisions };
}

function spellingOf(path: string): string | undefined {
  try {
    return canonicalPath(path);
  } catch (error) {
    if (error instanceof SelvedgeError) return undefined;
    throw error;
  }
}
