// Telling code from what only talks about it: comments, documents and sentences in strings. No file is parsed.
import { remember, surplus } from '../../common/collections.ts';
import { type Edit, linesOf } from './edit.ts';

const kinds = (names: string): Set<string> => new Set(names.replaceAll('\n', ' ').split(' '));

const DOCUMENTS = kinds('md mdx markdown rst txt adoc changelog changes news history readme authors license');
const HASH_COMMENTS =
  kinds(`py pyi rb rake gemspec sh bash zsh ps1 yml yaml toml env cfg ini conf properties pl pm r ex exs tf
nix cmake mk am ac in gyp graphql txt dockerfile makefile gemfile rakefile pipfile procfile gitignore`);
const DATA = kinds('json jsonc yml yaml toml lock xml ini cfg csproj props');
const DASH_COMMENTS = kinds('sql lua hs');
const MARKUP_COMMENTS = kinds('xml html csproj props');

// In each, the first group is a string, which is kept.
const SLASHES =
  /("(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,200}')|(?<![:\\])\/\/.*|(?<![\w.*\\/])\/\*[\s\S]*?(?:\*\/|$)/g;
const HASHES = /("(?:[^"\\\n]|\\.)*"?|'[^'\n]{0,200}')|(?<!\S)#.*/g;
const DASHES = /('[^'\n]*'?)|--.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const MARKUP = /<!--()[\s\S]*?(?:-->|$)/g;
const DOCSTRING = /(^|^[^\n]*:\n|\n *(?:def|class|async|\)) [^\n]*:\n)\s{0,200}r?("""|''')[\s\S]*?(?:\2|$)/g;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The extension in lower case, or the whole name where there is none. */
export function kindOf(path: string): string {
  const name = nameOf(path).toLowerCase();
  if (name.startsWith('.env')) return 'env';
  return name.startsWith('dockerfile') ? 'dockerfile' : name.slice(name.lastIndexOf('.') + 1);
}

export const isDocument = (path: string): boolean =>
  DOCUMENTS.has(kindOf(path)) && !path.includes('requirements') && !path.endsWith('CMakeLists.txt');

/** Manifests and settings, which are mostly copied from one another. */
export const isData = (path: string): boolean => DATA.has(kindOf(path));

/** The text without its comments. A document is left whole. */
export function codeOf(path: string, text: string): string {
  const kind = kindOf(path);
  if (isDocument(path)) return text;
  if (kind === 'py') return text.replace(DOCSTRING, '$1').replace(HASHES, '$1');
  if (HASH_COMMENTS.has(kind)) return text.replace(HASHES, '$1');
  if (DASH_COMMENTS.has(kind)) return text.replace(DASHES, '$1');
  return text.replace(MARKUP_COMMENTS.has(kind) ? MARKUP : SLASHES, '$1');
}

/** The lines of code that an edit adds. Indenting a line adds nothing; taking it out of a comment does. */
export function addedCode(edit: Edit): readonly string[] {
  const linesIn = (text: string): string[] => linesOf(codeOf(edit.path, text)).flatMap((line) => line.trim() || []);
  return remember(addedByEdit, edit, () => surplus(linesIn(edit.after()), linesIn(edit.before())));
}

/** A much-edited file has hundreds of verdicts, and each asks. */
const addedByEdit = new WeakMap<Edit, string[]>();

/** A line of code without its messages: strings of three words or more. */
export const withoutSentences = (line: string): string =>
  line.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, (string) =>
    string.split(' ', 3).length < 3 ? string : ` ${string.match(/\$\{[^{}]*\}/g)?.join(' ') ?? ''} `,
  );

/** Lockfiles, which tools write at length. */
export const isGenerated = (path: string): boolean =>
  nameOf(path) === 'go.sum' || (path.includes('lock') && /[.-]lock(\.json|\.yaml|b)?$/.test(path));
