// Importing a file or a folder: tell its format, read it, and hand what it holds to the pipeline.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import type { Answer } from '../operations/reading.ts';
import { SelvedgeError } from '../record/error.ts';
import { parseChoice } from '../record/suggest.ts';
import { lookAt, realPath, type Store } from '../store/locate.ts';
import { type Imported, type ImportOptions, importItems } from './importing.ts';
import { filesUnder, MiB, readText, type Source, type SourceFile, sourceFile } from './sources/files.ts';
import type { PythonChain } from './sources/python-chain.ts';

const IMPORT_FORMATS = ['auto', 'json', 'jsonl', 'csv', 'agent-trace', 'sqlite', 'sql', 'alembic', 'adr'] as const;
type Format = Exclude<(typeof IMPORT_FORMATS)[number], 'auto'>;

export interface ImportFileInput extends ImportOptions {
  /** A file, or a folder of migrations or decision records. */
  path: string;
  /** json, jsonl, csv, agent-trace, sqlite, sql, alembic or adr. Default: told from the name and the first bytes. */
  format?: string;
}

export interface ImportedFile extends Imported {
  /** For a database of Python Selvedge: the state of its own chain. */
  chain?: PythonChain;
}

type FileSource = Source & Pick<ImportedFile, 'chain'>;

const MAX_TEXT_BYTES = 500 * MiB;
const FORMAT_OF_EXTENSION = new Map<string, Format>([
  ['.sql', 'sql'],
  ['.ddl', 'sql'],
  ['.py', 'alembic'],
  ['.md', 'adr'],
  ['.markdown', 'adr'],
  ['.csv', 'csv'],
  ['.tsv', 'csv'],
  ['.json', 'json'],
  ['.jsonl', 'json'],
  ['.ndjson', 'json'],
  ['.db', 'sqlite'],
]);

const formatByName = ({ name }: SourceFile): Format | undefined => FORMAT_OF_EXTENSION.get(extname(name).toLowerCase());

/** Adds the history in a file or a folder to the log. Importing it again adds only what is new. The source is only read. */
export async function importFile(store: Store, input: ImportFileInput): Promise<Answer<ImportedFile>> {
  const named = parseChoice('format', input.format ?? 'auto', IMPORT_FORMATS);
  const format = named === 'auto' ? undefined : named;
  const path = realPath(resolve(store.cwd, input.path));
  const stats = lookAt(path, statSync);
  if (!stats?.isFile() && !stats?.isDirectory()) {
    throw new SelvedgeError('not_found', `There is no file or folder at ${input.path}. Check the path.`);
  }
  const source: FileSource = await (stats.isFile()
    ? readFile(store, sourceFile(store, path), format)
    : readFolder(store, path, format));
  const { result, warnings } = await importItems(store, source.items, input);
  if (source.items.length === 0) warnings.push(`${input.path} holds no records.`);
  return {
    result: { ...result, ...(source.chain && { chain: source.chain }) },
    warnings: [...(source.warnings ?? []), ...warnings],
  };
}

async function readFile(store: Store, file: SourceFile, given?: Format): Promise<FileSource> {
  const format = given ?? (isSqlite(file.path) ? 'sqlite' : formatByName(file));
  if (format === 'sqlite') return (await import('./sources/python-database.ts')).readPythonDatabase(file);
  if (format === 'adr') return (await import('./sources/adrs.ts')).readAdrs(store, [file]);
  if (format === 'sql' || format === 'alembic')
    return (await import('./sources/migrations.ts')).readMigrations(store, [file], format);
  const text = readText(file, MAX_TEXT_BYTES);
  return format === 'csv' || (!format && !/^\s*[[{]/.test(text))
    ? (await import('./sources/csv.ts')).readCsv(text, file.name)
    : (await import('./sources/json.ts')).readJson(text, file.name);
}

async function readFolder(store: Store, path: string, given?: Format): Promise<Source> {
  const all = filesUnder(store, path);
  const filesIn = (...formats: Format[]): SourceFile[] =>
    all.filter((file) => formats.some((format) => format === formatByName(file) && format === (given ?? format)));
  const [migrations, adrs] = [filesIn('sql', 'alembic'), filesIn('adr')];
  if (migrations.length + adrs.length === 0) {
    const sought = given
      ? `${given} files that can be imported together`
      : 'migrations (.sql, .py) or decision records (.md)';
    throw new SelvedgeError('bad_input', `${path} holds no ${sought}. Name one file, or another folder.`);
  }
  const sources = [
    ...(migrations.length > 0
      ? [await (await import('./sources/migrations.ts')).readMigrations(store, migrations)]
      : []),
    ...(adrs.length > 0 ? [await (await import('./sources/adrs.ts')).readAdrs(store, adrs)] : []),
  ];
  return {
    items: sources.flatMap(({ items }) => items),
    warnings: [...new Set(sources.flatMap(({ warnings = [] }) => warnings))],
  };
}

function isSqlite(path: string): boolean {
  const start = Buffer.alloc(16);
  const fd = openSync(path, 'r');
  try {
    readSync(fd, start);
  } finally {
    closeSync(fd);
  }
  return start.toString('latin1') === 'SQLite format 3\0';
}
