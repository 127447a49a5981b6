// The gate's matcher, for library users. See docs/gate.md.
import type { Change } from '../recall/edits/edit.ts';
import { type Hit, matchEdits } from '../recall/edits/match.ts';
import { alteredWarnings, type EventRow, toRow } from '../recall/rows.ts';
import type { Store } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { type Answer, read } from './reading.ts';

export { type FilePatch, parsePatch } from '../git/patch.ts';
export { editsFromApplyPatch } from '../recall/edits/apply-patch.ts';
export {
  type Change,
  type Edit,
  editFromPatch,
  editFromReplacements,
  editFromTexts,
  type ReadFile,
  type Replacement,
  type Workspace,
} from '../recall/edits/edit.ts';
export { type Hit, type MatchOptions, matchEdits } from '../recall/edits/match.ts';
export { changeFromShell } from '../recall/edits/shell.ts';
export { workspaceOf } from './workspace.ts';

export type HitRow = Omit<Hit, 'verdict'> & { verdict: EventRow };

/** The standing verdicts that a change runs into, under the project's settings. It keeps no state and runs no git. */
export async function checkChange(store: Store, change: Change): Promise<Answer<HitRow[]>> {
  const { hook, problems } = await readSettings(store);
  return read(store, 'cached', async ({ records, warnings }) => {
    const hits = await matchEdits(records, change, { watchGlobs: hook.watch_globs });
    const rows = hits.map((hit) => ({ ...hit, verdict: toRow(hit.verdict) }));
    warnings.push(...problems, ...alteredWarnings(rows.map(({ verdict }) => verdict)));
    return rows;
  });
}
