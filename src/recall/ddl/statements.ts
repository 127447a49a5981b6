// The statements that change tables, columns and indexes. Whatever else a statement holds is stepped over.
import type { ChangeType } from '../../record/record.ts';
import type { Tokens } from './tokens.ts';

export interface SchemaChange {
  change_type: Extract<
    ChangeType,
    'create' | 'delete' | 'add' | 'remove' | 'modify' | 'rename' | 'index_add' | 'index_remove'
  >;
  entity_type: 'table' | 'column' | 'index';
  /** `users`, `users.email`, or an index's own name, which is all that DROP INDEX gives. On a rename, the old path. */
  entity_path: string;
  /** On a rename, the new path. */
  renamed_to?: string;
  /** The text that makes the change: a statement, or one column of a CREATE TABLE. */
  text: string;
  /** Where that text starts. */
  offset: number;
}

type Change = Omit<SchemaChange, 'text' | 'offset'> & Partial<SchemaChange>;

const DEFAULT_SCHEMAS = ['public', 'dbo', 'main'];
const MODIFIERS =
  /^(or|replace|global|local|temp|temporary|unlogged|virtual|foreign|external|unique|fulltext|spatial|clustered|nonclustered|bitmap)$/;
const MAX_MODIFIERS = 4;
/** What is added, dropped or altered in a table and is no column. Each is a name too where the dialect allows it. */
const CONSTRAINT = /^(constraint|primary|foreign|unique|check|like|fulltext|spatial|default|if)$/;
const TYPE =
  /^((var|n|nvar)?char(acter)?\d?|varbinary|binary|bit|decimal|numeric|number|float|double|enum|(tiny|small|medium|big)?int(eger)?|time(stamp(tz)?)?|datetime2?|text|string)$/;

/** A table's entity path from the parts of its name. The default schema is left out. */
export const tablePath = (parts: readonly string[]): string =>
  parts
    .slice(-2)
    .filter((part, at, all) => at === all.length - 1 || !DEFAULT_SCHEMAS.includes(part))
    .join('.');

/** How many tokens open the statement that comes next, such as 3 for CREATE UNIQUE INDEX; 0 if it is not one of ours. */
function openingLength(tokens: Tokens): number {
  const verb = tokens.keyword();
  if (verb !== 'create' && verb !== 'alter' && verb !== 'drop' && verb !== 'rename') return 0;
  let length = 1;
  while (length <= MAX_MODIFIERS && MODIFIERS.test(tokens.keyword(length))) length++;
  return /^(table|index)$/.test(tokens.keyword(length)) ? length + 1 : 0;
}

/** Reads the statement that comes next. Undefined, with nothing taken, if it is not one of ours. */
export function readStatement(tokens: Tokens): SchemaChange[] | undefined {
  const offset = tokens.peek().start;
  const opening = Array.from({ length: openingLength(tokens) }, () => tokens.next().value);
  if (opening.length === 0) return undefined;
  tokens.accept('concurrently');
  skipCondition(tokens);
  const changes = READERS[`${opening[0]} ${opening.at(-1)}`]?.(tokens) ?? [];
  do skipClause(tokens);
  while (tokens.accept(','));
  if (opening.some((word) => word.startsWith('temp'))) return [];
  const text = tokens.text.slice(offset, tokens.taken);
  return changes.map((change) => ({ text, offset, ...change }));
}

const READERS: Record<string, (tokens: Tokens) => Change[]> = {
  'create table': createTable,
  'alter table': alterTable,
  'drop table': (tokens) => list(tokens, () => change('delete', 'table', tableName(tokens))),
  'rename table': (tokens) =>
    list(tokens, () => rename('table', tableName(tokens), tokens.accept('to') && tableName(tokens))),
  'create index': createIndex,
  'drop index': (tokens) => list(tokens, () => change('index_remove', 'index', nameParts(tokens).at(-1))),
  'alter index': (tokens) => rename('index', nameParts(tokens).at(-1), tokens.accept('rename', 'to') && name(tokens)),
};

