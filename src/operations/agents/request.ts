// What an agent is told when the user asks for something that was ruled out.
import { brief, describe, framed } from '../../recall/agents/briefing.ts';
import { decisionWithId } from '../../recall/expiry/watches.ts';
import type { Store } from '../../store/locate.ts';
import { verdictsForRequest } from '../attempts/prior-attempts.ts';
import { type Answer, read } from '../reading.ts';
import { Session, type SessionInput } from './session.ts';

const REASON_LENGTH = 600;

/** The standing verdicts that a request clearly matches, each once a session. Otherwise empty. */
export async function requestReminder(
  store: Store,
  input: SessionInput & { request: string },
): Promise<Answer<string>> {
  const session = new Session(store, input);
  const { result: fresh, warnings } = await read(store, 'cached', async (reading) => {
    const known = session.known();
    return (await verdictsForRequest(store, reading, input.request)).flatMap(({ outcome_id: id, ...label }) => {
      const entry = known.has(id) ? undefined : decisionWithId(reading.records, id);
      return entry ? { id, line: describe([brief(entry, label)], REASON_LENGTH) } : [];
    });
  });
  if (fresh.length === 0) return { result: '', warnings };
  session.note({ kind: 'told', ids: fresh.map(({ id }) => id) });
  const text = [
    'Selvedge: this request resembles something that was rejected or reverted here.',
    ...framed(fresh.map(({ line }) => line)),
    'If it is the same thing, tell the user before you go on. To go ahead, supersede the verdict with log_change and say why.',
  ];
  return { result: text.join('\n'), warnings };
}
