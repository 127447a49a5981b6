// What the gate is asked about: edits that are about to be made, whatever tool makes them.
import { once, surplus } from '../../common/collections.ts';
import type { FilePatch } from '../../common/patch.ts';

export interface Edit {
  /** Relative to the project's root, with forward slashes. */
  path: string;
  /** A line that is only moved within the file is in neither list. */
  added: readonly string[];
  removed: readonly string[];
  created?: boolean;
  deleted?: boolean;
  /** The file's old path, when the edit renames it. */
  movedFrom?: string;
  /** The file's present text, read on demand, with plain newlines. Where it cannot be read: as much of it as the edit shows. */
  before(): string;
  /** The same text with the edit made. */
  after(): string;
}

/** Everything that one tool call, or one branch, does. */
export interface Change {
  edits: readonly Edit[];
  /** Names of packages that are being installed, without versions. */
  installs?: readonly string[];
  /** Statements that are sent straight to a database. */
  sql?: readonly string[];
}

/** A file's present text, by its root-relative path. Undefined when there is no such file. */
export type ReadFile = (path: string) => string | undefined;

/** The files around a command or a patch. */
export interface Workspace {
  /** The root-relative form of a path as it was typed. Undefined outside the project. */
  locate(path: string): string | undefined;
  /** The names in a folder, by its path as typed. Undefined when it is no folder. */
  list(path: string): string[] | undefined;
  read: ReadFile;
}

export interface Replacement {
  oldText: string;
  newText: string;
  /** Every occurrence, and not only the first. */
  all?: boolean;
}

/** How many removed lines in a row the pairing of lines looks past. */
const PAIRING_REACH = 16;

/** An edit that takes a file from one text to another. Undefined stands for no file. */
export function editFromTexts(path: string, before: string | undefined, after: string | undefined): Edit {
  return {
    path,
    ...compareLines(linesOf(before ?? ''), linesOf(after ?? '')),
    created: before === undefined && after !== undefined,
    deleted: after === undefined,
    before: once(() => withNewlines(before ?? '')),
    after: once(() => withNewlines(after ?? '')),
  };
}

/** An edit that replaces passages, one after the other. An empty `oldText` appends, or creates the file. */
export function editFromReplacements(path: string, replacements: readonly Replacement[], read: ReadFile): Edit {
  const present = once(() => read(path));
  const before = once(() => withNewlines(present() ?? replacements.map(({ oldText }) => oldText).join('\n')));
  const after = once(() => replacements.reduce(withReplacement, before()));
  const passages = replacements.map((replacement) => inWholeLines(replacement, before));
  const [removed, added] = replacements.some(({ all }) => all)
    ? [[before()], [after()]]
    : [passages.map(({ oldText }) => oldText), passages.map(({ newText }) => newText)];
  const created = replacements[0]?.oldText === '' && present() === undefined;
  return { path, ...compareLines(removed.flatMap(linesOf), added.flatMap(linesOf)), created, before, after };
}

/** A passage may start or end in the middle of a line. A hunk never does, so its file is not read. */
function inWholeLines({ oldText, newText }: Replacement, before: () => string): Replacement {
  const at = oldText === '' || oldText.endsWith('\n') ? -1 : before().indexOf(oldText);
  if (at < 0) return { oldText, newText };
  const head = before().slice(at && before().lastIndexOf('\n', at - 1) + 1, at);
  const [tail = ''] = before()
    .slice(at + oldText.length)
    .split('\n', 1);
  return { oldText: head + oldText + tail, newText: head + newText + tail };
}

/** One file of a parsed patch. `read` gives the text before it; without that, the hunks' context stands in. */
export function editFromPatch(patch: FilePatch, read: ReadFile = () => undefined): Edit {
  const { path, movedFrom, created, deleted, hunks } = patch;
  const side = (hunk: string[], other: string): string =>
    hunk.reduce((text, line) => (line.startsWith(other) ? text : `${text}${line.slice(1)}\n`), '');
  const replacements = hunks.map((hunk) => ({ oldText: side(hunk, '+'), newText: side(hunk, '-') }));
  const edit = editFromReplacements(path, replacements, () => (created ? undefined : read(movedFrom ?? path)));
  return { ...edit, created, deleted, ...(movedFrom && { movedFrom }), ...(deleted && { after: () => '' }) };
}

export function withReplacement(text: string, { oldText, newText, all }: Replacement): string {
  const [from, to] = [withNewlines(oldText), withNewlines(newText)];
  // A file's last line may lack the newline that a patch gives it.
  const whole = from.endsWith('\n') && !text.endsWith('\n') ? `${text}\n` : text;
  if (from && whole.includes(from)) return all ? whole.replaceAll(from, () => to) : whole.replace(from, () => to);
  // Some clients match loosely. The new text is then placed at the end, where at least it is seen.
  return text === '' || text.endsWith('\n') ? text + to : `${text}\n${to}`;
}

function compareLines(before: readonly string[], after: readonly string[]): Pick<Edit, 'added' | 'removed'> {
  // Most lines pair off in order, which is far cheaper than counting them.
  const [old, fresh]: [string[], string[]] = [[], []];
  let next = 0;
  for (const line of after) {
    let at = next;
    while (at < next + PAIRING_REACH && before[at] !== line) at++;
    if (at === next + PAIRING_REACH) fresh.push(line);
    else {
      while (next < at) old.push(before[next++] as string);
      next++;
    }
  }
  const unpaired = old.concat(before.slice(next));
  return { added: surplus(fresh, unpaired), removed: surplus(unpaired, fresh) };
}

export const withNewlines = (text: string): string => text.replace('\uFEFF', '').replaceAll('\r\n', '\n');

export function linesOf(text: string): string[] {
  const lines = withNewlines(text).split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
