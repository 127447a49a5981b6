// Rows of JSON, CSV or a database, as events. Names are matched loosely, and nothing in a row is dropped.
import { remember } from '../../common/collections.ts';
import { isObject, parseJson } from '../../common/json.ts';
import { CHANGE_TYPES, ENTITY_TYPES, EVENT_FIELDS, type EventInput } from '../../record/draft.ts';
import { type EntityType, FORMAT_VERSION } from '../../record/record.ts';
import { readInstant } from '../../record/time.ts';
import type { ImportItem } from '../importing.ts';

export type Row = Record<string, unknown>;

const squash = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');
const FIELDS = new Set<string>(EVENT_FIELDS);
const TYPES = new Set<string>([...CHANGE_TYPES, ...ENTITY_TYPES]);
const SPELLINGS = new Map<string, string>(EVENT_FIELDS.map((field) => [squash(field), field]));
const SYNONYMS = new Map(
  Object.entries({
    entity: 'entity_path',
    path: 'entity_path',
    change: 'change_type',
    type: 'change_type',
    reason: 'reasoning',
    date: 'timestamp',
    time: 'timestamp',
    commit: 'git_commit',
    session: 'session_id',
    changeset: 'changeset_id',
  }),
);
/** The log gives these a meaning of its own. */
const RESERVED = new Set(['kind', 'v', 'seq', 'prev', 'hash']);

/** The event field that each name stands for, if any: `Entity Path`, `entityPath` and `path` are `entity_path`. */
export function fieldsFor(names: readonly string[]): (string | undefined)[] {
  const fields = names.map((name) => (FIELDS.has(name) ? name : undefined));
  for (const table of [SPELLINGS, SYNONYMS]) {
    names.forEach((name, at) => {
      const field = table.get(squash(name));
      if (field && !fields.includes(field)) fields[at] ??= field;
    });
  }
  return fields;
}

/** Reads rows one by one. It remembers how it matched each set of names. */
export class RowReader {
  private readonly matches = new Map<string, (string | undefined)[]>();
  private readonly unknown: 'fields' | 'metadata';

  /** `unknown` says where a field that no event has is kept. */
  constructor(unknown: 'fields' | 'metadata') {
    this.unknown = unknown;
  }

  read(row: unknown, place: string): ImportItem {
    const invalid = (skipped: string): ImportItem => ({ place, skipped, invalid: true });
    if (!isObject(row)) return invalid('This is not an object. Give one with entity_path and change_type.');
    // Selvedge wrote it, in a log or an export: its names are exact and its links complete.
    const isOwn = this.unknown === 'fields' && typeof row.v === 'number';
    if (isOwn && (row.v as number) > FORMAT_VERSION)
      return invalid('This record is of a later format. Upgrade Selvedge.');
    if (isOwn && row.kind !== undefined) {
      const { v, seq, prev, hash, ...extra } = row;
      return { place, extra, linked: true };
    }

    const event: Row = {};
    const extra: [string, unknown][] = [];
    const aside: [string, unknown][] = [];
    const names = Object.keys(row);
    let matched: (string | undefined)[] | undefined;
    for (let at = 0; at < names.length; at++) {
      const name = names[at] as string;
      const value = row[name];
      const isField = FIELDS.has(name);
      if (!isOwn && !isField) matched ??= remember(this.matches, names.join('\n'), () => fieldsFor(names));
      const field = isField ? name : matched?.[at];
      const isEmpty = value === null || value === '' || value === undefined;
      if (field === undefined) {
        if (this.unknown === 'fields' && !RESERVED.has(name)) extra.push([name, value]);
        else if (!isOwn && !isEmpty) aside.push([name, value]);
      } else if (!isEmpty) {
        event[field] =
          field === 'metadata'
            ? toMetadata(value)
            : field === 'closes' || field === 'saw'
              ? toIds(value)
              : toText(field, value);
        if (event[field] === undefined) return invalid(`${field} has the wrong type. Give it as text.`);
      }
    }
    if (!event.entity_path || !event.change_type) {
      return invalid(`There is no ${event.entity_path ? 'change_type' : 'entity_path'}. Fill it in.`);
    }
    const type = event.entity_type as EntityType | undefined;
    if (type && !ENTITY_TYPES.includes(type.toLowerCase() as EntityType)) aside.push(['original_entity_type', type]);
    if (aside.length > 0) event.metadata = { ...Object.fromEntries(aside), ...(event.metadata as Row) };
    return {
      place,
      event: event as EventInput,
      linked: isOwn,
      extra: extra.length > 0 ? Object.fromEntries(extra) : undefined,
    };
  }
}

function toText(field: string, value: unknown): string | undefined {
  if (typeof value === 'object') return undefined;
  const text = String(value);
  if (field === 'change_type' || field === 'entity_type')
    return TYPES.has(text) ? text : text.trim().replace(/[ -]/g, '_');
  return field === 'id' || field === 'supersedes' || field === 'timestamp' ? text.trim() : text;
}

function toIds(value: unknown): string[] | undefined {
  if (typeof value === 'string') return value.match(/[^\s,;[\]"']+/g) ?? [];
  return Array.isArray(value) && value.every((id) => typeof id === 'string') ? value : undefined;
}

const PYTHON_TOKEN = /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b/g;
const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const LONG_NUMBER = /[:,[]\s*-?[\d.]{17}/;

/** An object, its JSON, or the Python literal that Python Selvedge puts in a CSV. Anything else is kept as it is. */
function toMetadata(value: unknown): Row {
  if (typeof value !== 'string') return isObject(value) ? value : { original_metadata: value };
  if (value === '{}' || value.trim() === '') return {};
  const parsed =
    parseJson(value) ?? (value.startsWith("{'") ? parseJson(value.replace(PYTHON_TOKEN, pythonToJson)) : undefined);
  if (!isObject(parsed)) return { original_metadata: value };
  // Parsing may have rounded such a number.
  return LONG_NUMBER.test(value) ? { ...parsed, original_metadata: value } : parsed;
}

const pythonToJson = (token: string, quoted: string | undefined): string =>
  quoted === undefined
    ? (PYTHON_WORDS[token] ?? token)
    : `"${quoted.replace(/\\.|"/g, (part) => (part === "\\'" ? "'" : part === '"' ? '\\"' : part))}"`;

/** Exports run from the newest to the oldest. Turning them round keeps the order of events that share a time. */
export function oldestFirst(items: ImportItem[], isNewestFirst = false): ImportItem[] {
  const timeOf = (item: ImportItem | undefined): number | undefined =>
    item && 'event' in item ? readInstant(item.event?.timestamp ?? '') : undefined;
  const [first = 0, last = 0] = [items.find(timeOf), items.findLast(timeOf)].map(timeOf);
  if (first < last || (first === last && !isNewestFirst)) return items;
  return [...items.filter((item) => 'skipped' in item), ...items.filter((item) => !('skipped' in item)).reverse()];
}
