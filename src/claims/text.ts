// What may go into a checkpoint. Statements with a secret are refused, since their author can reword them; a command
// has been run already, so its arguments are masked.
import { SelvedgeError } from '../record/error.ts';
import { maskSecrets } from '../record/secrets.ts';

const MAX_CHARACTERS = 4096;

/** 32 random bytes in base64url. */
const TOKEN_LENGTH = 43;
const WORD = /[\w-]+/g;

/** A longer word counts too, unless it reads as a name: a token after a prefix is still a token. */
function isToken(word: string): boolean {
  if (word.length < TOKEN_LENGTH || !/[A-Z]/.test(word) || !/[a-z]/.test(word) || !/\d/.test(word)) return false;
  if (word.length === TOKEN_LENGTH) return true;
  const parts = word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return parts.length > word.length / 3;
}

/** The text, trimmed. Throws if it is blank, too long or holds a secret, which the message does not repeat. */
export function checkText(what: string, typed: string | undefined, patterns: readonly string[]): string {
  const text = typed?.trim().toWellFormed() ?? '';
  if (text === '') throw new SelvedgeError('bad_input', `${what} is missing or blank. Give it in words.`);
  if (text.length > MAX_CHARACTERS && (text.length > 2 * MAX_CHARACTERS || [...text].length > MAX_CHARACTERS)) {
    throw new SelvedgeError('too_large', `${what} is over 4,096 characters. Shorten it; nothing was written.`);
  }
  const [kind] = text.match(WORD)?.some(isToken) ? ['token-shaped string'] : maskSecrets(text, patterns).kinds;
  if (kind === undefined) return text;
  throw new SelvedgeError(
    'bad_input',
    `${what} holds what looks like a secret (${kind}), and the log gets pushed. Take it out; nothing was written.`,
  );
}

const MASK = '[masked argument]';
const SECRET_NAME =
  '(?:password|passwd|pwd|pass|passphrase|secret|token|credentials?|(?:api|access|secret|private)[_-]?key)';
const SECRET_FLAG = new RegExp(`^--?(?:[\\w-]*[_-])?${SECRET_NAME}$`, 'i');
/** The same within one argument, such as a script for `sh -c`: --token=X, --token X, DB_PASSWORD=X, -u name:X. */
const SECRET_VALUE = new RegExp(
  `((?:(?:\\b|_|PG)${SECRET_NAME}=|(?<!\\S)--(?:[a-z]+-){0,3}${SECRET_NAME} (?!-)|(?<!\\S)(?:-u|--user)[ =][\\w.@-]{1,128}:)` +
    `|authorization: ?(?:basic|bearer|token) )(?:"[^"]*"|'[^']*'|(?!\\[masked )[^\\s"']+)`,
  'gi',
);

/** A command's arguments, less secrets: those of a known shape, and values that a flag or variable names as one. */
export function maskArgv(argv: readonly string[], patterns: readonly string[]): string[] {
  return argv.map((argument, at) => {
    const before = argv[at - 1] ?? '';
    if (SECRET_FLAG.test(before) && !argument.startsWith('-')) return MASK;
    const text = /^(-u|--user)$/.test(before) ? argument.replace(/^([\w.@-]+:)(?![:\d]+$).+/s, `$1${MASK}`) : argument;
    return maskSecrets(text.toWellFormed(), patterns)
      .text.replace(SECRET_VALUE, `$1${MASK}`)
      .replace(WORD, (word) => (isToken(word) ? '[masked token]' : word));
  });
}
