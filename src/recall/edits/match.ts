// The gate's question: which standing verdicts does this change run into? docs/gate.md states the rules.
import { surplus } from '../../common/collections.ts';
import { onKey, textKey } from '../../record/keys.ts';
import { type EventEntry, findEvents, isEventEntry } from '../../record/lookup.ts';
import { type Event, isAddition, isDeletion } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { Lineage, parentsOf } from '../verdicts/lineage.ts';
import { attemptsClosedBy, isStanding } from '../verdicts/links.ts';
import { codeOf, isDocument } from './code.ts';
import { type Change, type Edit, linesOf } from './edit.ts';
import { type EntityChange, entitiesOf } from './entities.ts';
import { foldedName, GATE_KEYS } from './keys.ts';
import { MIN_LINES_ELSEWHERE } from './lines.ts';
import { type Finding, Returns } from './returns.ts';
import { isWatched } from './watched.ts';

export interface Hit {
  verdict: EventEntry;
  /** False when the verdict is only worth knowing: the edit is close to it, but does not do what it ruled out. */
  denies: boolean;
  /** What the change does, as in "adds the column users.sso_token". It may quote the edit and the log. */
  why: string;
  /** The edited file. Empty for an install or a statement sent to a database. */
  path: string;
}

export interface MatchOptions {
  /** Files in which any edit runs into a verdict on the whole file. */
  watchGlobs?: readonly string[];
}

const deny = (why: string): Finding => ({ denies: true, why });
const mention = (why: string): Finding => ({ denies: false, why });

/** One hit for each standing verdict that the change runs into, those that deny first. */
export async function matchEdits(records: Records, change: Change, options: MatchOptions = {}): Promise<Hit[]> {
  const matcher = new Matcher(records, change, options.watchGlobs ?? []);
  for (const entity of await entitiesOf(change)) matcher.matchEntity(entity);
  for (const edit of change.edits) {
    await matcher.matchFile(edit);
    await matcher.matchFolders(edit);
    matcher.matchElsewhere(edit);
  }
  return [...matcher.hits.values()].sort((a, b) => Number(b.denies) - Number(a.denies));
}

class Matcher {
  readonly hits = new Map<string, Hit>();
  private readonly records: Records;
  private readonly returns: Returns;
  private readonly watchGlobs: readonly string[];

  constructor(records: Records, change: Change, watchGlobs: readonly string[]) {
    this.records = records;
    this.returns = new Returns(records, change);
    this.watchGlobs = watchGlobs;
  }

  /** Verdicts on a table, a column, a package or a variable. */
  matchEntity({ entity, action, edit }: EntityChange): void {
    const name = foldedName(entity);
    if (!name || action === 'removes') return;
    const isColumn = !name.includes('/') && name.includes('.');
    const table = isColumn ? name.split('.', 1) : [];
    for (const entry of this.records.find([name, ...table].map(textKey), GATE_KEYS)) {
      if (!isEventEntry(entry) || entry.record.entity_type === 'file') continue;
      const judged = foldedName(entry.record.entity_path) ?? '';
      if (![name, ...table].includes(judged) || !isStanding(this.records, entry.record)) continue;
      // To bring back what a reverted removal took away is to agree with the verdict.
      if (this.attempts(entry.record).some(isDeletion)) continue;
      const kind = name.includes('/') ? '' : isColumn ? 'the column ' : 'the table ';
      const why = `${edit ? action : 'installs'} ${kind}${entity}`;
      // Of a package's other versions, only the one that was tried is ruled out.
      const isTried = edit !== undefined && this.returns.linesAddedAgain(entry.record, edit).length > 0;
      const denies = judged === name && (action === 'adds' || isColumn || isTried);
      this.note(entry, edit?.path ?? '', { denies, why });
    }
  }

  /** Verdicts on the file, under its present name or an earlier one, and on its symbols. */
  async matchFile(edit: Edit): Promise<void> {
    const { path, movedFrom } = edit;
    for (const name of movedFrom ? [path, movedFrom] : [path]) {
      for (const entry of new Lineage(this.records, name, 'scope').events('removals')) {
        const { entity_path: judged } = entry.record;
        if (judged.startsWith(`${name}.`) || !isStanding(this.records, entry.record)) continue;
        const isCreated = name === path && Boolean(edit.created || movedFrom);
        const isInside = judged.startsWith(`${name}/`);
        this.note(
          entry,
          path,
          await (isInside ? this.judgeInside(entry.record) : this.judgeFile(entry.record, edit, isCreated)),
        );
      }
    }
  }

