import assert from 'node:assert/strict';
import { test } from 'node:test';
import eventSchema from '../../schema/event.json' with { type: 'json' };
import { checkChain } from '../../src/chain/check.ts';
import { graftFor, link } from '../../src/chain/link.ts';
import { plainEventForm } from '../../src/chain/plain-event.ts';
import { canonicalJson, hashRecord, sha256 } from '../../src/record/hash.ts';
import { idKey } from '../../src/record/keys.ts';
import { parseLineQuickly } from '../../src/record/line.ts';
import { seeded } from '../helpers/random.ts';
import { chained } from '../helpers/store.ts';

const events = (count, parents = []) =>
  chained(
    Array.from({ length: count }, (_, at) => ({ change_type: 'add', entity_path: `é/${at}` })),
    parents,
  );

/** Findings as "code line", for files given as lists of records or texts. */
function check(log, incoming = []) {
  const lines = Object.entries({ 'log.jsonl': log, 'incoming/a.jsonl': incoming })
    .flatMap(([file, items]) =>
      items.map((item, at) => ({ file, line: at + 1, text: typeof item === 'string' ? item : JSON.stringify(item) })),
    )
    .map((line, position) => ({ ...line, position }));
  return checkChain(lines, (position) => lines[position].text).findings;
}
const codes = (...files) => check(...files).map(({ code, line }) => `${code} ${line}`);

const tombstoneFor = (records, heads) =>
  link(
    { kind: 'tombstone', id: 'tomb', removed: records.map(({ id, seq, prev, hash }) => ({ id, seq, prev, hash })) },
    heads,
  );

test('changing, dropping or doubling any one character of any line is found on that line', () => {
  const lines = events(3).map((record) => JSON.stringify(record));
  assert.deepEqual(codes(lines), []);
  for (const [at, line] of lines.entries()) {
    for (let column = 0; column < line.length; column++) {
      const flipped = String.fromCharCode(line.charCodeAt(column) ^ 1);
      for (const put of [flipped, '', line[column].repeat(2)]) {
        const text = line.slice(0, column) + put + line.slice(column + 1);
        const found = check(lines.with(at, text)).filter(
          (finding) => finding.line === at + 1 && finding.code !== 'future',
        );
        assert.notEqual(found.length, 0, text);
      }
    }
  }
});

test('deleting any line but the last is found at its child', () => {
  const records = events(5);
  for (let at = 0; at < 4; at++) assert.deepEqual(codes(records.toSpliced(at, 1)), [`missing_parent ${at + 1}`]);
  assert.deepEqual(codes(records.slice(0, -1)), []);
});

test('every other order of a chain is found', () => {
  const orders = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
  for (const order of orders(events(4)).slice(1)) {
    assert.deepEqual(new Set(check(order).map(({ code }) => code)), new Set(['parent_below']));
  }
});

test('an edit whose hash was computed again is found at its child', () => {
  const records = events(3);
  const edited = { ...records[1], entity_path: 'other' };
  assert.deepEqual(codes(records.with(1, { ...edited, hash: hashRecord(edited) })), ['missing_parent 3']);
});

test('a seq that does not follow the parents is found', () => {
  const [first] = events(1);
  assert.deepEqual(codes([first, ...events(1, [{ ...first, seq: 5 }])]), ['wrong_seq 2']);
});

test('any order that keeps parents first verifies, with merges and repeated lines', () => {
  for (let seed = 0; seed < 50; seed++) {
    const random = seeded(seed);
    const records = events(1);
    for (let count = 0; count < 12; count++)
      records.push(...events(1, [...new Set([random.pick(records), random.pick(records)])]));
    const lines = records.toSorted((a, b) => a.seq - b.seq || random.next() - 0.5);
    assert.deepEqual(codes([...lines, random.pick(lines)]), [], `seed ${seed}`);
  }
});

test('a tombstone accounts for the lines that it names, unless it was edited', () => {
  const [a, b, c, d] = events(4);
  const tombstone = tombstoneFor([b, c], [d]);
  assert.deepEqual(codes([a, d, tombstone]), []);
  assert.deepEqual(codes([a, d, tombstone, b]), []);
  assert.deepEqual(codes([d, tombstone]), ['missing_parent 2']);
  assert.deepEqual(codes([a, d, { ...tombstone, reason: 'added' }]), ['missing_parent 2', 'edited 3']);
});

test('a graft excuses its own edge and no other', () => {
  const [a, b, c] = events(3);
  const [sibling] = events(1, [b]);
  assert.deepEqual(codes([a, c, graftFor(c.hash, b.hash)]), []);
  assert.deepEqual(codes([a, c, graftFor(c.hash, b.hash), b]), []);
  assert.deepEqual(codes([a, c, sibling, graftFor(c.hash, b.hash)]), ['missing_parent 3']);
  assert.deepEqual(codes([a, c, { ...graftFor(c.hash, a.hash), parent: b.hash }]), ['missing_parent 2', 'edited 3']);
});

