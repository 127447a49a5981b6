// What goes into each section of the digest.
import { take } from '../../common/collections.ts';
import { type Briefed, brief, describe, grouped, listed, named, quote } from '../../recall/agents/briefing.ts';
import { type DigestSections, type Item, nearestFirst, type Section } from '../../recall/agents/digest.ts';
import { recentChangesets } from '../../recall/changesets.ts';
import { type BriefClaim, type TaskBrief, taskBriefs } from '../../recall/claims/task-briefs.ts';
import { conditionOf } from '../../recall/expiry/conditions.ts';
import { foremost, nextDue, type Queued, reviewQueue } from '../../recall/expiry/review-queue.ts';
import { decisionWithId, WATCHES, watchOf } from '../../recall/expiry/watches.ts';
import { attemptsClosedBy } from '../../recall/verdicts/links.ts';
import { standingEntities } from '../../recall/verdicts/standing.ts';
import { expectToHash } from '../../record/hash.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { hasCondition, shortId } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import type { Store } from '../../store/locate.ts';
import { Conditions } from '../expiry/conditions.ts';
import type { Reading } from '../reading.ts';

const ITEMS_PER_SECTION = 5;
const MAX_VERDICTS = 200;
const REASON_LENGTH = 240;
const TRIED_LENGTH = 100;

export interface Occasion {
  task: string | undefined;
  staleDays: number;
  /** Ids of the standing verdicts that no branch holds, newest first. */
  unheld: string[];
  /** Awaited last, so that git works while the log is read. */
  changedFiles: Promise<string[]>;
}

/** The sections, and the time until which only a change to the log or to the occasion can alter them. */
export async function digestSections(
  store: Store,
  reading: Reading,
  { task: taskName, staleDays, unheld, changedFiles }: Occasion,
): Promise<{ sections: DigestSections; until: number }> {
  const { records } = reading;
  const watches = records.view(WATCHES);
  const circumstances = await new Conditions(store, reading, { staleDays }).circumstances(watches);
  const briefOf = (id: string): Briefed => {
    const entry = decisionWithId(records, id) as EventEntry;
    const kept = hasCondition(entry.record) ? watches.find((watch) => watch.id === id) : undefined;
    return brief(entry, conditionOf(entry.record, kept ?? watchOf(records, entry.record), circumstances));
  };
  const queue = reviewQueue(records, watches, circumstances);
  const due = queue.filter(({ flag }) => flag !== 'contested');
  const contested = queue.filter(({ defiedBy }) => defiedBy);
  const entities = standingEntities(records);
  expectToHash(entities.length);
  const sections = {
    task: taskSection(taskBriefs(records).find(({ task }) => task === taskName)),
    review: queueSection(due, briefOf),
    contested: queueSection(contested, briefOf),
    changesets: changesetSection(reading),
    unpublished: { items: verdictItems(records, unheld, ITEMS_PER_SECTION, briefOf), total: unheld.length },
    standing: {
      items: verdictItems(records, nearestFirst(entities, await changedFiles), MAX_VERDICTS, briefOf),
      total: entities.reduce((sum, { verdicts }) => sum + verdicts.length, 0),
    },
  };
  // A lockfile can change at any time.
  return { sections, until: watches.some(({ library }) => library) ? 0 : nextDue(records, watches, circumstances) };
}

const EVIDENCE = { passed: 'its evidence passed', failed: 'its evidence failed', none: 'no evidence' };

function taskSection(task: TaskBrief | undefined): Section {
  if (!task) return { items: [], total: 0 };
  const item = (kind: string, { text, conflict, labels = [] }: BriefClaim, ...notes: string[]) => {
    const all = [...notes, ...labels, ...(conflict ? ['in conflict'] : [])].join('; ');
    return { line: `- ${kind}${all && ` (${all})`}: ${quote(text, REASON_LENGTH)}`, count: 1 };
  };
  return {
    items: [
      ...task.next.map((next) => item('Next', next)),
      ...task.facts.map((fact) => item('Fact', fact, EVIDENCE[fact.evidence])),
    ],
    total: Object.values(task.counts).reduce((sum, count) => sum + count),
  };
}

function queueSection(queue: Queued[], briefOf: (id: string) => Briefed): Section {
  const items = foremost(queue, ITEMS_PER_SECTION).map(({ id, defiedBy }) => {
    const additions = defiedBy ? ` Added in spite of it: ${listed(defiedBy.map(shortId))}.` : '';
    return { line: describe([briefOf(id)], REASON_LENGTH) + additions, count: 1 };
  });
  return { items, total: queue.length };
}

function* verdictItems(
  records: Records,
  ids: Iterable<string>,
  limit: number,
  briefOf: (id: string) => Briefed,
): Generator<Item> {
  function* verdicts(): Generator<Briefed> {
    let count = 0;
    for (const id of ids) {
      yield briefOf(id);
      if (++count === limit) return;
    }
  }
  for (const group of grouped(verdicts())) {
    // A revert's reason seldom says what it undid.
    const tried = attemptsClosedBy(records, group[0].entry.record)[0]?.record.reasoning?.split('\n', 1)[0];
    const line = describe(group, REASON_LENGTH) + (tried ? ` Tried: ${quote(tried, TRIED_LENGTH)}` : '');
    yield { line, count: group.length };
  }
}

function changesetSection({ records }: Reading): Section {
  const items = take(recentChangesets(records), ITEMS_PER_SECTION).map(({ changeset_id, event_count, last_event }) => ({
    line: `- ${named(changeset_id)}: ${event_count} logged, last on ${named(last_event.slice(0, 10))}`,
    count: 1,
  }));
  return { items, total: items.length };
}
