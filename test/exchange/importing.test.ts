import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { link } from '../../src/chain/link.ts';
import { priorAttempts, SelvedgeError } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { chained } from '../helpers/store.ts';
import { asWindowsSavesIt, brief, exchange, on } from './helpers.ts';

const outcomes = async (store) =>
  (await priorAttempts(store, { entity_path: 'users.sso' })).result.map(({ id, outcome }) => `${id} ${outcome}`);

test("Python's export keeps its ids and times, gets its links, and adds nothing the second time", async () => {
  const { load, records, store } = exchange();
  const events = [
    on(4, 'supersede', { supersedes: '' }),
    on(3, 'revert'),
    on(2, 'modify'),
    on(1, 'add', { metadata: '{"a":1}' }),
  ];
  assert.equal((await load('old.json', events)).added, 4);
  const [add, , revert, supersede] = records();
  assert.deepEqual([add.id, add.timestamp, add.metadata], ['event-1', events[3].timestamp, { a: 1 }]);
  assert.deepEqual([revert.closes, revert.saw, supersede.supersedes], [['event-2'], ['event-1'], 'event-3']);
  assert.deepEqual(await outcomes(store), ['event-2 reopened']);
  const again = await load('old.json', events);
  assert.deepEqual([again.added, again.skipped[0].reason, again.skipped[0].count], [0, 'already in the log', 4]);
});

test('a supersede with no link re-opens only the latest removal before it', async () => {
  const { load, store } = exchange();
  await load('later.json', [on(6, 'reject')]);
  await load('old.json', [on(1, 'add'), on(2, 'remove'), on(3, 'add'), on(4, 'remove'), on(5, 'supersede')]);
  assert.deepEqual(await outcomes(store), ['event-6 rejected', 'event-3 reopened', 'event-1 reverted']);
});

test('a supersede that names a reverted attempt lifts its revert', async () => {
  const { load, store, records } = exchange();
  await load('old.json', [on(1, 'add'), on(2, 'revert'), on(3, 'supersede', { supersedes: 'event-1' })]);
  assert.deepEqual(await outcomes(store), ['event-1 reopened']);
  assert.equal(records()[2].metadata.original_supersedes, 'event-1');
});

test('events within one millisecond keep the order of their microseconds', async () => {
  const { load, records } = exchange();
  const at = (fraction) => ({ timestamp: `2026-01-01T02:00:00.${fraction}+02:00` });
  await load('old.json', [on(2, 'revert', at('000200')), on(1, 'add', at('000100'))]);
  assert.deepEqual([records()[1].closes, records()[1].timestamp], [['event-1'], '2026-01-01T00:00:00.000200Z']);
});

test('an import in two parts gives the links that live writes gave', async () => {
  for (let seed = 0; seed < 4; seed++) {
    const random = seeded(seed);
    const live = exchange();
    for (let count = 0; count < 25; count++) {
      const type = random.pick(['add', 'add', 'modify', 'remove', 'revert', 'reject', 'supersede', 'rename']);
      const path = random.pick(['t.a', 't.b']);
      const fields = type === 'rename' ? { rename_from: path === 't.a' ? 't.b' : 't.a' } : {};
      await live.log(path, type, fields).catch((error) => assert.match(error.message, /nothing to supersede/));
    }
    const bare = live.records().map(({ closes, saw, supersedes, v, seq, prev, hash, ...event }) => event);
    const copy = exchange();
    await copy.load('first.json', bare.slice(0, 10));
    await copy.load('all.json', bare);
    assert.deepEqual(copy.repo.logLines(), live.repo.logLines());
  }
});

test('secrets are masked and bounds applied, in unknown fields too', async () => {
  const { load, repo, records } = exchange();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const { warnings } = await load('a.json', [
    on(1, 'add', { reasoning: token, note: { token }, diff: 'x'.repeat(70_000) }),
  ]);
  assert.ok(!repo.logLines().join().includes(token));
  assert.match(records()[0].diff, /truncated 4KB\]$/);
  assert.match(warnings.join(), /a\.json item 1: Masked .*github-token/);
});

