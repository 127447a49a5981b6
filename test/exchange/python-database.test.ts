import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import sqlite from 'node-sqlite3-wasm';
import { findPythonDatabase } from '../../src/index.ts';
import { tempDir } from '../helpers/sandbox.ts';
import { exchange, on } from './helpers.ts';

const FIRST =
  'id timestamp entity_type entity_path change_type diff reasoning agent session_id git_commit project metadata'.split(
    ' ',
  );
const LATEST = [...FIRST, 'changeset_id', 'revisit_after', 'expires_when', 'supersedes', 'constraint', 'stale_when'];
const LINK = 'seq kind event_id core_hash prev_hash chain_hash canon detail'.split(' ');

const hash = (object) =>
  createHash('sha256')
    .update(JSON.stringify(object, Object.keys({ ...object, ...object.rows?.[0] }).sort()))
    .digest('hex');
const coreOf = (event) =>
  hash(Object.fromEntries(LATEST.filter((name) => name !== 'git_commit').map((name) => [name, event[name] ?? ''])));

/** Each entry is an event, or [kind, detail]. */
function chainOf(entries) {
  let prev = '';
  return entries.map((entry, at) => {
    const [kind, detail] = Array.isArray(entry) ? entry : ['event'];
    const [canon, core] = ['selvedge-chain/1', detail ? hash(detail) : coreOf(entry)];
    const link = {
      seq: at + 1,
      kind,
      event_id: entry.id,
      core_hash: core,
      prev_hash: prev,
      canon,
      detail: JSON.stringify(detail),
    };
    prev = hash({ canon, core, kind, prev, seq: String(at + 1) });
    return { ...link, chain_hash: prev };
  });
}

/** A project whose database was left by a running server: every row is still in the WAL. */
function withDatabase(events, { columns = LATEST, links } = {}) {
  const project = exchange();
  const path = join(tempDir(), 'live.db');
  const database = new sqlite.Database(path);
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF');
  const fill = (table, names, rows) => {
    database.exec(`CREATE TABLE ${table} (${names.map((name) => `"${name}"`)})`);
    const slots = names.map((name) => (name === 'seq' ? '?' : 'CAST(? AS TEXT)'));
    const bytes = (value) => (typeof value === 'string' && value !== '' ? Buffer.from(value) : (value ?? null));
    for (const row of rows)
      database.run(
        `INSERT INTO ${table} VALUES (${slots})`,
        names.map((name) => bytes(row[name])),
      );
  };
  fill('events', columns, events);
  if (links) fill('event_chain', LINK, links);
  project.repo.write({ '.selvedge/old/.keep': '' });
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, join(project.store.dir, `selvedge.db${suffix}`));
  database.close();
  return { ...project, run: () => project.importing(findPythonDatabase(project.store)) };
}

const FULL = on(2, 'reject', {
  entity_type: 'column',
  diff: '+ sso\0TEXT',
  reasoning: 'Größe\n"数据"',
  agent: 'codex',
  session_id: 's',
  git_commit: 'abc1234',
  project: 'shop',
  metadata: '{"b": [1], "a": null}',
  changeset_id: 'c',
  revisit_after: '90d',
  expires_when: 'manual:audit',
  constraint: 'Keep it small',
  stale_when: 'the provider changes',
});
const EVENTS = [on(1, 'add'), FULL, on(3, 'supersede', { supersedes: 'event-2' })];

test('rows in the WAL arrive with every field, and the files stay as they were', async () => {
  const { run, records, store } = withDatabase(EVENTS, { links: chainOf([['genesis', { a: 1 }], ...EVENTS.slice(1)]) });
  const files = () =>
    readdirSync(store.dir)
      .filter((name) => name.includes('.db'))
      .map((name) => [name, readFileSync(join(store.dir, name))]);
  const before = files();
  const { added, chain } = await run();
  assert.deepEqual([added, chain], [3, { status: 'intact', chained: 2, unchained: 1, altered: [], problems: [] }]);
  const { v, seq, prev, hash, ...stored } = records()[1];
  assert.deepEqual(stored, { ...FULL, metadata: { b: [1], a: null }, saw: ['event-1'] });
  assert.deepEqual(files(), before);
  assert.equal((await run()).added, 0);
});

test('the first schema is read, and what no longer fits a field is kept in metadata', async () => {
  const old = on(1, 'tweak', { entity_type: 'widget', metadata: '{broken', timestamp: '2026-01-01T01:00:00+01:00' });
  const { run, records } = withDatabase([old], { columns: FIRST.toReversed() });
  assert.equal((await run()).chain.status, 'absent');
  const [{ change_type, timestamp, metadata }] = records();
  assert.deepEqual([change_type, timestamp], ['modify', '2026-01-01T00:00:00Z']);
  assert.deepEqual(metadata, {
    original_change_type: 'tweak',
    original_entity_type: 'widget',
    original_metadata: '{broken',
  });
});

test('an edited event breaks the chain, and arrives labelled', async () => {
  const { run, records } = withDatabase(EVENTS.with(0, on(1, 'add', { reasoning: 'edited' })), {
    links: chainOf(EVENTS),
  });
  const { chain, warnings } = await run();
  assert.deepEqual(
    [chain.status, chain.altered, records()[0].metadata],
    ['broken', ['event-1'], { python_chain: 'altered' }],
  );
  assert.match(warnings[0], /event event-1 changed/);
});

test('a missing event or link breaks the chain, while a prune or an amend does not', async () => {
  const statusOf = async (events, links) => (await withDatabase(events, { links }).run()).chain.status;
  const moved = on(1, 'add', { entity_path: 'users.moved' });
  const amend = ['amend', { rows: [{ event_id: moved.id, new_core_hash: coreOf(moved) }] }];
  assert.equal(await statusOf(EVENTS.slice(1), chainOf(EVENTS)), 'broken');
  assert.equal(await statusOf(EVENTS, chainOf(EVENTS).toSpliced(1, 1)), 'broken');
  assert.equal(
    await statusOf(
      EVENTS,
      chainOf(EVENTS).map((link) => ({ ...link, canon: 'selvedge-chain/2' })),
    ),
    'unknown',
  );
  assert.equal(
    await statusOf(EVENTS.slice(1), chainOf([...EVENTS, ['tombstone', { count: 1, cumulative_count: 1 }]])),
    'intact',
  );
  assert.equal(await statusOf(EVENTS.with(0, moved), chainOf([...EVENTS, amend])), 'intact');
});

test('no database is found in a project that has none', () => {
  assert.equal(findPythonDatabase(exchange().store), undefined);
});
