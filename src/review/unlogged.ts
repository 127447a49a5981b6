// Changes to code for which the branch records no reason.
import { isDocument, isGenerated } from '../recall/edits/code.ts';
import { entitiesOf } from '../recall/edits/entities.ts';
import { foldedName } from '../recall/edits/keys.ts';
import { isWatched } from '../recall/edits/watched.ts';
import { parentsOf } from '../recall/verdicts/lineage.ts';
import { fileOf } from '../record/entity.ts';
import type { Branch } from './branch.ts';

/** An event covers its file, the files under its folder, and those that change its table, column, package or variable. */
export async function findUnlogged({ change, own, settings, rollbacks }: Branch): Promise<string[]> {
  const logged = new Set([...own.values()].map(({ record }) => fileOf(record.entity_path)));
  const names = new Set([...logged].flatMap((path) => foldedName(path) ?? []));
  const covered = new Set<string | undefined>();
  for (const { entity, edit } of await entitiesOf(change)) {
    const name = foldedName(entity) ?? '';
    if (names.has(name) || names.has(name.split('.', 1)[0] as string)) covered.add(edit?.path);
  }
  const isLogged = (path: string): boolean =>
    [path, ...parentsOf({ entity_path: path, entity_type: 'file' })].some((name) => logged.has(name));
  const unlogged: string[] = [];
  for (const { path, movedFrom = path, added, removed } of change.edits) {
    if (added.length + removed.length === 0 || isDocument(path) || isGenerated(path)) continue;
    if (covered.has(path) || isLogged(path) || isLogged(movedFrom)) continue;
    if (!(await isWatched(path, settings.audit.ignore)) && !rollbacks.excuse(path)) unlogged.push(path);
  }
  return unlogged;
}
