// The gate's decision: whether a change that is about to be made is denied, passes with a note, or just passes.
import type { Change } from '../../recall/edits/edit.ts';
import { type Hit, matchEdits } from '../../recall/edits/match.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { type Answer, read } from '../reading.ts';
import { Session, type SessionInput } from './session.ts';
import { notesOnWork } from './work-notes.ts';

/** Two hooks that one tool call sets off run within this time of each other. */
const SAME_CALL_MS = 5000;

export interface GateChangeInput extends SessionInput {
  change: Change;
  /** Names the tool call, and the hook entry that it came through. One call can arrive through two entries. */
  call?: { id: string; via: string };
  /** `deny` where the client drops context, `inform` when the change cannot be stopped. Default: both. */
  only?: 'deny' | 'inform';
}

export interface GateDecision {
  action: 'deny' | 'inform' | 'pass';
  /** For the agent. Empty on a pass. */
  text: string;
  /** Every verdict that the change runs into, also those that the session has already been given. */
  matches: { id: string; entity_path: string; why: string; denies: boolean }[];
}

/** Decides on a change, and notes in the session what was denied, told and edited. */
export async function gateChange(store: Store, input: GateChangeInput): Promise<Answer<GateDecision>> {
  const { change, call = { id: '', via: '' }, only } = input;
  const settings = await readSettings(store);
  const session = new Session(store, input);
  const isStrict = settings.gate === 'strict';
  const { result, warnings } = await read(store, 'cached', async (reading) => {
    const hits =
      settings.gate === 'off'
        ? []
        : await matchEdits(reading.records, change, { watchGlobs: settings.hook.watch_globs });
    const matches = hits.map(({ verdict: { record }, why, denies }) => ({
      id: record.id,
      entity_path: record.entity_path,
      why,
      denies,
    }));
    const idOf = ({ verdict }: Hit): string => verdict.record.id;
    const spent = hits.length > 0 && !isStrict ? spentDenials(session, call, store.now()) : undefined;
    const denying = only === 'inform' ? [] : hits.filter((hit) => hit.denies && !spent?.has(idOf(hit)));
    const known = hits.length > 0 && only !== 'deny' ? session.known() : undefined;
    const given = denying.length > 0 ? denying : hits.filter((hit) => known?.has(idOf(hit)) === false);
    if (given.length === 0) return { action: 'pass' as const, text: '', matches, ids: [] };
    const action = denying.length > 0 ? ('deny' as const) : ('inform' as const);
    const { explainHits } = await import('./explain-hits.ts');
    return { action, text: await explainHits(store, reading, given, action, settings), matches, ids: given.map(idOf) };
  });
  const { ids, ...decision } = result;
  if (decision.action === 'deny') {
    const isNoted = session.note({ kind: 'denied', ids, via: call.via, call: call.id });
    return isNoted || isStrict ? { result: decision, warnings } : gateChange(store, { ...input, only: 'inform' });
  }
  const work = only === 'inform' || settings.capture === 'off' ? [] : await notesOnWork(store, change);
  session.note(...(ids.length > 0 ? [{ kind: 'told' as const, ids }] : []), ...work);
  return { result: decision, warnings };
}

/** The verdicts that have had their denial. A call that one entry has just denied is denied by its other entry too. */
function spentDenials(session: Session, call: { id: string; via: string }, now: number): Set<string> {
  const isThisCall = (note: { call: string; via: string; time: number }): boolean =>
    note.call === call.id && note.via !== call.via && now - note.time < SAME_CALL_MS;
  return new Set(session.notesOf('denied').flatMap((note) => (isThisCall(note) ? [] : note.ids)));
}
