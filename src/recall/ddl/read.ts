// From SQL to the changes that it makes to tables, columns and indexes.
// No grammar stands behind this: it must read any dialect, and half a statement, within the time that the gate has.
// A name without quotes is read in lower case, since SQL does not tell `Users` from `users`.
import { readStatement, type SchemaChange } from './statements.ts';
import { indexOrEnd, Tokens } from './tokens.ts';

export type { SchemaChange };

/** The changes of an SQL text, in order. Comments, strings, function bodies and temporary tables give none. */
export function readDdl(sql: string): SchemaChange[] {
  const tokens = new Tokens(sql);
  const changes: SchemaChange[] = [];
  while (tokens.peek().kind !== 'end') {
    for (const change of readStatement(tokens) ?? stepOver(tokens)) changes.push(change);
  }
  return changes;
}

function stepOver(tokens: Tokens): SchemaChange[] {
  const keyword = tokens.keyword();
  tokens.next();
  if (keyword === 'do' && tokens.peek().kind === 'string') {
    // Unlike a function's body, a DO block runs now. It is how PostgreSQL makes a change conditional.
    const { value, start } = tokens.next();
    return value.length > MAX_STATEMENT_LENGTH ? [] : shifted(findDdl(value), tokens.text.indexOf(value, start));
  }
  if (keyword === 'from' && tokens.accept('stdin')) tokens.skipRows();
  // GRANT CREATE TABLE and SHOW CREATE TABLE change nothing.
  else if (/^(grant|revoke|deny|show)$/.test(keyword)) {
    while (!/^(;|to|from|on)$/.test(tokens.keyword()) && tokens.next().kind !== 'end');
  }
  return [];
}

const OPENING = /\b(?:create|alter|drop|rename)\s+(?:[a-z]+\s+){0,3}?(?:table|index)\s/gi;
const MAX_STATEMENT_LENGTH = 65_536;
const LOOK_BACK = 200;

/**
 * The changes of the SQL statements in any text: source code that holds them in strings, a shell command, or an edit.
 * A statement counts where it starts a line or a string, or follows `;` or THEN, and its line is no comment.
 */
export function findDdl(text: string): SchemaChange[] {
  const changes: SchemaChange[] = [];
  let readTo = 0;
  for (const { index } of text.matchAll(OPENING)) {
    if (index < readTo) continue;
    const before = text.slice(Math.max(0, index - LOOK_BACK), index);
    const line = before.slice(before.lastIndexOf('\n') + 1);
    if (/^\s*(--|#|\/\/|\*)|--\s|\/\*(?!.*\*\/)/.test(line) || !/(^|["'`;]|\b(then|else|begin))$/i.test(line.trimEnd()))
      continue;
    const source = text.slice(index, index + MAX_STATEMENT_LENGTH);
    const tokens = new Tokens(insideQuotes(source, before.trimEnd()));
    for (const change of shifted(readStatement(tokens) ?? [], index)) changes.push(change);
    readTo = index + tokens.taken;
  }
  return changes;
}

/** The source up to the end of the host language's string, if one opens right before it, with its escapes undone. */
function insideQuotes(source: string, before: string): string {
  const quote = /("""|'''|["'`])$/.exec(before)?.[0];
  if (!quote) return source;
  let end = indexOrEnd(source, quote, 0);
  while (end < source.length && source[end - 1] === '\\') end = indexOrEnd(source, quote, end + 1);
  return source.slice(0, end).replace(/\\([nt"'`])/g, (_, char) => (/[nt]/.test(char) ? ' ' : char));
}

const shifted = (changes: SchemaChange[], by: number): SchemaChange[] =>
  changes.map((change) => ({ ...change, offset: change.offset + by }));