function createTable(tokens: Tokens): Change[] {
  const table = tableName(tokens);
  if (!table || !/^(\(|as|like|partition|of|using|select|clone|with)$/.test(tokens.keyword())) return [];
  return [...change('create', 'table', table), ...(tokens.accept('(') ? columnList(tokens, table) : [])];
}

/** After an opening parenthesis. */
function columnList(tokens: Tokens, table: string): Change[] {
  const columns = list(tokens, () => {
    const offset = tokens.peek().start;
    const added = isConstraint(tokens) ? [] : change('add', 'column', columnName(tokens, table));
    skipClause(tokens);
    return added.map((column) => ({ ...column, offset, text: tokens.text.slice(offset, tokens.taken) }));
  });
  tokens.accept(')');
  return columns;
}

function isConstraint(tokens: Tokens): boolean {
  const [first, second, third] = [tokens.keyword(), tokens.keyword(1), tokens.keyword(2)];
  // `key VARCHAR(80)` is a column, and `KEY by_name (name)` is not.
  if (first === 'key' || first === 'index') return second === '(' || (/^(\(|using)$/.test(third) && !TYPE.test(second));
  if (first === 'exclude') return second === '(' || second === 'using';
  if (first === 'partition') return !TYPE.test(second);
  return CONSTRAINT.test(first) || (first === 'period' && second === 'for');
}

function alterTable(tokens: Tokens): Change[] {
  tokens.accept('only');
  const table = tableName(tokens);
  if (!table) return [];
  let verb = '';
  return list(tokens, () => {
    // In SQL Server one ADD or DROP COLUMN serves a list.
    const continues = /^(add|drop)$/.test(verb) && !TABLE_ACTION.test(tokens.keyword()) && tokens.keyword(1) !== '=';
    if (!continues) verb = isOver(tokens) ? '' : tokens.next().value;
    const changes = alteration(tokens, verb, table);
    skipClause(tokens);
    return changes;
  });
}

const TABLE_ACTION =
  /^(add|drop|alter|modify|change|rename|set|reset|enable|disable|owner|validate|convert|order|force|no|algorithm|lock|engine|comment|default|character|cluster|inherit|replica)$/;

function alteration(tokens: Tokens, verb: string, table: string): Change[] {
  if (!/^(add|drop|alter|modify|change|rename)$/.test(verb)) return [];
  const isColumn = tokens.accept('column');
  skipCondition(tokens);
  if (!isColumn) {
    if (verb === 'add' && tokens.accept('(')) return columnList(tokens, table);
    const index = indexAlteration(tokens, verb);
    if (index) return index;
    if (
      verb === 'rename' &&
      (tokens.accept('to') || tokens.accept('as') || (tokens.keyword(1) !== 'to' && !isConstraint(tokens)))
    ) {
      const parts = nameParts(tokens);
      return rename('table', table, parts.length > 0 && tablePath([...table.split('.').slice(0, -1), ...parts]));
    }
    if (isConstraint(tokens)) return [];
  }
  const column = columnName(tokens, table);
  if (verb === 'rename') return rename('column', column, tokens.accept('to') && columnName(tokens, table));
  const changed = verb === 'change' ? columnName(tokens, table) : column;
  if (changed !== column) return rename('column', column, changed);
  return change(verb === 'add' ? 'add' : verb === 'drop' ? 'remove' : 'modify', 'column', column);
}

/** MySQL changes indexes through ALTER TABLE. */
function indexAlteration(tokens: Tokens, verb: string): Change[] | undefined {
  const qualifier = /^(unique|fulltext|spatial)$/.test(tokens.keyword()) ? 1 : 0;
  if (!/^(index|key)$/.test(tokens.keyword(qualifier))) return undefined;
  const isNamed =
    tokens.peek(1).kind === 'quoted' || !/^(|,|;|to|cascade|restrict|type|set|drop)$/.test(tokens.keyword(1));
  if (!(verb === 'add' ? isConstraint(tokens) || tokens.keyword(1) === 'if' : isNamed && !TYPE.test(tokens.keyword(1))))
    return undefined;
  for (let taken = 0; taken <= qualifier; taken++) tokens.next();
  skipCondition(tokens);
  if (verb === 'rename') return rename('index', name(tokens), tokens.accept('to') && name(tokens));
  return verb === 'add' || verb === 'drop'
    ? change(verb === 'add' ? 'index_add' : 'index_remove', 'index', name(tokens))
    : [];
}

function createIndex(tokens: Tokens): Change[] {
  const own = tokens.keyword() === 'on' ? undefined : nameParts(tokens).at(-1);
  if (tokens.accept('using')) name(tokens);
  if (!tokens.accept('on')) return [];
  tokens.accept('only');
  const table = nameParts(tokens).at(-1);
  if (own || !table) return change('index_add', 'index', own);
  if (tokens.accept('using')) name(tokens);
  const column = (): string[] => {
    const first = name(tokens);
    skipClause(tokens);
    return [first ?? 'expr'];
  };
  // The name that PostgreSQL gives it.
  const columns = tokens.accept('(') ? list(tokens, column) : [];
  tokens.accept(')');
  return change('index_add', 'index', [table, ...columns, 'idx'].join('_'));
}

type Path = string | undefined | false;

const change = (change_type: Change['change_type'], entity_type: Change['entity_type'], path: Path): Change[] =>
  path ? [{ change_type, entity_type, entity_path: path }] : [];

const rename = (type: Change['entity_type'], from: Path, to: Path): Change[] =>
  to && to !== from ? change('rename', type, from).map((renamed) => ({ ...renamed, renamed_to: to })) : [];

function list<T>(tokens: Tokens, item: () => T[]): T[] {
  const items: T[] = [];
  do for (const each of item()) items.push(each);
  while (tokens.accept(','));
  return items;
}

const skipCondition = (tokens: Tokens): boolean =>
  tokens.accept('if', 'not', 'exists') || tokens.accept('if', 'exists');

/** No name has a line break: that quote closed the string in which another language held the SQL. */
function isOver(tokens: Tokens): boolean {
  const { kind, value } = tokens.peek();
  return kind === 'end' || tokens.keyword() === ';' || (kind === 'quoted' && value.includes('\n'));
}

/** Stops before a comma, a parenthesis that it did not open, or the next statement, whose semicolon may be missing. */
function skipClause(tokens: Tokens): void {
  for (let depth = 0; !isOver(tokens) && openingLength(tokens) === 0; tokens.next()) {
    const keyword = tokens.keyword();
    if (depth === 0 && /^(,|\)|go|insert|select)$/.test(keyword)) return;
    if (depth === 0 && keyword === 'update' && tokens.keyword(2) === 'set') return;
    depth += keyword === '(' ? 1 : keyword === ')' ? -1 : 0;
  }
}

const MAX_NAME_LENGTH = 256;

/** A name that a template fills in, such as `"{table}"`, is not known. */
function name(tokens: Tokens): string | undefined {
  const { kind, value, end } = tokens.peek();
  if (kind === 'mark' || kind === 'end') return undefined;
  tokens.next();
  const isTemplate = /[{%]|\$$/.test(value + (kind === 'word' ? (tokens.text[end] ?? '') : ''));
  return isTemplate || value.length > MAX_NAME_LENGTH || !/[^\s./\\]/.test(value) ? undefined : value;
}

function nameParts(tokens: Tokens): string[] {
  const parts: (string | undefined)[] = [];
  do parts.push(name(tokens));
  while (tokens.accept('.'));
  return parts.includes(undefined) ? [] : (parts as string[]);
}

const tableName = (tokens: Tokens): string => tablePath(nameParts(tokens));

function columnName(tokens: Tokens, table: string): string | undefined {
  const column = name(tokens);
  return column && `${table}.${column}`;
}
