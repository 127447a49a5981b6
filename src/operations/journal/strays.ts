// Strays: verdicts that the clone's journal holds and this branch's log lacks, with the attempts that they closed and
// the supersedes that lifted them. They were made on another branch, or git took them away.
import { filter, first } from '../../common/collections.ts';
import { idKey, idsOf } from '../../record/keys.ts';
import type { Lines } from '../../record/lines.ts';
import { isEvent, isTombstone, isVerdict, type LogRecord, linkedIds, type Tombstone } from '../../record/record.ts';
import type { Entry } from '../../record/records.ts';
import { recordsInMemory } from '../../record/served.ts';
import type { Mark } from '../../store/index/manifest.ts';
import { patternFor } from '../../store/index/scan.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { type JournalEntry, openJournal, readJournal } from '../../store/journal.ts';
import type { Store } from '../../store/locate.ts';
import type { LogFiles } from '../../store/log-files.ts';

const CACHE_NAME = 'strays';
const VERDICT_OR_ITS_END = '"change_type":"(?:reject|revert|supersede)"|"kind":"tombstone"';
const MAX_SOUGHT_IDS = 200;

interface Known {
  mark: Mark;
  /** `ending` is the journal's last bytes, which hold a hash. */
  journal: { signature: string; size: number; ending: string };
  strays: JournalEntry[];
}

export function findStrays(store: Store, snapshot: Snapshot): JournalEntry[] {
  return usingJournal(store, (journal) => {
    const known = snapshot.cache.readJson<Known>(CACHE_NAME);
    if (known?.journal.signature === journal.signature && snapshot.isAt(known.mark)) return known.strays;
    const strays =
      known && onlyOwnWritesSince(known, snapshot, journal)
        ? known.strays.filter(isUnserved(snapshot))
        : searchJournal(snapshot, journal);
    const { signature, size } = journal;
    if (snapshot.log.files.length > 0)
      snapshot.cache.writeJson(CACHE_NAME, {
        mark: snapshot.mark(),
        journal: { signature, size, ending: endingAt(journal, size) },
        strays,
      } satisfies Known);
    return strays;
  });
}

/** Events on a path that were written on a branch and that its log has lost, as to `git reset --hard`. */
export function discardedOn(store: Store, snapshot: Snapshot, branch: string, path: string): JournalEntry[] {
  const pattern = `${patternFor(path)}|"kind":"tombstone"`;
  return usingJournal(store, (journal) => missingFrom(snapshot, readJournal(journal, { pattern }))).filter(
    (entry) => entry.branch === branch && isEvent(entry.record) && entry.record.entity_path === path,
  );
}

/** Every record of the journal that the log lacks. */
export const allMissing = (store: Store, snapshot: Snapshot): JournalEntry[] =>
  usingJournal(store, (journal) => missingFrom(snapshot, readJournal(journal)));

export function toEntry({ record: stored, branch }: JournalEntry): Entry {
  const record = servedAs(stored);
  const origin = branch === '' ? 'a detached HEAD' : `branch ${branch}`;
  return { record, stored, origin, ...(record !== stored && { redacted: true }) };
}

/** What a redaction kept. Any other record stands for itself. */
export function servedAs(record: LogRecord): LogRecord {
  const id = isTombstone(record) ? record.kept?.id : undefined;
  if (typeof id !== 'string') return record;
  return [...recordsInMemory([record]).find([idKey(id)])].find(({ redacted }) => redacted)?.record ?? record;
}

/** Whether a line or a tombstone speaks for an id. */
export const holdsId = (lines: Lines, id: string): boolean =>
  first(filter(lines.find([idKey(id)]), ({ record }) => idsOf(record).includes(id))) !== undefined;

const lackedBy =
  (snapshot: Snapshot) =>
  ({ record }: JournalEntry): boolean =>
    !holdsId(snapshot, record.id);

/** The log may lack a redaction and still hold the record that it was made of. */
const isUnserved =
  (snapshot: Snapshot) =>
  ({ record }: JournalEntry): boolean =>
    !holdsId(snapshot, servedAs(record).id);

function usingJournal(store: Store, use: (journal: LogFiles) => JournalEntry[]): JournalEntry[] {
  const journal = openJournal(store);
  try {
    return journal && journal.files.length > 0 ? use(journal) : [];
  } finally {
    journal?.close();
  }
}

/** Whether the log and the journal have only grown, and by the same records. */
function onlyOwnWritesSince(known: Known, snapshot: Snapshot, journal: LogFiles): boolean {
  const { size, ending } = known.journal;
  if (known.mark.epoch !== snapshot.mark().epoch || size > journal.size || endingAt(journal, size) !== ending)
    return false;
  return !readJournal(journal, { from: size - 1 }).some(lackedBy(snapshot));
}

function endingAt(journal: LogFiles, size: number): string {
  const length = Math.min(size - 1, 80);
  return journal.read(size - 1 - length, Buffer.alloc(length)).toString('latin1');
}

function searchJournal(snapshot: Snapshot, journal: LogFiles): JournalEntry[] {
  const decisive = readJournal(journal, { pattern: VERDICT_OR_ITS_END });
  const closedIds = new Set(missingFrom(snapshot, decisive).flatMap(({ record }) => linkedIds(servedAs(record))));
  const pattern =
    closedIds.size > MAX_SOUGHT_IDS ? undefined : [...closedIds].map((id) => `"id":"${patternFor(id)}`).join('|');
  const attempts =
    closedIds.size === 0 ? [] : readJournal(journal, { pattern }).filter(({ record }) => closedIds.has(record.id));
  return verdictStories(missingFrom(snapshot, [...attempts, ...decisive]).filter(isUnserved(snapshot)));
}

/**
 * Of records that the log lacks: the verdicts, what they closed, and what lifted them.
 * A supersede that is not on this branch lifts only what is not on this branch either.
 */
export function verdictStories(missing: JournalEntry[]): JournalEntry[] {
  const served = missing.map((entry) => ({ entry, record: servedAs(entry.record) }));
  const verdicts = served.flatMap(({ record }) => (isEvent(record) && isVerdict(record) ? [record] : []));
  const verdictIds = new Set(verdicts.map(({ id }) => id));
  const closedIds = new Set(verdicts.flatMap(linkedIds));
  const stories = served.filter(
    ({ record }) =>
      isEvent(record) &&
      (record.supersedes ? verdictIds.has(record.supersedes) : verdictIds.has(record.id) || closedIds.has(record.id)),
  );
  // Two branches may have redacted one record.
  return [...new Map(stories.map(({ entry, record }) => [record.id, entry])).values()];
}

/** The entries that the log lacks, each once, less those that any known tombstone names. */
export function missingFrom(snapshot: Snapshot, entries: JournalEntry[]): JournalEntry[] {
  const tombstones = entries.map(({ record }): LogRecord => record).filter(isTombstone);
  const idsIn = (records: Tombstone[]): Set<string> =>
    new Set(records.flatMap(({ removed }) => removed.map(({ id }) => id)));
  const [removed, pruned] = [idsIn(tombstones), idsIn(tombstones.filter(({ kept }) => !kept))];
  const byId = new Map(entries.map((entry) => [entry.record.id, entry]));
  return [...byId.values()]
    .filter(lackedBy(snapshot))
    .filter(({ record }) => !removed.has(record.id) && !pruned.has(servedAs(record).id));
}
