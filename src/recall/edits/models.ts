// The tables and columns that a file declares: in SQL, in a migration's calls, or in a model.
import { surplus } from '../../common/collections.ts';
import { findDdl, readDdl, type SchemaChange } from '../ddl/read.ts';
import { codeOf, kindOf } from './code.ts';
import { type Edit, linesOf } from './edit.ts';
import { blockAt, indentOf } from './symbols.ts';

const MODEL_PATH = /model|schema|entit/i;
const CLASS =
  /^\s*(?:(?:export|default|public|pub|data|final|abstract) )*(?:class|struct|model|type(?= \w+ struct)) (\w+)/;
const MAPPED =
  /\b(?:Model|SQLModel|Entity|Table|Column|mapped_column|__tablename__|Queryable|FromRow)\b|\b(?:gorm|db):"/;
const TABLE_NAME =
  /(?:__tablename__|db_table|table_name) *= *["'](\w+)|@(?:@map|Entity|Table)\((?:\{? *name *[:=] *)?["'](\w+)/;
/** A call that opens a table's definition, in Rails, Knex, Drizzle, Sequelize, Laravel, Ecto or SQLAlchemy. */
const TABLE_CALL =
  /(?:\b(create_table|createTable|(?:pg|mysql|sqlite)Table|sequelize\.define|Schema::create|create table|Table)|\b(?:change_table|batch_alter_table|alterTable|schema\.table|Schema::table|alter table|schema))(?:\( *| +)[:"'](\w+)/;
const COLUMN_CALL =
  /^\s*(?:\$?\w+(?:\.|->)(?!drop|remove|rename|index|unique|foreign|primary)\w+|add|field|Column)(?:\( *| +)(?:\w+\.Column\()?[:"'](\w+)/;
const MEMBER =
  /^\s*(?:@\w+(?:\([^)]*\))? +)*(?:(?:private|public|protected|pub|readonly|declare|val|var) +)*(?:[\w<>[\]?]+ (?=\w+ *[;={]))?(\w+)[?!]?(?: *[:=;{]| +[\w*[])/;
const NOT_A_MEMBER = /^(?:_.*|def|class|async|static|get|set|return|function|fun|void|pass|Meta)$/;
const ADD_COLUMN =
  /\b(?:add_column|addColumn|AddField)\(?\s*(?:model_name=)?[:"'](\w+)["']?,\s*(?:(?:\w+\.)?Column\(\s*|name=)?[:"'](\w+)/g;
/** The half of a migration that undoes it, up to the half that does it. */
const DOWN =
  /(?:\+goose Down|migrate:down|\bdef down(?:grade)?\b|\bexports\.down\b|\bdown *(?:\(|[:=] *(?:async|\(|function)))[\s\S]*?(?=\+goose Up|migrate:up|\bdef up|\bexports\.up\b|\bup *[(:=]|$)/g;
const MAX_LINE_LENGTH = 500;

export interface SchemaItem {
  /** `users` or `users.email`. */
  entity: string;
  action: 'adds' | 'changes' | 'removes';
  /** The SQL that does it, where it is SQL. */
  text?: string;
}

/** What an edit does to tables and columns. To delete a declaration is to remove what it declares. */
export function schemaChanges(edit: Edit): SchemaItem[] {
  const [before, after] = [schemaIn(edit.path, edit.before()), schemaIn(edit.path, edit.after())];
  const gained = (items: SchemaItem[], others: SchemaItem[]): SchemaItem[] => {
    const keyOf = ({ action, entity }: SchemaItem): string => `${action} ${entity}`;
    const byKey = new Map(items.map((item) => [keyOf(item), item]));
    return surplus(items.map(keyOf), others.map(keyOf)).map((key) => byKey.get(key) as SchemaItem);
  };
  const lost = gained(before, after).filter(({ action }) => action === 'adds');
  return [...gained(after, before), ...lost.map((item): SchemaItem => ({ ...item, action: 'removes' }))];
}

/** An empty path stands for SQL that is in no file. */
function schemaIn(path: string, whole: string): SchemaItem[] {
  if (/(?:^|[/._])down\.sql$/.test(path)) return [];
  const text = /migrat|alembic|\.sql$/i.test(path) ? whole.replace(DOWN, '') : whole;
  if (path === '' || kindOf(path) === 'sql') return readDdl(text).flatMap(toItems);
  const code = codeOf(path, text);
  const modelled = [...addedColumns(code), ...inModels(path, linesOf(code))];
  return [...findDdl(code).flatMap(toItems), ...modelled.map((entity): SchemaItem => ({ entity, action: 'adds' }))];
}

function toItems({
  entity_type,
  entity_path: entity,
  change_type: type,
  renamed_to,
  text,
}: SchemaChange): SchemaItem[] {
  if (entity_type === 'index') return [];
  const action = type === 'add' || type === 'create' ? 'adds' : type === 'modify' ? 'changes' : 'removes';
  return [{ entity, action, text }, ...(renamed_to ? [{ entity: renamed_to, action: 'adds' as const, text }] : [])];
}

const addedColumns = (code: string): string[] =>
  [...code.matchAll(ADD_COLUMN)].map(([, table, column]) => `${table}.${column}`);

function inModels(path: string, allLines: string[]): string[] {
  const lines = allLines.filter((line) => line.trim() !== '' && line.length <= MAX_LINE_LENGTH);
  const entities: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    // A formatter may put the table's name on a line of its own.
    const [, creates, called] = TABLE_CALL.exec(line.endsWith('(') ? line + lines[at + 1]?.trim() : line) ?? [];
    const className = CLASS.exec(line)?.[1];
    if (!called && !className) continue;
    const block = blockAt(lines, at);
    const whole = [...lines.slice(Math.max(0, at - 2), at).filter((above) => /^\s*[@#]/.test(above)), ...block].join(
      '\n',
    );
    const isMigration = /Migration/.test(whole.split('{', 1)[0]?.slice(0, 200) ?? '');
    if (!called && (isMigration || !(MODEL_PATH.test(path) || MAPPED.test(whole)))) continue;
    const [, assigned, annotated] = (!called && TABLE_NAME.exec(whole)) || [];
    const table = called ?? assigned ?? annotated ?? className;
    if (creates || !called) entities.push(table as string);
    for (const column of columnsIn(block.slice(1))) entities.push(`${table}.${column}`);
    at += block.length - 1;
  }
  return entities;
}

/** Members at the depth of the first one: deeper lines are a method's, or a column's options. */
function columnsIn(body: string[]): string[] {
  let depth: number | undefined;
  return body.flatMap((line) => {
    const name = (COLUMN_CALL.exec(line) ?? MEMBER.exec(line))?.[1];
    if (name === undefined) return [];
    depth ??= indentOf(line);
    if (indentOf(line) !== depth || NOT_A_MEMBER.test(name) || /^[\w\s<>[\]]*\(.*\{$/.test(line)) return [];
    const stored = /(?:@map|Column)\(["'](\w+)|\b(?:column:|db:")(\w+)/.exec(line);
    return stored ? [name, stored[1] ?? (stored[2] as string)] : [name];
  });
}
