// Records that git took away, or that another branch holds: listing them, restoring them, and forgetting them.
import { storeLinesAt } from '../../git/store-at.ts';
import { type EventRow, toRow } from '../../recall/rows.ts';
import { SelvedgeError } from '../../record/error.ts';
import { isIntact } from '../../record/hash.ts';
import { parseLine } from '../../record/line.ts';
import { resolveId } from '../../record/lookup.ts';
import { compareRecords, isChained, isEvent, isGraft, type LogRecord } from '../../record/record.ts';
import { recordsInMemory } from '../../record/served.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import type { JournalEntry } from '../../store/journal.ts';
import { forgetInJournal } from '../../store/journal-write.ts';
import type { Store } from '../../store/locate.ts';
import { type Answer, read } from '../reading.ts';
import { write } from '../writing.ts';
import { withReferents } from './restoring.ts';
import { allMissing, missingFrom, servedAs, toEntry, verdictStories } from './strays.ts';
import { unheldVerdicts } from './unheld.ts';

export interface RecoverInput {
  /** A revision to take records from, such as a pull request that was closed. Default: the clone's journal. */
  from?: string;
  /** Only these records (any unique prefix), and those that they refer to. */
  ids?: string[];
  /** Every record that the log lacks. By default: verdicts, the attempts that they closed, and their supersedes. */
  all?: boolean;
}

export interface Recoverable {
  id: string;
  /** `event`, or the record's own kind. */
  kind: string;
  timestamp: string;
  origin: string;
  event?: EventRow;
  /** A standing verdict that only the journal holds. */
  unheld?: true;
}

/** What `recover` would restore, oldest first. */
export function listRecoverable(store: Store, input: RecoverInput = {}): Promise<Answer<Recoverable[]>> {
  return read(store, 'cached', async (reading) => {
    const unheld = new Set(input.from ? [] : (await unheldVerdicts(store, reading)).map(({ record }) => record.id));
    const rows = (await select(store, reading.snapshot, input)).map((entry) => describe(entry, input.from));
    return rows.map((row) => (unheld.has(row.id) ? { ...row, unheld: true } : row));
  });
}

/** Appends the records to the log unchanged, with the grafts that they need. */
export async function recover(
  store: Store,
  input: RecoverInput = {},
): Promise<Answer<{ restored: Recoverable[]; file: string }>> {
  let selected: JournalEntry[] = [];
  const { result, warnings } = await write(store, async ({ snapshot, restore }) => {
    selected = await select(store, snapshot, input);
    for (const { record } of selected) restore.push(record);
    return [];
  });
  return { result: { restored: selected.map((entry) => describe(entry, input.from)), file: result.file }, warnings };
}

/** Drops records that the log lacks from the journal, so that recall stops bringing them up. */
export async function forget(store: Store, ids: readonly string[]): Promise<Answer<Recoverable[]>> {
  const { result: entries, warnings } = await read(store, 'branch', ({ snapshot }) =>
    named(allMissing(store, snapshot), ids),
  );
  const doomed = new Set(entries.map(({ record }) => record.id));
  if (!(await forgetInJournal(store, ({ id }) => doomed.has(id)))) {
    throw new SelvedgeError('io', "Cannot change the journal. Check that the clone's git folder is writable.");
  }
  return { result: entries.map((entry) => describe(entry, undefined)), warnings };
}

async function select(
  store: Store,
  snapshot: Snapshot,
  { from, ids = [], all }: RecoverInput,
): Promise<JournalEntry[]> {
  const lacking = from ? missingFrom(snapshot, await entriesAt(store, from)) : allMissing(store, snapshot);
  const missing = lacking.filter(({ record }) => isIntact(record) && !isGraft(record));
  const wanted = ids.length > 0 ? named(missing, ids) : all ? missing : verdictStories(missing);
  const records = new Set(
    withReferents(
      wanted.map(({ record }) => record.id),
      missing.map(({ record }) => record),
    ),
  );
  return missing.filter(({ record }) => records.has(record)).sort((a, b) => compareRecords(a.record, b.record));
}

function named(entries: JournalEntry[], typedIds: readonly string[]): JournalEntry[] {
  const records = recordsInMemory(entries.map(({ record }) => record));
  const resolve = (typed: string): string => {
    try {
      return resolveId(records, typed)[0].record.id;
    } catch (cause) {
      if (!(cause instanceof SelvedgeError) || cause.code !== 'not_found') throw cause;
      throw new SelvedgeError(
        'not_found',
        `${typed} is not among the records that the log lacks. List them with: selvedge recover --all`,
        { cause },
      );
    }
  };
  const ids = new Set(typedIds.map(resolve));
  return entries.filter(({ record }) => ids.has(record.id) || ids.has(servedAs(record).id));
}

async function entriesAt(store: Store, revision: string): Promise<JournalEntry[]> {
  const records = (await storeLinesAt(store, revision)).map(({ text }) => parseLine(text));
  return records
    .filter((record): record is LogRecord => typeof record !== 'string')
    .filter(isChained)
    .map((record) => ({ record, branch: revision }));
}

function describe(entry: JournalEntry, from: string | undefined): Recoverable {
  const served = toEntry(entry);
  const { record } = served;
  const origin = from ?? served.origin ?? '';
  const event = isEvent(record) ? toRow({ ...served, record, origin }) : undefined;
  return {
    id: record.id,
    kind: record.kind ?? 'event',
    timestamp: record.timestamp ?? '',
    origin,
    ...(event && { event }),
  };
}
