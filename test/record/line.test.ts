import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canonicalJson, isIntact } from '../../src/record/hash.ts';
import { formatLine, MAX_LINE_BYTES, parseLine } from '../../src/record/line.ts';
import { seeded } from '../helpers/random.ts';
import { chained } from '../helpers/store.ts';

const event = (extra) => `{"change_type":"add","entity_path":"a","id":"x"${extra}}`;

for (const [damage, lines] of Object.entries({
  conflict_marker: ['<<<<<<< HEAD', '=======', '||||||| base', '>>>>>>> theirs'],
  not_json: ['{"change_type":"add","enti', 'hello', '[1]', 'null'],
  not_a_record: [
    '{}',
    '{"change_type":"banana","entity_path":"a"}',
    event(',"reasoning":5'),
    event(',"hash":"a"'),
    '{"kind":7}',
    '{"kind":"graft"}',
  ],
  ambiguous: [
    event(',"id":"y"'),
    event(',"\\u0069d":"y"'),
    event(',"metadata":{"a":1,"a":1}'),
    event(',"reasoning":"\\ud800"'),
    event(',"reasoning":"\\uDC00 x"'),
    event(',"n":9007199254740993'),
    event(',"n":1e999'),
    event(',"n":1e-999'),
  ],
  too_large: [
    event(`,"diff":"${'x'.repeat(MAX_LINE_BYTES)}"`),
    event(`,"a":${'['.repeat(100_000)}${']'.repeat(100_000)}`),
  ],
})) {
  test(`lines that are damaged as ${damage}`, () => {
    for (const line of lines) assert.equal(parseLine(line), damage, line.slice(0, 80));
  });
}

test('other spellings of one meaning are no damage', () => {
  for (const extra of [
    ', "n" : 1.50',
    ',"n":1E2',
    ',"n":-0.0',
    ',"r":"\\ud83d\\ude00"',
    ',"r":"\\\\ud800 {\\"id\\":1"',
    ',"a":{"id":1},"b":[{"id":1},{"id":1}]',
  ]) {
    assert.equal(parseLine(event(extra)).id, 'x', extra);
  }
});

test('unknown kinds and later formats are records', () => {
  assert.equal(parseLine('{"kind":"note","id":"x"}').kind, 'note');
  assert.equal(parseLine('{"change_type":{},"id":"x","v":2,"seq":1,"prev":[],"hash":"h"}').v, 2);
});

test('a line typed without an id gets one that depends on its content alone', () => {
  const typed = parseLine('{"change_type":"reject","entity_path":"a"}');
  assert.equal(parseLine('{ "entity_path": "a", "change_type": "reject" }').id, typed.id);
  assert.notEqual(parseLine('{"change_type":"reject","entity_path":"b"}').id, typed.id);
});

test('control and bidi characters are written escaped, and read back unchanged', () => {
  const [record] = chained([{ change_type: 'add', entity_path: 'a', reasoning: '\x1b[2J\u202eabc\u0085\u2028é' }]);
  const line = formatLine(record);
  assert.ok(line.includes('\\u001b[2J\\u202eabc\\u0085\\u2028é'));
  assert.deepEqual(parseLine(line), record);
});

test('what no reader would accept is not written', () => {
  const base = { change_type: 'add', entity_path: 'a', id: 'x' };
  assert.throws(() => formatLine({ ...base, diff: 'é'.repeat(MAX_LINE_BYTES / 2) }), { code: 'too_large' });
  assert.throws(() => formatLine({ ...base, diff: '\ud800' }), { code: 'bad_input' });
  assert.throws(() => formatLine({ ...base, closes: 'x' }), { code: 'bad_input' });
});

test('a mangled line is damage, or fails its hash, or means exactly what it meant', () => {
  const random = seeded(1);
  const [record] = chained([
    { change_type: 'reject', entity_path: 'a/é', reasoning: 'No "quotes"\n', metadata: { n: [1.5] } },
  ]);
  const pieces = [...'"\\{}[],: 01e.-u', '\\ud800', '"id":1,', '__proto__'];
  for (let round = 0; round < 20_000; round++) {
    let line = formatLine(record);
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      const at = random.below(line.length);
      line = line.slice(0, at) + (random.chance(0.7) ? random.pick(pieces) : '') + line.slice(at + random.below(3));
    }
    const parsed = parseLine(line.trim());
    if (typeof parsed === 'object' && isIntact(parsed))
      assert.equal(canonicalJson(parsed), canonicalJson(record), line);
  }
});
