// Filling the log from the reverts in git's history. See docs/import-from-git.md.
import { quoteInput } from '../../common/wording.ts';
import { type Commit, type Git, requireGit } from '../../git/git.ts';
import { isShallow } from '../../git/head.ts';
import { type Answer, read } from '../../operations/reading.ts';
import { editFromTexts } from '../../recall/edits/edit.ts';
import { type SchemaItem, schemaChanges } from '../../recall/edits/models.ts';
import { SelvedgeError } from '../../record/error.ts';
import { parseSince, readInstant, readSpan } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import { type Imported, type ImportItem, type ImportOptions, importItems } from '../importing.ts';
import { Ancestry } from './ancestry.ts';
import { eventsOf } from './events.ts';
import { findStories, inWorktree } from './find.ts';
import { Logged } from './logged.ts';
import { type Part, placeOf } from './stories.ts';

export interface GitImportOptions extends ImportOptions {
  /** Only reverts from this date or span on, or after this revision. */
  since?: string;
}

/** A reverted upgrade of a vendored library would otherwise be most of the log. */
const MAX_FILES = 200;
/** SQL in other files is mostly a test's, and no part of the schema. */
const SCHEMA_FILE = /\.(?:sql|prisma)$|(?:^|\/)(?:migrations?|migrate|alembic)\//i;
const SHALLOW =
  'This clone is shallow, so older reverts, and the commits that some reverts undo, are missing. Run: git fetch --unshallow, then import again.';

/**
 * Records each revert in HEAD's history as an attempt and the `revert` that closed it, and as a `supersede` if the
 * code came back. A second import adds only what is new.
 */
export async function importFromGit(store: Store, options: GitImportOptions = {}): Promise<Answer<Imported>> {
  const git = await requireGit(store);
  const head = await git.resolve('HEAD');
  const ancestry = new Ancestry(head ? (await git.commits({ from: [head] })).reverse() : []);
  const isRecent = await recency(store, git, ancestry, options.since);
  const { stories, omissions, patches } = await findStories(store, git, ancestry);
  const { result: logged } = await read(store, 'known', ({ records }) => new Logged(records, patches));

  const items: ImportItem[] = [...omissions];
  for (const story of stories) {
    const { commit } = story.revert;
    const place = placeOf(commit);
    // What was imported before is kept up to date, however old it is.
    if (!isRecent(commit) && !logged.holdsImported(story)) continue;
    const isTold = logged.toldOtherwise(story);
    for (const part of story.parts.slice(0, MAX_FILES)) {
      if (isTold(part.path, part.patch.path)) {
        items.push({ place, skipped: 'the log already tells of this revert' });
        continue;
      }
      const schema = (await schemaOf(store, git, part)).filter(({ entity }) => !isTold(entity));
      for (const item of eventsOf(part, schema))
        items.push(
          logged.isSecondSupersede(item.event) ? { place: item.place, skipped: 'is re-opened already' } : item,
        );
    }
    if (story.parts.length > MAX_FILES) items.push({ place, skipped: `files past a revert's first ${MAX_FILES}` });
  }
  const { result, warnings } = await importItems(store, withoutRepeats(items), options);
  return { result, warnings: isShallow(store) ? [SHALLOW, ...warnings] : warnings };
}

async function recency(
  store: Store,
  git: Git,
  { commits }: Ancestry,
  since = '',
): Promise<(commit: Commit) => boolean> {
  if (since.trim() === '') return () => true;
  if ((readSpan(since) ?? readInstant(since)) !== undefined) {
    const time = parseSince(since, store.now());
    return ({ commitTime }) => commitTime >= time;
  }
  const base = await git.resolve(since);
  if (!base) {
    throw new SelvedgeError(
      'bad_input',
      `Cannot read since ${quoteInput(since)}. Give a date such as 2027-01-31, a span such as 6mo, or a revision.`,
    );
  }
  const from = commits.slice(-1).map(({ id }) => id);
  const recent = new Set((await git.commits({ from, not: [base] })).map(({ id }) => id));
  return ({ id }) => recent.has(id);
}

/** Whole files are read, since a column's table may be named far above the hunk. */
async function schemaOf(store: Store, git: Git, { story: { attempt, revert }, patch }: Part): Promise<SchemaItem[]> {
  if (!SCHEMA_FILE.test(patch.path)) return [];
  const { id, parents } = attempt ?? revert.commit;
  const textAt = async (commit: string | undefined, path: string): Promise<string | undefined> =>
    commit && (await git.readFile(commit, inWorktree(store, path)))?.toString();
  const [before, after] = [await textAt(parents[0], patch.movedFrom ?? patch.path), await textAt(id, patch.path)];
  return schemaChanges(attempt ? editFromTexts(patch.path, before, after) : editFromTexts(patch.path, after, before));
}

/** Stories share renames, and a migration and a schema dump name the same columns. */
function withoutRepeats(items: readonly ImportItem[]): ImportItem[] {
  const seen = new Set<unknown>();
  return items.filter((item) => {
    const key = 'skipped' in item ? item : item.event?.id;
    return !seen.has(key) && seen.add(key);
  });
}
