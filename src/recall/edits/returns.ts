// Whether a change brings back the code that a verdict ruled out.
import { remember, take } from '../../common/collections.ts';
import { changesetKey } from '../../record/keys.ts';
import { type EventEntry, findEvents, isEventEntry } from '../../record/lookup.ts';
import { type Event, isVerdict } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { attemptsClosedBy, isStanding, revertsOf } from '../verdicts/links.ts';
import { isData, isDocument } from './code.ts';
import type { Change, Edit } from './edit.ts';
import { GATE_KEYS, linesOfEvent, lowestKeys } from './keys.ts';
import { distinctiveLines, isPatch, isReturn, isSlight, MANY_FILES, MIN_LINES_ELSEWHERE, without } from './lines.ts';

export type Finding = { denies: boolean; why: string } | undefined;

/** How many of an edit's lines are looked up, to find code that was reverted in another file. */
const LOOKED_UP_LINES = 24;
/** A line that more diffs than this hold is boilerplate. */
const MAX_DIFFS_PER_LINE = 16;

export class Returns {
  private readonly records: Records;
  private readonly change: Change;
  private readonly linesByEdit = new Map<Edit, { before: Set<string>; after: Set<string> }>();
  private readonly addedByEdit = new Map<Edit, string[]>();
  private readonly linesByVerdict = new Map<Event, Set<string>>();
  private removers: Map<string, Edit[]> | undefined;

  constructor(records: Records, change: Change) {
    this.records = records;
    this.change = change;
  }

  /** Standing verdicts, on any file, whose code shares a line with the edit. */
  suspects(edit: Edit): EventEntry[] {
    if (edit.added.length < MIN_LINES_ELSEWHERE || isDocument(edit.path) || isData(edit.path)) return [];
    const lines = this.linesAdded(edit);
    const keys = lowestKeys(lines.length < MIN_LINES_ELSEWHERE ? [] : lines, LOOKED_UP_LINES).filter((key) => {
      const count = this.records.estimate(key, GATE_KEYS);
      return count > 0 && count <= MAX_DIFFS_PER_LINE;
    });
    return [...this.records.find(keys, GATE_KEYS)]
      .filter(isEventEntry)
      .flatMap((entry) => (isVerdict(entry.record) ? entry : revertsOf(this.records, entry.record)))
      .filter(({ record }) => isStanding(this.records, record));
  }

  /** Lines that are still in the file, or that the change takes from another, are not coming back. */
  judge(verdict: Event, edit: Edit, minimum = 1): Finding {
    // Reading the whole file is the costly part, so the edit's own lines are asked first.
    if (this.linesAddedAgain(verdict, edit).length < minimum) return undefined;
    const { before, after } = this.linesIn(edit);
    const missing = without(this.linesTried(verdict), before);
    const back = missing.filter((line) => after.has(line) && !this.isMoved(line));
    if (back.length < minimum || !isReturn(back, missing)) return undefined;
    const outcome = verdict.change_type === 'revert' ? 'reverted' : 'rejected';
    const why = `brings back ${back.length === 1 ? `the ${outcome} line` : `${back.length} of ${missing.length} ${outcome} lines`}`;
    return { denies: !isSlight(back, missing, this.filesRevertedWith(verdict)), why };
  }

  /** Whether the change takes a line out of some file. Only files whose removed lines hold it are read whole. */
  private isMoved(line: string): boolean {
    if (!this.removers) {
      this.removers = new Map();
      for (const edit of this.change.edits) {
        for (const removed of distinctiveLines(edit.path, edit.removed.join('\n')))
          remember(this.removers, removed, () => []).push(edit);
      }
    }
    const takesOut = (edit: Edit): boolean =>
      this.linesIn(edit).before.has(line) && !this.linesIn(edit).after.has(line);
    return this.removers.get(line)?.some(takesOut) ?? false;
  }

  private filesRevertedWith({ changeset_id: id }: Event): number {
    const isSibling = (event: Event): boolean =>
      event.changeset_id === id && event.change_type === 'revert' && event.entity_type === 'file';
    return id ? take(findEvents(this.records, [changesetKey(id)], isSibling), MANY_FILES).length : 1;
  }

  /** Whether its diff is a real one, or a loose one with enough code to be recognised by. */
  knowsCode(verdict: Event): boolean {
    const diffs = this.tried(verdict).map(({ diff = '' }) => diff);
    if (diffs.some((diff) => /^@@/m.test(diff))) return true;
    const lines = [...this.linesTried(verdict)];
    return diffs.some(isPatch) && isReturn(lines, lines);
  }

  /** The events whose diffs show what was ruled out. */
  private tried(verdict: Event): Event[] {
    const attempts = attemptsClosedBy(this.records, verdict).flatMap(({ record }) => (record.diff ? record : []));
    return attempts.length > 0 ? attempts : [verdict];
  }

  private linesTried(verdict: Event): Set<string> {
    return remember(this.linesByVerdict, verdict, () => new Set(this.tried(verdict).flatMap(linesOfEvent)));
  }

  linesAddedAgain(verdict: Event, edit: Edit): string[] {
    const added = this.linesAdded(edit);
    return added.length === 0 ? added : added.filter((line) => this.linesTried(verdict).has(line));
  }

  private linesAdded(edit: Edit): string[] {
    return remember(this.addedByEdit, edit, () => [...distinctiveLines(edit.path, edit.added.join('\n'))]);
  }

  private linesIn(edit: Edit): { before: Set<string>; after: Set<string> } {
    return remember(this.linesByEdit, edit, () => ({
      before: distinctiveLines(edit.path, edit.before()),
      after: distinctiveLines(edit.path, edit.after()),
    }));
  }
}
