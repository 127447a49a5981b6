// The gate's question: which standing verdicts does this change run into?
import type { EventEntry } from '../../record/lookup.ts';
import type { Records } from '../../record/records.ts';
import { standingVerdicts } from '../standing.ts';
import type { Change } from './edit.ts';

export interface Hit {
  verdict: EventEntry;
  /** False when the verdict is only worth knowing: the edit is in its file, but does not do what it ruled out. */
  denies: boolean;
  /** What the change does, as in "adds the column users.sso_token". It may quote the edit and the log. */
  why: string;
  /** The edited file. Empty for an install or a statement sent to a database. */
  path: string;
}

export interface MatchOptions {
  /** Files in which any edit runs into a verdict on the whole file. */
  watchGlobs?: readonly string[];
}

/** One hit for each standing verdict that the change runs into, those that deny first. */
export async function matchEdits(records: Records, change: Change, options: MatchOptions = {}): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const { path } of change.edits) {
    for (const verdict of standingVerdicts(records, path, 'exact')) {
      const { default: picomatch } = await import('picomatch');
      const denies = picomatch([...(options.watchGlobs ?? [])], { dot: true })(path);
      hits.push({ verdict, denies, why: `edits ${path}`, path });
    }
  }
  return hits;
}
