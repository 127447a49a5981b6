// Gives imported verdicts and supersedes the links that they would have got, had they been written when they happened.
import { linksForVerdict, supersedeTargets } from '../recall/verdicts/new-links.ts';
import { SelvedgeError } from '../record/error.ts';
import type { Event, EventFields, LogRecord } from '../record/record.ts';
import type { Records } from '../record/records.ts';
import { breathe } from '../store/lock.ts';
import { type Arrival, withFields } from './admit.ts';
import { LogSoFar } from './past.ts';
import type { Tally } from './tally.ts';

const LINKS_PER_BREATH = 500;

/** `arrivals` are in time order. They are not changed. */
export async function linkArrivals(log: Records, arrivals: readonly Arrival[], tally: Tally): Promise<LogRecord[]> {
  const linked: LogRecord[] = [];
  const past = new LogSoFar(log, linked, arrivals.length);
  let count = 0;
  for (const arrival of arrivals) {
    if (arrival.missing.length === 0) linked.push(arrival.record);
    else {
      linked.push(withFields(arrival.record, linksFor(past.at(arrival.time), arrival, tally)));
      if (++count % LINKS_PER_BREATH === 0) await breathe();
    }
  }
  return linked;
}

function linksFor(records: Records, { record, missing, place }: Arrival, tally: Tally): Partial<EventFields> {
  const event = record as Event;
  if (event.change_type === 'reject' || event.change_type === 'revert') {
    // Told what a revert closes, the rule for a reject gives the rest: it closes nothing and sees all that is live.
    const links = linksForVerdict(
      records,
      missing.includes('closes') ? event.change_type : 'reject',
      event.entity_path,
    );
    const closes = event.closes ?? links.closes ?? [];
    return { closes, ...(missing.includes('saw') && { saw: links.saw?.filter((id) => !closes.includes(id)) }) };
  }
  try {
    const { id } = supersedeTargets(records, event.entity_path, event.supersedes)[0].record;
    const isRedirected = event.supersedes && !id.startsWith(event.supersedes);
    return {
      supersedes: id,
      ...(isRedirected && { metadata: { ...event.metadata, original_supersedes: event.supersedes } }),
    };
  } catch (error) {
    if (!(error instanceof SelvedgeError)) throw error;
    // A link that was given is kept, even to a record that is on another path or has yet to arrive.
    if (!event.supersedes)
      tally.warn('This supersede names no verdict and follows none, so it re-opens nothing.', place);
    return {};
  }
}