test('one id with two contents is a twin, and with two places in the chain is not', () => {
  const [a, b] = events(2);
  const { v, seq, prev, hash, ...fields } = a;
  assert.deepEqual(codes([a, b, link(fields, [b])]), []);
  assert.deepEqual(codes([a, b, link({ ...fields, reasoning: 'else' }, [b])]), ['twin 3']);
});

test('later formats and unknown kinds are verified, and lines typed by hand are unchained', () => {
  const [a] = events(1);
  const later = { id: 'later', shape: [1], v: 2, seq: 2, prev: [a.hash] };
  later.hash = hashRecord(later);
  assert.deepEqual(codes([a, later, link({ kind: 'novel', id: 'n' }, [later])]), ['future 2']);
  assert.deepEqual(codes([a, { ...later, shape: [2] }]), ['future 2', 'edited 2']);
  assert.deepEqual(codes([a, { change_type: 'add', entity_path: 'x' }, '[]', '{"a":1}']), [
    'unchained 2',
    'not_json 3',
    'not_a_record 4',
  ]);
});

test('a damaged line is named by what can still be read of it', () => {
  const [record] = events(1);
  const [{ code, seq, id, entity }] = check([JSON.stringify(record).slice(0, -20)]);
  assert.deepEqual([code, seq, id, entity], ['not_json', 1, record.id, record.entity_path]);
});

test('a repeated key is damage even though the hash matches', () => {
  const line = JSON.stringify(events(1)[0]);
  assert.deepEqual(codes([line.replace('{', '{"change_type":"reject",')]), ['ambiguous 1']);
});

test("a missing parent is outside an incoming file unless a line's place in it is empty", () => {
  const [a, b, c, d] = events(4);
  assert.deepEqual(codes([b], [a]), []);
  assert.deepEqual([check([a], [c, d])[0].outside, check([a], [b, d])[0].outside], [true, false]);
  const [cousin] = events(1, [b]);
  for (const above of [cousin, graftFor(b.hash, a.hash)]) assert.equal(check([a, b], [above, d])[0].outside, true);
});

test("findings come once each, and the log's before those of incoming files", () => {
  const [a, , c] = events(3);
  assert.deepEqual(codes([a, c, c], ['torn']), ['missing_parent 2', 'not_json 1']);
});

test('a report holds the hashes of lines and of removed lines, and no others', () => {
  const [a, b, c] = events(3);
  const lines = [a, tombstoneFor([b], [b])].map((record, position) => ({
    file: 'log.jsonl',
    line: position + 1,
    text: JSON.stringify(record),
    position,
  }));
  const { holds } = checkChain(lines, (position) => lines[position].text);
  assert.deepEqual(
    [a, b, c].map(({ hash }) => holds(hash)),
    [true, true, false],
  );
});

test('where the short cut gives a form, it is the canonical one, and the line has one meaning', () => {
  const random = seeded(1);
  const pieces = ['a', '"', '\\', '\n', '/', ',', '}', ']', '":"', 'é', '🔥', '\x01', '\u2028', '"v":1,', ' '];
  const spoilers = ['\\u0061', '\\/', '\\ud800', ' ', '0', '.0', '"agent":"x",', '"v":1,', '"'];
  const text = () => Array.from({ length: random.below(5) }, () => random.pick(pieces)).join('');
  let taken = 0;
  for (let round = 0; round < 5000; round++) {
    const fields = Object.entries(eventSchema.properties)
      .filter(([, { type }]) => type !== 'object' && random.chance(0.3))
      .map(([name, { type }]) => [name, type === 'array' ? [text(), text()] : text()]);
    let line = JSON.stringify(link(Object.fromEntries(fields), events(random.below(3))));
    const at = random.below(line.length);
    if (round % 2) line = (line.slice(0, at) + random.pick(spoilers) + line.slice(at)).toWellFormed();
    const form = plainEventForm(line);
    if (form === undefined || parseLineQuickly(line) === 'not_json') continue;
    assert.equal(JSON.stringify(JSON.parse(line)), line);
    assert.equal(form, canonicalJson(JSON.parse(line), ['hash']));
    taken++;
  }
  assert.ok(taken > 500, `${taken}`);
});

test('ids that share an index key are told apart', () => {
  const byKey = new Map();
  let id = '';
  for (let number = 0; !byKey.has(idKey(id)); number++) {
    byKey.set(idKey(id), id);
    id = sha256(`${number}`);
  }
  const ids = [byKey.get(idKey(id)), id, id];
  assert.deepEqual(codes(chained(ids.map((id, at) => ({ change_type: 'add', entity_path: `${at}`, id })))), ['twin 3']);
});
