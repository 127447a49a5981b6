// Collecting what a report shows. Whatever is a judgement is made here, by recall, and none in the page.
import { basename } from 'node:path';
import { remember } from '../../common/collections.ts';
import { readHead } from '../../git/head.ts';
import { stateOf } from '../../operations/browsing/state.ts';
import { needingReview } from '../../operations/expiry/stale.ts';
import { commitsOf } from '../../operations/history/commits.ts';
import { verify } from '../../operations/integrity/verify.ts';
import { type Answer, type Reading, read } from '../../operations/reading.ts';
import { FLAGS } from '../../recall/expiry/flag-names.ts';
import { filterEvents } from '../../recall/filter.ts';
import { alteredWarnings, type Label, labelsOf } from '../../recall/rows.ts';
import { parentsOf } from '../../recall/verdicts/lineage.ts';
import { isStanding } from '../../recall/verdicts/links.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { type Event, isChained, isRemoval, renamedFrom, timeOf } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import type { Store } from '../../store/locate.ts';
import type { ReportData, ReportEvent } from './data.ts';

const MAX_REVIEWS = 5000;
const MAX_DIFF_LENGTH = 600;
const FACTS = [
  ['constraint', 'constraint'],
  ['expires_when', 'expires when'],
  ['stale_when', 'stale when'],
  ['revisit_after', 'revisit after'],
] as const;

export async function gather(store: Store): Promise<Answer<ReportData>> {
  const { checks, exit_code, chain_manifest } = (await verify(store)).result;
  const { branch, commit } = await readHead(store);
  const isIntact = exit_code === 0;
  const { result, warnings } = await read(store, 'known', async (reading) => {
    const { rows, summary } = await needingReview(store, reading, { limit: MAX_REVIEWS });
    return {
      ...(await history(store, reading, isIntact)),
      review: rows.map((row) => ({
        id: row.id,
        flag: FLAGS[row.flag],
        reason: row.stale_reason,
        days: row.days_overdue,
      })),
      reviewTotal: summary.total,
    };
  });
  const data = {
    ...result,
    name: basename(store.root),
    revision: [branch, commit?.slice(0, 7)].filter(Boolean).join(' at '),
    made: store.now(),
    // The page is passed around, so it does not say where the project is kept.
    warnings: warnings.map((warning) => warning.replaceAll(store.root, basename(store.root))),
    isIntact,
    records: chain_manifest.records,
    checks: checks.map(({ id, status, detail }) => ({ id, status, detail })),
  };
  return { result: data, warnings };
}

async function history(
  store: Store,
  reading: Reading,
  isVerified: boolean,
): Promise<Pick<ReportData, 'events' | 'entities'>> {
  const { records } = reading;
  const indexes = new Map<string, number>();
  const eventful = new Set<string>();
  const arrivals = new Set<string>();
  const events: ReportEvent[] = [];
  const labelled: { labels: Label[] }[] = [];
  const entries = [...filterEvents(records, {})];
  const commits = await commitsOf(store, entries);
  for (const entry of entries) {
    const event = entry.record;
    const path = event.entity_path;
    if (isRemoval(event) || event.change_type === 'supersede') eventful.add(path);
    if (renamedFrom(event)) arrivals.add(path);
    // Hashing a line again tells nothing new once verify has passed it.
    const isPlain = isVerified && isChained(entry.stored) && !entry.twin && !entry.redacted;
    const labels = isPlain ? [] : labelsOf(entry);
    if (labels.length > 0) labelled.push({ labels });
    const entity = remember(indexes, path, () => indexes.size);
    events.push(toReportEvent(records, entry, { entity, labels, commit: commits.get(event.id) }));
  }
  reading.warnings.push(...alteredWarnings(labelled));
  // Any other entity is simply in use. A rename brings verdicts along, also to what lies under the new name.
  const mayNotBeInUse = (path: string): boolean =>
    eventful.has(path) || [path, ...parentsOf({ entity_path: path })].some((name) => arrivals.has(name));
  const entities = [...indexes.keys()].map((path) => ({
    path,
    state: mayNotBeInUse(path) ? stateOf(records, path) : ('active' as const),
  }));
  return { events, entities };
}

function toReportEvent(
  records: Records,
  { record, origin }: EventEntry,
  { entity, labels, commit }: { entity: number; labels: string[]; commit: string | undefined },
): ReportEvent {
  const { diff = '' } = record;
  const marks = origin ? [...labels, `from ${origin}`] : labels;
  return {
    id: record.id,
    time: timeOf(record),
    entity,
    type: record.change_type,
    why: record.reasoning || undefined,
    agent: record.agent || undefined,
    commit,
    project: record.project || undefined,
    changeset: record.changeset_id || undefined,
    diff: diff.length > MAX_DIFF_LENGTH ? `${diff.slice(0, MAX_DIFF_LENGTH).toWellFormed()}…` : diff || undefined,
    facts: unlessEmpty(factsOf(record)),
    marks: unlessEmpty(marks),
    closes: record.change_type === 'revert' ? record.closes : undefined,
    supersedes: record.change_type === 'supersede' ? record.supersedes : undefined,
    renamedFrom: renamedFrom(record),
    stands: isStanding(records, record) || undefined,
  };
}

const factsOf = (event: Event): [string, string][] =>
  FACTS.filter(([field]) => event[field]).map(([field, name]) => [name, event[field] as string]);

const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);
