// Unified patches, as git and diff write them, and the loose "+line" diffs that agents log.

export interface FilePatch {
  /** After the patch; for a deleted file, before it. Empty when the patch names no file. */
  path: string;
  /** The old path of a file that was renamed. */
  movedFrom?: string;
  created: boolean;
  deleted: boolean;
  /** The lines of each hunk, every one led by "+", "-" or a space. */
  hunks: string[][];
  /** The "@@" line of each hunk. */
  headers?: string[];
}

const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** Never fails: what is neither a header nor part of a hunk is passed over. */
export function parsePatch(text: string): FilePatch[] {
  const files: FilePatch[] = [];
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  let file: FilePatch | undefined;
  let hunk: string[] | undefined;
  let isGitHeader = false;
  /** How many more lines the hunk's header promises, both sides added up. Within them, "--- x" is a removed line. */
  let promised = 0;
  const startFile = (path: string): FilePatch => {
    file = { path, created: false, deleted: false, hunks: [], headers: [] };
    files.push(file);
    hunk = undefined;
    promised = 0;
    return file;
  };
  const startHunk = (header = '@@'): string[] => {
    const { hunks, headers } = file ?? startFile('');
    hunk = [];
    hunks.push(hunk);
    headers?.push(header);
    isGitHeader = false;
    return hunk;
  };

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const sign = line.charAt(0);
    if (sign === '-' && promised <= 0 && line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ')) {
      const [from, to] = [headerPath(line), headerPath(lines[++at] as string)];
      const named: FilePatch = isGitHeader && file ? file : startFile('');
      // git's a/ and b/, or the two folders that `diff -r` compared.
      const isPrefixed = (!from || from.startsWith('a/')) && (!to || to.startsWith('b/'));
      named.path ||= (to || from).slice(isPrefixed ? 2 : 0);
      named.created ||= !from;
      named.deleted ||= !to;
      isGitHeader = false;
    } else if (sign === '+' || sign === '-') {
      // "-- " ends the patch in a mail.
      if (promised-- > 0 || line !== '-- ') (hunk ?? startHunk()).push(line);
    } else if (sign === ' ' || (sign === '' && promised > 0)) {
      promised -= 2;
      (hunk ?? (file ? undefined : startHunk()))?.push(line || ' ');
    } else if (line.startsWith('@@')) {
      const counts = HUNK_HEADER.exec(line);
      startHunk(line);
      promised = counts ? Number(counts[1] ?? 1) + Number(counts[2] ?? 1) : 0;
    } else if (line.startsWith('diff --git ')) {
      startFile(samePathTwice(line.slice(11)));
      isGitHeader = true;
    } else if (isGitHeader && file) readGitHeader(file, line);
  }
  return files;
}

/** The lines that a patch adds ("+") or removes ("-"). */
export const signedLines = ({ hunks }: Pick<FilePatch, 'hunks'>, sign: '+' | '-'): string[] =>
  hunks.flatMap((hunk) => hunk.filter((line) => line.startsWith(sign)).map((line) => line.slice(1)));

/** The hunks as text that parsePatch reads back. */
export const formatHunks = ({ hunks, headers }: FilePatch): string =>
  hunks.map((hunk, at) => `${headers?.[at] ?? '@@'}\n${hunk.join('\n')}`).join('\n');

function readGitHeader(file: FilePatch, line: string): void {
  if (line.startsWith('new file mode')) file.created = true;
  else if (line.startsWith('deleted file mode')) file.deleted = true;
  else if (line.startsWith('rename from ')) file.movedFrom = unquotePath(line.slice(12));
  else if (line.startsWith('rename to ')) file.path = unquotePath(line.slice(10));
  else if (line.startsWith('copy to ')) Object.assign(file, { path: unquotePath(line.slice(8)), created: true });
}

/** Empty for /dev/null. A tab sets off a date, or ends a name that holds a space. */
function headerPath(line: string): string {
  const path = unquotePath(line.slice(4).split('\t', 1)[0] as string);
  return path === '/dev/null' ? '' : path;
}

/** The path in "a/PATH b/PATH", which may hold spaces. Empty if the halves differ: a later header names it then. */
function samePathTwice(names: string): string {
  const middle = names.length >> 1;
  const [from, to] = [unquotePath(names.slice(0, middle)), unquotePath(names.slice(middle + 1))];
  return from === to ? to : from.slice(1) === to.slice(1) ? to.slice(2) : '';
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** git quotes an unusual path as C does a string, with its UTF-8 bytes in octal. */
function unquotePath(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/(?:\\[0-7]{3})+|\\(.)/g, (octets, letter?: string) => {
    if (letter) return ESCAPES[letter] ?? letter;
    const bytes = octets.split('\\').slice(1);
    return Buffer.from(bytes.map((octal) => Number.parseInt(octal, 8))).toString();
  });
}
