// What an agent is told when its session starts.
import { type Briefed, brief, describe, grouped, listed, named, quote } from '../../recall/briefing.ts';
import { recentChangesets } from '../../recall/changesets.ts';
import { type BriefClaim, type TaskBrief, taskBriefs } from '../../recall/claim-rows.ts';
import { conditionOf } from '../../recall/conditions.ts';
import { type Item, nearestFirst, renderDigest, type Section } from '../../recall/digest.ts';
import { foremost, type Queued, reviewQueue } from '../../recall/review-queue.ts';
import { standingEntities } from '../../recall/standing.ts';
import { decisionWithId, WATCHES, watchOf } from '../../recall/watches.ts';
import type { EventEntry } from '../../record/lookup.ts';
import { hasCondition, shortId } from '../../record/record.ts';
import { newestFirst, take } from '../../record/sequence.ts';
import type { Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import { Conditions } from '../conditions.ts';
import { type Answer, logWarnings, type Reading, read } from '../reading.ts';
import { findStrays } from '../strays.ts';
import { filesChangedOnBranch } from './changed-files.ts';

const ITEMS_PER_SECTION = 5;
const MAX_VERDICTS = 200;
const REASON_LENGTH = 240;

export interface DigestInput {
  /** A bound to keep as well as `digest_max_bytes`. */
  maxBytes?: number;
  /** The task whose next action and facts the digest leads with. */
  task?: string;
}

/** The digest, as text for an agent; empty when there is nothing to say. */
export async function sessionDigest(store: Store, input: DigestInput = {}): Promise<Answer<string>> {
  // git works while the log is read.
  const changedFiles = filesChangedOnBranch(store);
  const settings = await readSettings(store);
  const maxBytes = Math.min(settings.digest_max_bytes || Infinity, input.maxBytes ?? Infinity);
  return read(store, 'known', async (reading) => {
    const { records, snapshot } = reading;
    const conditions = new Conditions(store, reading, { staleDays: settings.stale_days });
    const watches = records.view(WATCHES);
    const circumstances = await conditions.circumstances(watches);
    const briefOf = (id: string): Briefed => {
      const entry = decisionWithId(records, id) as EventEntry;
      const kept = hasCondition(entry.record) ? watches.find((watch) => watch.id === id) : undefined;
      return brief(entry, conditionOf(entry.record, kept ?? watchOf(records, entry.record), circumstances));
    };
    const queue = reviewQueue(records, watches, circumstances);
    const entities = standingEntities(records);
    const unheld = await unheldIds(store, reading);
    const sections = {
      task: taskSection(taskBriefs(records).find(({ task }) => task === input.task)),
      review: queueSection(
        queue.filter(({ flag }) => flag !== 'contested'),
        briefOf,
      ),
      contested: queueSection(
        queue.filter(({ defiedBy }) => defiedBy),
        briefOf,
      ),
      standing: {
        items: verdictItems(nearestFirst(entities, await changedFiles), MAX_VERDICTS, briefOf),
        total: entities.reduce((sum, { verdicts }) => sum + verdicts.length, 0),
      },
      unpublished: { items: verdictItems(unheld, ITEMS_PER_SECTION, briefOf), total: unheld.length },
      changesets: changesetSection(reading),
    };
    return renderDigest(sections, snapshot.log.files.length > 0 ? logWarnings(store, snapshot) : [], maxBytes);
  });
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

function* verdictItems(ids: Iterable<string>, limit: number, briefOf: (id: string) => Briefed): Generator<Item> {
  function* verdicts(): Generator<Briefed> {
    let count = 0;
    for (const id of ids) {
      yield briefOf(id);
      if (++count === limit) return;
    }
  }
  for (const group of grouped(verdicts())) yield { line: describe(group, REASON_LENGTH), count: group.length };
}

async function unheldIds(store: Store, reading: Reading): Promise<string[]> {
  if (findStrays(store, reading.snapshot).length === 0) return [];
  const { unheldVerdicts } = await import('../unheld.ts');
  return (await unheldVerdicts(store, reading)).sort(newestFirst).map(({ record }) => record.id);
}

function changesetSection({ records }: Reading): Section {
  const items = take(recentChangesets(records), ITEMS_PER_SECTION).map(({ changeset_id, event_count, last_event }) => ({
    line: `- ${named(changeset_id)}: ${event_count} logged, last on ${named(last_event.slice(0, 10))}`,
    count: 1,
  }));
  return { items, total: items.length };
}
