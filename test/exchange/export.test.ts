import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { chained } from '../helpers/store.ts';
import { exchange, on } from './helpers.ts';

const COMMIT = 'a1'.repeat(20);
const HUNKS = '@@ -1,2 +3,4 @@\n+a\n@@ -9 +0,0 @@\n-b\n@@ -20 +30 @@\n+c';
const RECORDS = [
  on(1, 'add', { entity_type: 'column', reasoning: '=HYPERLINK("x")', diff: '+ sso TEXT', mood: { sure: [1, null] } }),
  // From another branch: it saw no add, and must not be given one.
  on(2, 'reject', { entity_type: 'column', reasoning: "'@here <img src=x> [a](b)\n# c\u001b[2J", stale_when: 'a;=1' }),
  on(3, 'modify', {
    entity_path: 'src/a.ts::f',
    entity_type: 'function',
    diff: HUNKS,
    agent: 'codex',
    session_id: 'a b',
    git_commit: COMMIT,
  }),
  on(4, 'revert', {
    entity_path: 'src/a.ts::f',
    entity_type: 'function',
    closes: ['event-3'],
    session_id: 'a b',
    git_commit: 'abc1234',
    project: 'shop',
  }),
  on(5, 'reject', { entity_path: 'src/b.ts', entity_type: 'file', metadata: { a: 1 }, expires_when: 'manual:audit' }),
  {
    kind: 'checkpoint',
    task: 'main',
    claims: [{ type: 'fact', id: 'f', text: 'It builds' }],
    timestamp: on(5).timestamp,
    id: 'claim',
  },
];

function filled() {
  const project = exchange();
  project.repo.writeLog(chained(RECORDS).map((record) => JSON.stringify(record)));
  return project;
}

const content = (records) => records.map(({ v, seq, prev, hash, ...fields }) => fields);

for (const format of ['json', 'jsonl']) {
  test(`${format} out and back in gives the same records, with their links, unknown fields and claims`, async () => {
    const source = filled();
    const text = await source.exported({ format });
    const copy = exchange();
    await copy.load('out', text);
    assert.deepEqual(copy.records(), source.records());
    assert.equal((await source.load('out', text)).added, 0);
  });
}

