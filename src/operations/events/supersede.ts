// Lifting a verdict.
import { take } from '../../common/collections.ts';
import type { EventRow } from '../../recall/rows.ts';
import { type EntityStatus, standingVerdicts, statusOf } from '../../recall/verdicts/standing.ts';
import { SelvedgeError } from '../../record/error.ts';
import { shortId } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { type Answer, read } from '../reading.ts';
import { type LogChangeInput, logChange } from './log-change.ts';

export type SupersedeInput = Omit<LogChangeInput, 'change_type' | 'entity_type' | 'rename_from' | 'cwd'> & {
  reasoning: string;
};

export interface Superseded extends EventRow {
  /** Of the entity, now. */
  status: EntityStatus;
  status_line: string;
  /** The file to commit. */
  file: string;
}

const MAX_NAMED = 5;

/** Re-opens the verdict that `supersedes` names, or the path's newest. Throws when there is none, or no reason. */
export async function supersede(store: Store, input: SupersedeInput): Promise<Answer<Superseded>> {
  if (!input.reasoning?.trim()) {
    throw new SelvedgeError('bad_input', 'A supersede needs reasoning (-r). Say what has changed since the verdict.');
  }
  const { result: logged, warnings } = await logChange(store, { ...input, change_type: 'supersede' });
  const { event, count, file } = logged;
  const { result } = await read(store, 'known', ({ records }) => {
    const others = take(standingVerdicts(records, event.entity_path, 'scope'), MAX_NAMED + 1);
    const ids = others.map(({ record }, at) => (at < MAX_NAMED ? shortId(record.id) : 'and more'));
    const rest = ids.length > 0 ? `Still standing: ${ids.join(', ')}.` : 'No verdict stands on it now.';
    const status_line = count > 1 ? `${count} verdicts were lifted in all. ${rest}` : rest;
    return { ...event, status: statusOf(records, event.entity_path), status_line, file };
  });
  return { result, warnings };
}
