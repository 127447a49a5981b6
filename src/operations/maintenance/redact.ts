// Taking the text out of a record, and keeping the decision.
import { withoutEmpty } from '../../common/json.ts';
import { claimWithId, readClaims } from '../../recall/claims/claims.ts';
import { labelsOf } from '../../recall/rows.ts';
import { isCheckpoint, keptOfCheckpoint } from '../../record/checkpoint.ts';
import { SelvedgeError } from '../../record/error.ts';
import { readExpiry } from '../../record/expiry.ts';
import { resolveId } from '../../record/lookup.ts';
import { type Event, isChained, isEvent, isVerdict, type LogRecord, renamedFrom } from '../../record/record.ts';
import type { Entry, Records } from '../../record/records.ts';
import { forgetInJournal } from '../../store/journal-write.ts';
import type { Store } from '../../store/locate.ts';
import { discardIndex } from '../../store/read.ts';
import type { Answer } from '../reading.ts';
import { write } from '../writing.ts';
import { copiesOf, deleteTombstoned, LEFT_FOR_FOLD, toRemoved } from './removal.ts';
import { forgetTakenOut } from './taken-out.ts';

export interface RedactInput {
  /** An event, a checkpoint or a claim, by any unique prefix. A claim stands for the whole checkpoint that made it. */
  id: string;
}

export interface Redacted {
  id: string;
  /** What is served in the record's place. */
  kept: Record<string, unknown>;
  /** The file to commit, as an absolute path. */
  file: string;
}

const HISTORY_HOLDS_IT =
  'If the record was ever committed, git history still holds its text, as do other branches, worktrees and clones. Rotate any secret that was in it.';

const JOURNAL_HOLDS_IT =
  "The clone's journal still holds the text, because the git folder cannot be written. When it can, run this again.";

/** Replaces a record by a tombstone that keeps its type, path, links and time. Doing it twice writes one tombstone. */
export async function redact(store: Store, input: RedactInput): Promise<Answer<Redacted>> {
  let kept: LogRecord = { id: '' };
  const { result, warnings } = await write(store, ({ records, snapshot, restore }) => {
    const entries = entriesNamed(records, input.id);
    const entry = entries.find(({ record }) => isEvent(record) && isVerdict(record)) ?? entries[0];
    kept = keptOf(entry.record);
    if (entries.some((twin) => labelsOf(twin).includes('altered'))) {
      throw new SelvedgeError('bad_input', `${kept.id} was edited. First restore it with: selvedge repair --apply`);
    }
    // One that only the journal holds joins the log first, so that the graph is whole around its tombstone.
    const strays = entry.origin && isChained(entry.stored) ? [entry.stored] : [];
    restore.push(...strays);
    if (entry.redacted && entry.origin) return [];
    const removed = toRemoved([...copiesOf(snapshot, kept.id), ...strays]);
    if (entry.redacted && removed.every(({ hash }) => hash === entry.record.hash)) return [];
    if (removed.length === 0) {
      throw new SelvedgeError('bad_input', `${kept.id} is read from a commit's message, and has no line to redact.`);
    }
    return [{ kind: 'tombstone', reason: 'redacted', kept, removed }];
  });
  const left = await deleteTombstoned(store);
  if (!(await forgetInJournal(store, ({ id }) => id === kept.id))) warnings.push(JOURNAL_HOLDS_IT);
  forgetTakenOut(store, kept.id);
  discardIndex(store);
  return {
    result: { id: kept.id, kept: { ...kept }, file: result.file },
    warnings: [...warnings, ...(left > 0 ? [LEFT_FOR_FOLD] : []), HISTORY_HOLDS_IT],
  };
}

function entriesNamed(records: Records, typed: string): [Entry, ...Entry[]] {
  try {
    return resolveId(records, typed);
  } catch (cause) {
    if (!(cause instanceof SelvedgeError) || cause.code !== 'not_found') throw cause;
    const claim = claimWithId(readClaims(records), typed);
    if (claim) return [claim.entry];
    const message = `${cause.message} To drop a record that only the journal holds, run: selvedge recover --forget ID`;
    throw new SelvedgeError('not_found', message, { cause });
  }
}

function keptOf(record: LogRecord): LogRecord {
  if (isEvent(record)) return keptOfEvent(record);
  const { id } = record;
  if (isCheckpoint(record)) return keptOfCheckpoint(record);
  throw new SelvedgeError('bad_input', `${id} is neither an event nor a checkpoint. Give the id of one.`);
}

/** Fields are named one by one, so that none that holds free text, known or not, can slip through. */
function keptOfEvent(event: Event): Event {
  const from = renamedFrom(event);
  const expiry = readExpiry(event.expires_when ?? '');
  return withoutEmpty({
    change_type: event.change_type,
    entity_path: event.entity_path,
    expires_when: expiry && expiry.shape !== 'manual' ? event.expires_when : undefined,
    revisit_after: event.revisit_after,
    supersedes: event.supersedes,
    closes: event.closes,
    entity_type: event.entity_type,
    agent: event.agent,
    session_id: event.session_id,
    changeset_id: event.changeset_id,
    project: event.project,
    git_commit: event.git_commit,
    metadata: from === undefined ? undefined : { renamed_from: from },
    saw: event.saw,
    timestamp: event.timestamp,
    id: event.id,
  });
}