test('JSON is newest first, starts each event with the eighteen fields, and can be filtered', async () => {
  const { exported } = filled();
  const ids = async (input) => JSON.parse(await exported(input)).map(({ id }) => id);
  const text = await exported();
  assert.equal(text, `${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  assert.deepEqual(Object.keys(JSON.parse(text)[1]).slice(0, 5), [
    'id',
    'timestamp',
    'entity_type',
    'entity_path',
    'change_type',
  ]);
  assert.deepEqual(await ids({ limit: 2 }), ['claim', 'event-5']);
  assert.deepEqual(await ids({ entity_path: 'users' }), ['event-2', 'event-1']);
  assert.deepEqual(await ids({ project: 'shop' }), ['event-4']);
  assert.deepEqual(await ids({ since: '2026-02-01' }), []);
});

test('the commit of an event is the one that brought its line', async () => {
  const { repo, log, exported } = exchange();
  await log('a', 'add');
  const commit = repo.commit('Log');
  await log('b', 'add');
  assert.deepEqual(
    JSON.parse(await exported()).map(({ git_commit }) => git_commit),
    ['', commit],
  );
});

test('no CSV cell starts a formula, and importing it gives the text back', async () => {
  const text = await filled().exported({ format: 'csv' });
  const rows = parse(text, { columns: true });
  for (const cell of rows.flatMap(Object.values)) assert.doesNotMatch(cell, /^\s*[=+@-]/);
  assert.deepEqual([Object.keys(rows[0]).length, rows[0].metadata], [18, '{"a":1}']);
  const copy = exchange();
  await copy.load('a.csv', text);
  const texts = (records) =>
    records.slice(0, 5).map(({ reasoning, diff, stale_when }) => [reasoning, diff, stale_when]);
  assert.deepEqual(texts(copy.records()), texts(RECORDS));
  assert.equal(await exchange().exported({ format: 'csv' }), '');
});

/** What the schema of Agent Trace 0.1.0 asks of the fields that are written. */
function assertValidTrace({ version, id, timestamp, vcs, files }) {
  assert.match(version, /^\d+\.\d+\.\d+$/);
  assert.match(id, /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);
  assert.match(timestamp, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/);
  if (vcs) assert.match(`${vcs.type} ${vcs.revision}`, /^git [0-9a-f]{40}$/);
  for (const { path, conversations } of files) {
    assert.equal(typeof path, 'string');
    for (const { url, contributor, ranges } of conversations) {
      assert.match(url, /^urn:[\w:%.-]+$/);
      assert.ok(['human', 'ai', 'mixed', 'unknown'].includes(contributor.type));
      for (const line of ranges.flatMap((range) => [range.start_line, range.end_line]))
        assert.ok(Number.isInteger(line) && line >= 1);
    }
  }
}

test('Agent Trace has ranges only where a diff gives them, and no file for a column or a rejection', async () => {
  const { records } = JSON.parse(await filled().exported({ format: 'agent-trace' }));
  records.forEach(assertValidTrace);
  const [rejected, , modified, , column] = records;
  for (const { files, metadata } of [rejected, column])
    assert.deepEqual([files, metadata['dev.selvedge'].range_unknown], [[], true]);
  assert.deepEqual([modified.files[0].path, modified.vcs.revision], ['src/a.ts', COMMIT]);
  assert.deepEqual(modified.files[0].conversations[0].ranges, [
    { start_line: 3, end_line: 6 },
    { start_line: 30, end_line: 30 },
  ]);
});

test('Agent Trace comes back whole, collapsed by session or not', async () => {
  for (const collapse_by_session of [false, true]) {
    const text = await filled().exported({ format: 'agent-trace', ndjson: true, collapse_by_session });
    const records = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    records.forEach(assertValidTrace);
    assert.equal(records.length, collapse_by_session ? 4 : 5);
    const copy = exchange();
    await copy.load('trace.jsonl', text);
    assert.deepEqual(content(copy.records()), RECORDS.slice(0, 5));
  }
});

test('Markdown sorts entities into sections, and recorded text stays text', async () => {
  const page = await filled().exported({ format: 'markdown' });
  assert.deepEqual(page.match(/^##.*/gm), [
    '## Tried and reverted',
    '### src/a.ts::f',
    '## Considered and rejected',
    '### src/b.ts',
    '## Active decisions',
    '### users.sso',
  ]);
  assert.ok(page.includes(String.raw`&lt;img src=x&gt; \[a\](b) \# c\\u001b\[2J`), page);
});

test('--check is silent on a current page, and shows a diff and leaves the file alone on an old one', async () => {
  const { repo, log } = filled();
  const run = (...flags) => repo.cli('export', '--format', 'markdown', '-o', 'DECISIONS.md', ...flags);
  run();
  const page = repo.read('DECISIONS.md');
  repo.commit('Add the page');
  assert.equal(repo.cli('export', '--format', 'markdown').stdout, page);
  repo.write({ 'DECISIONS.md': page.replaceAll('\n', '\r\n') });
  const { status, stdout, stderr } = run('--check');
  assert.deepEqual([status, stdout, stderr], [0, '', '']);
  await log('deps/redis', 'reject');
  const drift = run('--check');
  assert.equal(drift.status, 1);
  assert.match(drift.stdout, /^\+### deps\/redis$/m);
  assert.equal(repo.read('DECISIONS.md'), page.replaceAll('\n', '\r\n'));
});

test('an export never replaces the log', () => {
  const { repo } = filled();
  assert.equal(repo.cli('export', '-o', '.selvedge/log.jsonl').status, 2);
  assert.equal(repo.logLines().length, RECORDS.length);
});
