// SQL and Alembic migrations: an event for each table, column and index that they change, dated by their commits.
import { basename } from 'node:path';
import { readDdl, type SchemaChange } from '../../recall/ddl/read.ts';
import type { EventInput } from '../../record/draft.ts';
import { derivedId } from '../../record/hash.ts';
import { readInstant, toTimestamp } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import type { ImportItem } from '../importing.ts';
import { isInProject, MiB, readEach, type Source, type SourceFile } from './files.ts';
import { firstCommits } from './first-commits.ts';
import { importedNames } from './moves.ts';

interface Migration {
  file: SourceFile;
  /** Alembic's own id for it. Ids are derived from that, or else from the name under which it was first imported. */
  revision?: string;
  parents: string[];
  changes: SchemaChange[];
  /** What it says of itself. */
  description?: string;
  /** Its own date, for when git has none. */
  time?: number;
}

const AGENT = 'migration-import';
const MAX_DIFF_LENGTH = 4096;
const MAX_SQL_BYTES = 64 * MiB;
const MAX_PYTHON_BYTES = 2 * MiB;
/** `1_a.down.sql`, `down.sql`, Flyway's `U1__a.sql` and Sqitch's `revert/a.sql`. */
const UNDO_FILE = /(^|[/.])(down|undo|rollback)\.sql$|(^|\/)(u[\d._]+__|revert\/)[^/]*$/i;
/** The marks of goose, sql-migrate, dbmate, node-pg-migrate, Play and MyBatis. */
const UNDO_SECTION =
  /^[ \t]*(?:--|#)[ \t-]*(?:\+goose down|\+migrate down|migrate:down|down migration|!downs|\/\/ ?@undo)\b/im;

export async function readMigrations(
  store: Store,
  files: readonly SourceFile[],
  format?: 'sql' | 'alembic',
): Promise<Source> {
  const items: ImportItem[] = [];
  const warnings: string[] = [];
  const isPython = ({ name }: SourceFile): boolean => (format ? format === 'alembic' : /\.py$/i.test(name));
  const migrations = [
    ...sqlMigrations(
      files.filter((file) => !isPython(file)),
      items,
    ),
    ...(await alembicMigrations(files.filter(isPython), items)),
  ];
  const commits = await firstCommits(
    store,
    migrations.map(({ file }) => file),
    warnings,
  );
  const lastChanged = new Map<string, number>();
  const eventsByFile = new Map(migrations.map(({ file, changes }) => [file, changes.flatMap(toEvents)]));
  // Outside the project there is no telling which files are gone, and a file's name may lack its folder.
  const inProject = new Map([...eventsByFile].filter(([file]) => isInProject(store, file.path)));
  const moved = await importedNames(store, AGENT, inProject, commits);
  for (const { file, revision, changes, description, time: ownTime } of migrations) {
    const source = inProject.has(file) ? (moved.get(file) ?? file.name) : identityOf(file.path);
    const identity = revision ?? identityOf(source);
    if (changes.length === 0) items.push({ place: file.name, skipped: 'changes no table, column or index' });
    const commit = commits.get(file);
    const events = eventsByFile.get(file) ?? [];
    // Commits can be authored out of order. A change never predates the one that it builds on.
    const time = events.reduce(
      (latest, { entity_path }) => Math.max(latest, lastChanged.get(entity_path) ?? 0),
      commit?.time ?? ownTime ?? store.now(),
    );
    const why = description || commit?.subject;
    const common = {
      reasoning: why ? `${why} (${file.name})` : `Imported from ${file.name}, which gives no reason.`,
      agent: AGENT,
      git_commit: commit?.id,
      timestamp: toTimestamp(time),
    };
    const repeats = new Map<string, number>();
    for (const event of events) {
      const what = `${event.change_type} ${event.entity_path}`;
      repeats.set(what, (repeats.get(what) ?? 0) + 1);
      lastChanged.set(event.entity_path, time);
      const id = derivedId('migration', identity, what, String(repeats.get(what)));
      items.push({ place: file.name, event: { ...event, ...common, metadata: { ...event.metadata, source }, id } });
    }
  }
  return { items, warnings };
}

/** Prisma and Diesel give each migration a folder, and every file the same name. */
const identityOf = (name: string): string =>
  name
    .split(/[\\/]/)
    .slice(/\d/.test(basename(name)) ? -1 : -2)
    .join('/');

function toEvents({ change_type, entity_type, entity_path, renamed_to, text }: SchemaChange): EventInput[] {
  const sign = /add|create/.test(change_type) ? '+' : /remove|delete/.test(change_type) ? '-' : '~';
  // Every change of a statement carries its text, so a long one is cut, between words.
  const shown = text.length > MAX_DIFF_LENGTH ? `${text.slice(0, text.lastIndexOf(' ', MAX_DIFF_LENGTH) + 1)}…` : text;
  const event = { change_type, entity_type, entity_path, diff: `${sign} ${shown.replace(/\s+/g, ' ')}` };
  return renamed_to
    ? [event, { ...event, change_type: 'create', entity_path: renamed_to, metadata: { renamed_from: entity_path } }]
    : [event];
}

function* sqlMigrations(files: readonly SourceFile[], omitted: ImportItem[]): Generator<Migration> {
  const names = new Set(files.map(({ name }) => name));
  for (const [file, text] of readEach(files, MAX_SQL_BYTES, omitted)) {
    // `1_a_down.sql` undoes `1_a_up.sql`, while `2_count_down.sql` alone is a migration.
    const upName = file.name.replace(/down(?=\.sql$)/i, 'up');
    if (UNDO_FILE.test(file.name) || (upName !== file.name && names.has(upName))) {
      omitted.push({ place: file.name, skipped: 'undoes a migration' });
      continue;
    }
    const comment = /^\s*((?:--.*\n){1,20})/.exec(text)?.[1] ?? '';
    // A tool's marks, such as `+goose Up`, `migrate:up` and Prisma's `CreateTable`, say nothing.
    const prose = comment
      .split('\n')
      .map((line) => line.replace(/^-+/, '').trim())
      .filter((line) => /^\p{L}[^:\s]*:? \S/u.test(line) && !/^(up migration|liquibase|changeset)\b/i.test(line));
    yield {
      file,
      parents: [],
      changes: readDdl(text.split(UNDO_SECTION, 1)[0] ?? ''),
      description: prose.join(' '),
    };
  }
}

async function alembicMigrations(files: readonly SourceFile[], omitted: ImportItem[]): Promise<Migration[]> {
  if (files.length === 0) return [];
  const { readAlembic } = await import('../../recall/ddl/alembic.ts');
  const migrations: Migration[] = [];
  for (const [file, text] of readEach(files, MAX_PYTHON_BYTES, omitted)) {
    if (!/^(async +)?def +upgrade/m.test(text)) {
      omitted.push({ place: file.name, skipped: 'has no upgrade(), so it is not an Alembic migration' });
      continue;
    }
    const { changes, unread, errorAt, revision, parents, docstring = '' } = readAlembic(text);
    const placeOf = placesIn(file, text);
    if (errorAt !== undefined) {
      omitted.push({
        place: placeOf(errorAt),
        skipped: 'This is not valid Python, so operations near it may be missed. Mend it.',
        invalid: true,
      });
    }
    for (const offset of new Set(unread.sort((a, b) => a - b)))
      omitted.push({ place: placeOf(offset), skipped: 'names its table, column or index only when it runs' });
    const description = docstring
      .replace(/^[ \t]*(Revision ID|Revises|Create Date):.*|^empty message$/gim, '')
      .replace(/\s+/g, ' ')
      .trim();
    const time = readInstant(/^Create Date:(.*)/im.exec(docstring)?.[1] ?? '');
    migrations.push({ file, revision, parents, changes, description, time });
  }
  return parentsFirst(migrations);
}

/** Names the line at an offset. Offsets that ascend cost one pass in all. */
function placesIn({ name }: SourceFile, text: string): (offset: number) => string {
  let [line, counted] = [1, 0];
  return (offset) => {
    if (offset < counted) [line, counted] = [1, 0];
    for (; counted < offset; counted++) if (text[counted] === '\n') line++;
    return `${name}:${line}`;
  };
}

/** Alembic's file names start with a random id, so `down_revision` gives the order. */
function parentsFirst(migrations: Migration[]): Migration[] {
  const byRevision = new Map(migrations.map((migration) => [migration.revision, migration]));
  const entered = new Set<Migration>();
  const ordered = new Set<Migration>();
  const stack = migrations.toReversed();
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    entered.add(top);
    const parent = top.parents
      .map((revision) => byRevision.get(revision))
      .find((found) => found && !entered.has(found));
    if (parent) stack.push(parent);
    else ordered.add(stack.pop() as Migration);
  }
  return [...ordered];
}