test('each bad row is named with its line, the others are added, and the exit code is 1', () => {
  const { repo } = exchange();
  const rows = [
    on(1, 'add'),
    on(2, 'ad'),
    on(3, 'add', { timestamp: '01/02/2026' }),
    on(1, 'remove'),
    [],
    on(4, 'add', { diff: {} }),
  ];
  repo.write({ 'a.jsonl': `${rows.map((row) => JSON.stringify(row)).join('\n')}\n\n{"torn` });
  const { status, stdout } = repo.cli('import', 'a.jsonl');
  assert.equal(status, 1);
  for (const expected of [
    /Added 1 record/,
    /:2: Unknown change_type/,
    /:3: Cannot read the timestamp/,
    /:4: Another row/,
    /:5: This is not an object/,
    /:6: diff/,
    /:8: This line is not JSON/,
  ]) {
    assert.match(stdout, expected);
  }
});

test('a condition that cannot be read does not cost the verdict', async () => {
  const { load, records } = exchange();
  const { warnings } = await load('a.json', [on(1, 'reject', { expires_when: 'when it rains' })]);
  assert.deepEqual(records()[0].metadata, { original_expires_when: 'when it rains' });
  assert.match(warnings.join(), /expires_when cannot be read/);
});

test('a dry run lists the events and creates no store', async () => {
  const { load, store } = exchange();
  const { added, events } = await load('a.json', [on(1, 'add'), on(2, 'add', { project: 'own' })], {
    dry_run: true,
    project: 'shop',
  });
  assert.deepEqual([added, events.map(({ project }) => project)], [2, ['shop', 'own']]);
  assert.ok(!existsSync(store.dir));
});

const tombstoneFor = (record) =>
  link(
    { kind: 'tombstone', id: 'stone', removed: [record].map(({ id, seq, prev, hash }) => ({ id, seq, prev, hash })) },
    [record],
  );

test('what a tombstone names does not come back', async () => {
  const { load, repo } = exchange();
  repo.writeLog([JSON.stringify(tombstoneFor(chained([on(1, 'add')])[0]))]);
  const { added, skipped } = await load('a.json', [on(1, 'add')]);
  assert.deepEqual([added, skipped[0].reason], [0, 'pruned or redacted from the log']);
});

test("another project's log is imported as its readers see it, and its edited lines are named", async () => {
  const { load, records } = exchange();
  const [kept, removed] = chained([on(1, 'add'), on(2, 'reject')]);
  const lines = [{ ...kept, reasoning: 'edited' }, removed, tombstoneFor(removed)];
  const { warnings } = await load('other.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'));
  assert.deepEqual(
    records().map(({ id }) => id),
    ['event-1'],
  );
  assert.match(warnings.join(), /other\.jsonl:1: This line does not match its hash/);
});

const CSV =
  'entity_path,change_type,timestamp,reasoning\nusers.sso,add,2026-01-01,"One, two\nthree"\nusers.sso,revert,2026-01-02,Größe\n';
const SAVED = {
  'CRLF and a BOM': asWindowsSavesIt(CSV),
  'UTF-16': Buffer.from(asWindowsSavesIt(CSV), 'utf16le'),
  semicolons: CSV.replace(/,(?! )/g, ';'),
  tabs: CSV.replace(/,(?! )/g, '\t'),
  'spaces after commas': CSV.replace(/,(?! )/g, ', '),
  'other letter case and names': CSV.replace(
    'entity_path,change_type,timestamp',
    'Entity Path,CHANGE-TYPE,Date',
  ).replace('revert', 'Revert'),
  'a title and blank rows': `Decisions, 2026\n\n${CSV.replace('three"\n', 'three"\n,,,\n\n')}`,
  'dates with slashes': CSV.replaceAll('2026-01-0', '2026/1/'),
};

for (const [how, content] of Object.entries(SAVED)) {
  test(`a CSV with ${how} gives the same records as a clean one`, async () => {
    const { load } = exchange();
    const clean = await load('a.csv', CSV, { dry_run: true });
    assert.deepEqual(brief(clean.events), ['add users.sso', 'revert users.sso']);
    assert.deepEqual(await load('a.csv', content, { dry_run: true }), clean);
  });
}

test('dates are read as they are typed, and one that could mean two days is refused', async () => {
  const read = async (...dates) => {
    const csv = `path;type;date\n${dates.map((date) => `a;add;${date}\n`).join('')}`;
    return (await exchange().load('a.csv', csv, { dry_run: true })).events.map(({ timestamp }) =>
      timestamp.slice(0, 16),
    );
  };
  for (const date of ['2.1.2026 13:05', 'Jan 2, 2026 1:05 PM', '2nd January 2026, 13:05 UTC', '2026/1/2 14:05+01:00']) {
    assert.deepEqual(await read(date), ['2026-01-02T13:05'], date);
  }
  assert.deepEqual(await read('02/01/2026', '31/01/2026'), ['2026-01-02T00:00', '2026-01-31T00:00']);
  assert.deepEqual(await read('1/2/2026', '1/31/2026'), ['2026-01-02T00:00', '2026-01-31T00:00']);
  assert.deepEqual(await read('1/2/2026', '30 Feb 2026', '1 Foo 2026'), []);
});