  /** Verdicts on the folders above the file. They are about many files, so they deny or say nothing. */
  async matchFolders(edit: Edit): Promise<void> {
    const { path } = edit;
    if (edit.added.length === 0 || isDocument(path)) return;
    const folders = parentsOf({ entity_path: path, entity_type: 'file' });
    const keys = folders.map((folder) => onKey('removals', folder));
    for (const entry of findEvents(this.records, keys, (event) => folders.includes(event.entity_path))) {
      const { record } = entry;
      if (record.entity_type === 'table' || !isStanding(this.records, record) || this.returns.knowsCode(record))
        continue;
      this.note(entry, path, await this.naming(record, edit, false));
    }
  }

  /** Code that was reverted in one file and is now put in another. */
  matchElsewhere(edit: Edit): void {
    for (const verdict of this.returns.suspects(edit)) {
      this.note(verdict, edit.path, this.returns.judge(verdict.record, edit, MIN_LINES_ELSEWHERE));
    }
  }

  private async judgeFile(verdict: Event, edit: Edit, isCreated: boolean): Promise<Finding> {
    const returning = this.returns.judge(verdict, edit);
    if (returning?.denies) return returning;
    const isByDiffAlone = verdict.change_type === 'revert' && this.returns.knowsCode(verdict);
    const separator = verdict.entity_path.indexOf('::');
    if (separator >= 0) return this.judgeSymbol(verdict.entity_path.slice(separator + 2), edit, isByDiffAlone);
    const attempts = this.attempts(verdict);
    const wasRemoved = verdict.change_type === 'revert' && (attempts.some(isAddition) || !isByDiffAlone);
    if (isCreated && wasRemoved && !attempts.some(isDeletion)) return deny(`creates ${edit.path} again`);
    if (isByDiffAlone) return returning;
    if (await isWatched(edit.path, this.watchGlobs)) return deny(`edits ${edit.path}, a watched file`);
    return (await this.naming(verdict, edit, isCreated)) ?? mention(`edits ${edit.path}`);
  }

  /** To remove or replace a folder is to edit each file in it. */
  private async judgeInside(verdict: Event): Promise<Finding> {
    const { entity_path: path } = verdict;
    const isGuarded =
      !path.includes('::') && (await isWatched(path, this.watchGlobs)) && !this.returns.knowsCode(verdict);
    return isGuarded ? deny(`edits ${path}, a watched file`) : undefined;
  }

  private async judgeSymbol(symbol: string, edit: Edit, isByDiffAlone: boolean): Promise<Finding> {
    if (edit.added.length === 0) return undefined;
    const { definitionOf } = await import('./symbols.ts');
    const definition = (text: string): string[] => definitionOf(linesOf(codeOf(edit.path, text)), symbol);
    const [before, after] = [definition(edit.before()), definition(edit.after())];
    if (surplus(after, before).length === 0) return undefined;
    if (before.length === 0) return deny(`defines ${symbol}`);
    return (isByDiffAlone ? mention : deny)(`changes ${symbol}`);
  }

  /** A rejection that names no product or identifier, on a file that does not exist, is of the file itself. */
  private async naming(verdict: Event, edit: Edit, isCreated: boolean): Promise<Finding> {
    if (edit.added.length === 0 && !isCreated) return undefined;
    const { namedBy, namesAdded } = await import('./named.ts');
    const named = namedBy(verdict, this.attempts(verdict), edit.path);
    const names = namesAdded(named, edit);
    if (names.length > 0) return deny(`adds what the verdict names (${names.join(', ')})`);
    return isCreated && !named.isProper ? deny(`creates ${edit.path}`) : undefined;
  }

  private attempts(verdict: Event): Event[] {
    return attemptsClosedBy(this.records, verdict).map(({ record }) => record);
  }

  private note(verdict: EventEntry, path: string, finding: Finding): void {
    const { id } = verdict.record;
    if (finding && !this.hits.get(id)?.denies) this.hits.set(id, { verdict, path, ...finding });
  }
}
