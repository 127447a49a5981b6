// The gate's matcher on a project's log, without the gate's sessions. See docs/gate.md.
import type { Change } from '../../recall/edits/edit.ts';
import { type Hit, matchEdits } from '../../recall/edits/match.ts';
import { alteredWarnings, type EventRow, toRow } from '../../recall/rows.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { type Answer, read } from '../reading.ts';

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