test("a CSV's other columns and Python's literal metadata are kept, and a ragged row is named", async () => {
  const { load, records } = exchange();
  const csv = `entity_path,change_type,kind,metadata\nb,create,ui,"{'renamed_from': ""it's"", 'ok': True}"\n"c\nd",add\ne,add,1,2,3\n`;
  const { skipped } = await load('a.csv', csv);
  assert.deepEqual(records()[0].metadata, { kind: 'ui', renamed_from: "it's", ok: true });
  assert.deepEqual(skipped[0].places, ['a.csv:5']);
});

test('JSON with a BOM, CRLF, other letter case or blank lines reads as clean JSON does', async () => {
  const { load } = exchange();
  const rows = [on(1, 'add'), on(2, 'revert')];
  const { events } = await load('a.json', rows, { dry_run: true });
  const lines = rows.map((row) => JSON.stringify(row)).join('\n\n');
  for (const text of [JSON.stringify(rows, null, 2), lines, lines.replaceAll('entity_path', 'EntityPath')]) {
    assert.deepEqual((await load('b.txt', asWindowsSavesIt(text), { dry_run: true })).events, events);
  }
});

test('a file that cannot be read at all is refused with its cause', async () => {
  const { load, importing } = exchange();
  await assert.rejects(load('a.json', `[\n${JSON.stringify(on(1, 'add'))}\n`), /a\.json.* is not valid JSON/);
  await assert.rejects(load('a.csv', 'name,age\n'), /no header with the columns/);
  await assert.rejects(load('a.csv', 'path,type\na,"add\n'), /quote in row 2 is never closed/);
  await assert.rejects(load('a.csv', Buffer.from('path,type\nö,add', 'latin1')), /not UTF-8/);
  await assert.rejects(load('a.db', 'text'.repeat(500)), /Cannot read a\.db/);
  await assert.rejects(importing('gone.json'), /no file or folder/);
  await assert.rejects(importing('a.csv', { format: 'cvs' }), /Unknown format/);
});

test("another tool's trace gives a modify for each file, once", async () => {
  const { load, records } = exchange();
  const conversations = [{ contributor: { type: 'ai' }, ranges: [{ start_line: 1, end_line: 2 }] }];
  const files = ['src/a.ts', 'src/b.ts'].map((path) => ({ path, conversations }));
  const record = { version: '0.1.0', id: 'trace', timestamp: '2026-01-01T00:00:00Z', tool: { name: 'cursor' }, files };
  await load('one.json', JSON.stringify(record));
  assert.deepEqual(brief(records()), ['modify src/a.ts', 'modify src/b.ts']);
  assert.deepEqual([records()[0].agent, records()[0].metadata.agent_trace.conversations], ['cursor', conversations]);
  assert.equal((await load('bundle.json', JSON.stringify({ records: [record] }))).added, 0);
});

test('mangled rows are imported, reported or refused, and never crash', async () => {
  const { load } = exchange();
  const random = seeded(3);
  const odd = [
    null,
    1,
    true,
    '',
    ' ',
    '\ud800',
    [],
    [1],
    {},
    { a: [] },
    'x',
    [{ path: {} }],
    { 'dev.selvedge': { collapsed: 1, events: [0] } },
  ];
  const names =
    'id timestamp entity_path change_type entity_type metadata closes saw supersedes kind v hash seq files __proto__ diff'.split(
      ' ',
    );
  const row = (day) => ({
    ...on(day, random.pick(['add', 'revert', 'supersede'])),
    ...Object.fromEntries([0, 1, 2].map(() => [random.pick(names), random.pick(odd)])),
  });
  const mangled = () => [...CSV].map((char) => (random.chance(0.02) ? random.pick([...'",;\n\'']) : char)).join('');
  for (let round = 0; round < 60; round++) {
    const rows = Array.from({ length: 20 }, (_, at) => row(at + 1));
    const { added, skipped } = await exchange().load('a.json', rows, { dry_run: round > 10 });
    assert.ok(added + skipped.reduce((sum, { count }) => sum + count, 0) >= rows.length);
    await load('a.csv', mangled(), { dry_run: true }).catch((error) =>
      assert.ok(error instanceof SelvedgeError, error),
    );
  }
});
