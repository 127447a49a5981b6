// Python Selvedge's selvedge.db, of any schema version. SQLite writes even to read a WAL, so it is given a copy.
import { chmodSync, copyFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { CHANGE_TYPES } from '../../record/draft.ts';
import { SelvedgeError } from '../../record/error.ts';
import { lookAt } from '../../store/locate.ts';
import type { ImportItem } from '../importing.ts';
import { MiB, refuseLarger, type Source, type SourceFile } from './files.ts';
import { checkPythonChain, type PythonChain } from './python-chain.ts';
import { type Row, RowReader } from './rows.ts';

const MAX_DATABASE_BYTES = 1024 * MiB;
const COPY_ATTEMPTS = 5;

export function readPythonDatabase(file: SourceFile): Source & { chain: PythonChain } {
  const { events, links } = readTables(file);
  const chain = checkPythonChain(events, links);
  const altered = new Set(chain.altered);
  const reader = new RowReader('metadata');
  const warnings: string[] = [];
  if (chain.status === 'broken') {
    const more = chain.problems.length > 3 ? `; and ${chain.problems.length - 3} more` : '';
    warnings.push(
      `The chain of ${file.name} is broken: ${chain.problems.slice(0, 3).join('; ')}${more}. Events are read as they now are.`,
    );
  }
  const toItem = (row: Row): ImportItem => {
    const type = String(row.change_type).trim().toLowerCase();
    // Early versions stored any word as the type.
    const unknownType = !CHANGE_TYPES.some((known) => known === type) && {
      change_type: 'modify',
      original_change_type: row.change_type,
    };
    const label = altered.has(String(row.id)) && { python_chain: 'altered' };
    return reader.read({ ...row, ...unknownType, ...label }, `${file.name} event ${row.id}`);
  };
  return { items: events.map(toItem), warnings, chain };
}

function readTables(file: SourceFile): { events: Row[]; links: Row[] } {
  const folder = mkdtempSync(join(tmpdir(), 'selvedge-import-'));
  let database: sqlite.Database | undefined;
  try {
    database = new sqlite.Database(copyAtRest(file, join(folder, 'copy.db')), { fileMustExist: true });
    // Without shared memory, SQLite reads a WAL only under an exclusive lock.
    database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF');
    const tables = database.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name);
    if (!tables.includes('events')) {
      throw new SelvedgeError(
        'bad_input',
        `${file.name} has no table of events. If it was copied, copy its -wal file too.`,
      );
    }
    return {
      events: rowsOf(database, 'events', 'rowid'),
      links: tables.includes('event_chain') ? rowsOf(database, 'event_chain', 'seq') : [],
    };
  } catch (cause) {
    if (!(cause instanceof sqlite.SQLite3Error)) throw cause;
    throw new SelvedgeError(
      'bad_input',
      `Cannot read ${file.name} (${cause.message}). Import a backup or a JSON export of it.`,
      { cause },
    );
  } finally {
    database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function rowsOf(database: sqlite.Database, table: string, order: string): Row[] {
  const names = database
    .all('SELECT name FROM pragma_table_info(?)', table)
    .map(({ name }) => `"${String(name).replaceAll('"', '""')}"`);
  // The library ends text at a NUL, so text that holds one is fetched as bytes.
  const columns = names.map(
    (name) => `iif(instr(CAST(${name} AS BLOB), x'00'), CAST(${name} AS BLOB), ${name}) AS ${name}`,
  );
  return database.all(`SELECT ${columns.join()} FROM ${table} ORDER BY ${order}`).map(withText);
}

/** Any column can hold a blob or a 64-bit integer, whatever its declared type. */
function withText(row: Row): Row {
  for (const name in row) {
    const value = row[name];
    if (value instanceof Uint8Array) row[name] = Buffer.from(value).toString();
    else if (typeof value === 'bigint') row[name] = String(value);
  }
  return row;
}

/** Copies the database and its WAL as they were at one moment. */
function copyAtRest({ path, name }: SourceFile, copy: string): string {
  const suffixes = ['', '-wal'];
  const state = (): string =>
    suffixes
      .map((suffix) => lookAt(path + suffix, statSync))
      .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
      .join();
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const before = state();
    for (const suffix of suffixes) {
      rmSync(copy + suffix, { force: true });
      if (!lookAt(path + suffix)?.isFile()) continue;
      refuseLarger({ path: path + suffix, name: name + suffix }, MAX_DATABASE_BYTES);
      copyFileSync(path + suffix, copy + suffix);
      chmodSync(copy + suffix, 0o600);
    }
    if (state() === before) return copy;
  }
  throw new SelvedgeError(
    'busy',
    `${name} keeps changing while it is read. Stop Python Selvedge's server and try again.`,
  );
}
