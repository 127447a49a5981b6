// Splits a POSIX shell script into simple commands. Nothing is expanded or run, and malformed input never fails.
// A full parser takes longer to load than the whole gate may.

export interface Command {
  /** With quotes removed. `$x` and `$(x)` stay as they were typed. */
  words: string[];
  /** Files that take its output. `isStdout` is false for `2>`. */
  outputs: { path: string; appends: boolean; isStdout: boolean }[];
  inputFile?: string;
  /** A here-document or here-string. */
  input?: string;
  /** Whether its output goes to the next command. */
  pipes?: boolean;
}

/** The parentheses stand for a subshell, where `cd` does not last. */
export type Step = Command | '(' | ')';

const OPERATOR = /(\d*)(<<<|<<-?|>>|>[|&]?|<[&>]?)|&>>?|&&|\|[|&]?|[;&()\n]/y;
const PLAIN = /[^\s'"\\$`;&|<>()]+/y;

export function parseShell(script: string): Step[] {
  const steps: Step[] = [];
  const text = script.replaceAll('\r\n', '\n');
  let at = 0;
  let command: Command = { words: [], outputs: [] };
  let hereDocuments: { command: Command; end: string; trimsTabs: boolean; isLiteral: boolean }[] = [];

  const matchHere = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  /** The text up to a mark, which is passed over. */
  const upTo = (mark: string): string => {
    const found = text.indexOf(mark, at);
    const [start, end] = [at, found < 0 ? text.length : found];
    at = end + 1;
    return text.slice(start, end);
  };
  /** The text up to a closing quote that no backslash escapes. */
  const quoted = (quote: string): string => {
    const start = at;
    while (at < text.length && text[at] !== quote) at += text[at] === '\\' ? 2 : 1;
    return text.slice(start, at++);
  };
  const substitution = (): string => {
    const start = at;
    for (let depth = 0; at < text.length; ) {
      const character = text[at++];
      if (character === '(') depth++;
      else if (character === ')' && --depth === 0) break;
    }
    return text.slice(start, at);
  };
  const word = (): string => {
    while (text[at] === ' ' || text[at] === '\t') at++;
    let value = '';
    for (;;) {
      value += matchHere(PLAIN)?.[0] ?? '';
      const character = text[at];
      if (character === undefined || !'\'"\\$`'.includes(character)) return value;
      at++;
      if (character === "'") value += upTo("'");
      else if (character === '"') value += quoted('"').replace(/\\(?:\n|(["\\$`]))/g, '$1');
      else if (character === '`') value += `\`${quoted('`')}\``;
      else if (character === '\\') value += text.charAt(at++).replace('\n', '');
      else if (text[at] === '(') value += `$${substitution()}`;
      else if (text[at] === "'" && ++at) value += withEscapes(quoted("'"));
      else value += '$';
    }
  };
  const redirect = (operator: string, descriptor: string): void => {
    const start = at;
    const target = word();
    if (operator === '<<<') command.input = `${target}\n`;
    else if (operator.startsWith('<<')) {
      const isLiteral = text.slice(start, at).trim() !== target;
      hereDocuments.push({ command, end: target, trimsTabs: operator === '<<-', isLiteral });
    } else if (operator === '<') command.inputFile = target;
    else if (operator !== '<&' && !(operator === '>&' && /^(?:\d+|-)$/.test(target))) {
      command.outputs.push({ path: target, appends: operator.endsWith('>>'), isStdout: Number(descriptor) <= 1 });
    }
  };
  const readHereDocuments = (): void => {
    for (const { command, end, trimsTabs, isLiteral } of hereDocuments) {
      let body = '';
      while (at < text.length) {
        const line = trimsTabs ? upTo('\n').replace(/^\t+/, '') : upTo('\n');
        if (line === end) break;
        body += `${line}\n`;
      }
      command.input = isLiteral ? body : body.replace(/\\(?:\n|([\\$`]))/g, '$1');
    }
    hereDocuments = [];
  };

  while (at < text.length) {
    const [operator, descriptor = '', redirection] = matchHere(OPERATOR) ?? [];
    if (redirection || operator?.startsWith('&>')) redirect(redirection ?? (operator as string), descriptor);
    else if (operator) {
      if (command.words.length + command.outputs.length > 0) steps.push(command);
      if (operator === '|' || operator === '|&') command.pipes = true;
      if (operator === '(' || operator === ')') steps.push(operator);
      if (operator === '\n') readHereDocuments();
      command = { words: [], outputs: [] };
    } else if (text[at] === '#') at += upToLineEnd(text, at);
    else if (text.charAt(at).trim() === '') at++;
    else if (text.startsWith('\\\n', at)) at += 2;
    else command.words.push(word());
  }
  return command.words.length + command.outputs.length > 0 ? [...steps, command] : steps;
}

function upToLineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return (end < 0 ? text.length : end) - at;
}

/** Backslash escapes, as printf, `$'…'` and sed read them. */
export const withEscapes = (text: string): string =>
  text.replace(/\\([\s\S])/g, (_, letter: string) => (letter === 'n' ? '\n' : letter === 't' ? '\t' : letter));

/** A command's arguments, sorted. `valued` names the options that take the next word. */
export function readArguments(args: readonly string[], valued: readonly string[] = []) {
  const operands: string[] = [];
  const options: [name: string, value: string][] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    if (arg === '--') {
      operands.push(...args.slice(at + 1));
      break;
    }
    const equals = arg.startsWith('--') ? arg.indexOf('=') : -1;
    if (arg[0] !== '-' || arg === '-') operands.push(arg);
    else if (equals > 0) options.push([arg.slice(0, equals), arg.slice(equals + 1)]);
    else if (arg[1] === '-') options.push([arg, valued.includes(arg) ? (args[++at] ?? '') : '']);
    else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg[letter]}`;
        const isValued = valued.includes(name);
        options.push([name, isValued ? arg.slice(letter + 1) || (args[++at] ?? '') : '']);
        if (isValued) break;
      }
    }
  }
  const values = (...names: string[]): string[] =>
    options.flatMap(([name, value]) => (names.includes(name) ? value : []));
  return { operands, values, has: (...names: string[]): boolean => values(...names).length > 0 };
}
