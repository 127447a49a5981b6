// One record, whole, with the events that it is linked to.
import { filter, first } from '../../common/collections.ts';
import type { ClaimRow } from '../../recall/claims/claim-rows.ts';
import { alteredWarnings, type EventRow, type Label, labelsOf, toRow } from '../../recall/rows.ts';
import { supersederOf } from '../../recall/verdicts/links.ts';
import { SelvedgeError } from '../../record/error.ts';
import { kindKey, linkKey } from '../../record/keys.ts';
import { type EventEntry, eventWithId, findEvents, isEventEntry, resolveId, withId } from '../../record/lookup.ts';
import { compareRecords, type LogRecord, linkedIds } from '../../record/record.ts';
import type { Entry, Records } from '../../record/records.ts';
import type { Store } from '../../store/locate.ts';
import { commitsOf } from '../history/commits.ts';
import { type Answer, read } from '../reading.ts';

/** Every field of the record. An event has no `kind`, and has all the fields of a row, with `superseded_by`. */
export interface ShownRecord extends LogRecord {
  labels?: Label[];
  origin?: string;
  [field: string]: unknown;
}

export interface Shown extends ShownRecord {
  /** The other events of its story, oldest first: the attempt, its reverts and their supersedes. */
  related: EventRow[];
  /** Other records that have this id. */
  twins: ShownRecord[];
}

const MAX_RELATED = 100;

/** The record or the claim with this id, or with the only id that starts so. Commits are found in git. Throws `not_found`. */
export async function show(store: Store, { id }: { id: string }): Promise<Answer<Shown>> {
  const { result, warnings } = await read(store, 'known', ({ records }) => lookUp(records, id));
  const { shown, entries } = result;
  const commits = await commitsOf(store, entries);
  const git_commit = commits.get(entries[0]?.record.id ?? '') ?? '';
  const related = shown.related.map((row) => ({ ...row, git_commit: commits.get(row.id) ?? '' }));
  return {
    result: { ...shown, git_commit, related },
    warnings: [...warnings, ...alteredWarnings([shown, ...shown.twins, ...related])],
  };
}

/** `entries` starts with the one that holds what is shown. */
async function lookUp(records: Records, id: string): Promise<{ shown: Shown; entries: Entry[] }> {
  const claim = await claimNamed(records, id);
  if (claim) return { shown: { ...claim, related: [], twins: [] }, entries: withId(records, claim.checkpoint) };
  const [entry, ...others] = resolveId(records, id);
  const linked = isEventEntry(entry) ? linkedTo(records, entry) : [];
  const twins = others.map((twin) => toShown(records, twin));
  return { shown: { ...toShown(records, entry), related: linked.map(toRow), twins }, entries: [entry, ...linked] };
}

async function claimNamed(records: Records, id: string): Promise<ClaimRow | undefined> {
  if (records.estimate(kindKey('checkpoint')) === 0 || withId(records, id.trim()).length > 0) return undefined;
  const claim = (await import('../../recall/claims/claim-rows.ts')).findClaim(records, id);
  if (!claim || claim.id === id.trim()) return claim;
  const rival = first(
    filter(records.containing(id.trim()), ({ record }) => record.id.startsWith(id.trim().toLowerCase())),
  );
  if (!rival) return claim;
  throw new SelvedgeError('bad_input', `${id} starts both ${claim.id} and ${rival.record.id}. Give more of the id.`);
}

function toShown(records: Records, entry: Entry): ShownRecord {
  const record = structuredClone(entry.record);
  // Set even when empty, so that no field of a stranger's line can pass for them.
  const marks = { labels: labelsOf(entry), origin: entry.origin ?? '' };
  if (!isEventEntry(entry)) return { ...record, ...marks };
  return { ...record, ...toRow(entry), ...marks, superseded_by: supersederOf(records, entry.record)?.record.id ?? '' };
}

function linkedTo(records: Records, start: EventEntry): EventEntry[] {
  const found = new Map([[start.record.id, start]]);
  for (const { record } of found.values()) {
    if (found.size > MAX_RELATED) break;
    const named = linkedIds(record).flatMap((id) => eventWithId(records, id) ?? []);
    const naming = findEvents(records, [linkKey(record.id)], (event) => linkedIds(event).includes(record.id));
    for (const entry of [...named, ...naming]) found.set(entry.record.id, entry);
  }
  found.delete(start.record.id);
  return [...found.values()].sort((a, b) => compareRecords(a.record, b.record));
}
