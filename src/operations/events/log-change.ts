// Recording a change, a verdict, a rename or a supersede.
import { validate } from '../../generated/tools/log_change.check.js';
import type { LogChangeInput } from '../../generated/tools/log_change.ts';
import { type EventRow, toRow } from '../../recall/rows.ts';
import { Lineage } from '../../recall/verdicts/lineage.ts';
import { linksForVerdict, siblingAdvice, supersedeTargets } from '../../recall/verdicts/new-links.ts';
import { adviceFor } from '../../record/advice.ts';
import { draftEvent, type EventInput, parseChangeType } from '../../record/draft.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { ChainedRecord, Event } from '../../record/record.ts';
import type { Store } from '../../store/locate.ts';
import { checkInput, entityPathIn, storeInSameClone } from '../input.ts';
import type { Planning } from '../planning.ts';
import type { Answer } from '../reading.ts';
import { write } from '../writing.ts';

export type { LogChangeInput };

export interface Logged {
  /** For a rename, the `create` on the new path. */
  event: EventRow;
  /** How many events were written for it. A supersede writes one for each verdict that it lifts. */
  count: number;
  /** The file to commit, as an absolute path. */
  file: string;
}

/** Appends one event (two for a rename), synced to disk. Bad input throws, and nothing is written. */
export async function logChange(startStore: Store, input: LogChangeInput): Promise<Answer<Logged>> {
  checkInput(validate, input);
  const store = input.cwd ? storeInSameClone(startStore, input.cwd) : startStore;
  const { result, warnings } = await write(store, (planning) => {
    const { settings, warnings } = planning;
    const drafted = eventsFor(store, planning, input).map((event) => draftEvent(event, settings));
    const events = drafted.map(({ event }) => event);
    warnings.push(...new Set(drafted.flatMap((draft) => draft.warnings)), ...events.slice(-1).flatMap(adviceFor));
    return events;
  });
  const record = result.records.at(-1) as ChainedRecord & Event;
  return {
    result: { event: toRow({ record, stored: record }), count: result.records.length, file: result.file },
    warnings,
  };
}

function eventsFor(store: Store, planning: Planning, input: LogChangeInput): EventInput[] {
  const type = parseChangeType(input.change_type);
  const path = entityPathIn(store, input.entity_path);
  refuseStray('rename_from', input.rename_from, type, 'rename');
  refuseStray('supersedes', input.supersedes, type, 'supersede');
  // Named one by one: a caller may pass anything else, and must not be able to set an id or a link.
  const { reasoning, entity_type, agent, session_id, git_commit, project, changeset_id } = input;
  const common = { reasoning, entity_type, agent, session_id, git_commit, project, changeset_id };
  const { diff, revisit_after, expires_when, constraint, stale_when } = input;
  const event = {
    ...common,
    diff,
    revisit_after,
    expires_when,
    constraint,
    stale_when,
    change_type: type,
    entity_path: path,
  };

  if (type === 'reject') return [{ ...event, ...linksForVerdict(planning.records, type, path) }];
  if (type === 'revert') {
    const links = linksForVerdict(planning.withDiscarded(path), type, path);
    return [{ ...event, ...links, diff: diff || planning.revertedDiff(links.closes?.[0]) }];
  }
  if (type === 'supersede') {
    const targets = supersedeTargets(planning.records, path, input.supersedes);
    planning.warnings.push(...siblingAdvice(planning.records, targets));
    const lineage = new Lineage(planning.records, path, 'scope');
    // The last event is the one that is returned.
    return targets.reverse().map(({ record }) => ({
      ...event,
      supersedes: record.id,
      entity_type: record.entity_type,
      entity_path: lineage.has(record) ? path : record.entity_path,
    }));
  }
  if (!input.rename_from?.trim()) return [event];
  const oldPath = entityPathIn(store, input.rename_from);
  if (oldPath === path)
    throw new SelvedgeError('bad_input', 'rename_from is the same as the new path. Give the old one.');
  return [
    { ...common, diff, change_type: 'rename', entity_path: oldPath },
    { ...event, change_type: 'create', metadata: { renamed_from: oldPath } },
  ];
}

function refuseStray(field: string, value: string | undefined, type: string, needed: string): void {
  if (value?.trim() && type !== needed) {
    throw new SelvedgeError(
      'bad_input',
      `${field} goes only with change_type ${needed}. Use that type, or leave ${field} out.`,
    );
  }
}
