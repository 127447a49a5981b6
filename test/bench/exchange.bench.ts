// Each kind of import into an empty store, and each kind of export.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { ROW_FIELDS } from '../../src/exchange/contents.ts';
import { gitRepo } from '../helpers/sandbox.ts';
import { events } from './corpus.ts';

const EXPORTS = { json: 'own.json', csv: 'own.csv', markdown: 'own.md', 'agent-trace': 'trace.json' };

/** As Python Selvedge holds them: eighteen strings, and no closes or saw. */
const pythonRows = ({ kind, size }) =>
  Array.from(events(kind, size), (event) =>
    Object.fromEntries(ROW_FIELDS.map((field) => [field, event[field] ?? (field === 'metadata' ? '{}' : '')])),
  );

function writeDatabase(path, rows) {
  const database = new sqlite.Database(path);
  database.exec(`CREATE TABLE events (${ROW_FIELDS.map((field) => `"${field}" TEXT`)}); BEGIN`);
  const insert = database.prepare(`INSERT INTO events VALUES (${ROW_FIELDS.map(() => '?')})`);
  for (const row of rows) insert.run(Object.values(row));
  insert.finalize();
  database.exec('COMMIT');
  database.close();
}

/** Files that give ten events each. */
const NINE = [...'abcdefghi'];
const FOLDERS = {
  'SQL migrations': (n) => [
    `${n}_table.sql`,
    `CREATE TABLE t${n} (\n${NINE.map((name) => `  ${name} VARCHAR(80) NOT NULL`).join(',\n')}\n);\n`,
  ],
  'Alembic migrations': (n) => [
    `${n}_table.py`,
    `revision = "r${n}"\ndown_revision = "r${n - 1}"\n\ndef upgrade():\n    op.create_table("t${n}",\n${NINE.map((name) => `        sa.Column("${name}", sa.String(80)),\n`).join('')}    )\n`,
  ],
  ADRs: (n) => [
    `${n}-choice.md`,
    `# Choice ${n}\n\n## Considered Options\n\n${[...NINE, 'z'].map((name) => `* Use ${name}\n`).join('')}\n## Decision Outcome\n\nChosen option: "Use z", because it is last.\n`,
  ],
};

export async function bench(context) {
  const { size } = context;
  const repo = gitRepo();
  const timeImport = async (kind, path, prepare, { count = size, ...row } = {}) => {
    const name = `import ${kind}`;
    if (!context.wants(name)) return;
    prepare(join(repo.path, path));
    await context.time(name, {
      repo,
      cli: ['import', path],
      before: () => rmSync(join(repo.path, '.selvedge'), { recursive: true, force: true }),
      check: ({ stdout }) => assert.match(stdout, new RegExp(`^Added ${count} records`)),
      ...row,
    });
  };
  const goal = size >= 100_000 ? { P: 4 } : undefined;
  const exportTo = (format) => (path) => context.repo.json('export', '--format', format, '-o', path);

  for (const [format, file] of Object.entries(EXPORTS)) {
    await context.time(`export ${format}`, {
      cli: ['export', '--format', format, '-o', join(repo.path, file)],
      check: ({ stdout }) => assert.match(stdout, new RegExp(`^Exported ${size} records`)),
    });
  }
  const writePython = () => repo.write({ 'python.json': JSON.stringify(pythonRows(context).reverse(), null, 2) });
  await timeImport("Python Selvedge's JSON export", 'python.json', writePython, { goal });
  await timeImport('a JSON export', EXPORTS.json, exportTo('json'), { goal });
  await timeImport('JSON Lines', 'own.jsonl', exportTo('jsonl'));
  await timeImport('CSV', EXPORTS.csv, exportTo('csv'));
  await timeImport('Agent Trace', EXPORTS['agent-trace'], exportTo('agent-trace'));
  await timeImport('selvedge.db', 'selvedge.db', (path) => writeDatabase(path, pythonRows(context)));

  const files = Math.ceil(size / 100);
  for (const [kind, fileFor] of Object.entries(FOLDERS)) {
    const entries = Array.from({ length: files }, (_, number) => fileFor(number + 1)).map(([name, text]) => [
      `${kind}/${name}`,
      text,
    ]);
    const commit = () => {
      repo.write(Object.fromEntries(entries)).git('add', kind);
      repo.git('commit', '-q', '-m', `Add ${kind}`);
    };
    await timeImport(`${files} ${kind}`, kind, commit, { count: 10 * files });
  }
  rmSync(repo.path, { recursive: true, force: true });
}
