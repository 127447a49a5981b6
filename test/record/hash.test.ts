import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { graftFor, link } from '../../src/chain/link.ts';
import { canonicalJson, derivedId, hashRecord, sameContent } from '../../src/record/hash.ts';

test('members sort by UTF-16 code unit, at every depth', () => {
  const value = { '\uff5e': 1, '😀': 2, b: { 10: 1, 9: 2, A: [{ z: 0, a: null }] }, '': true };
  assert.equal(canonicalJson(value), '{"":true,"b":{"10":1,"9":2,"A":[{"a":null,"z":0}]},"😀":2,"\uff5e":1}');
});

test('numbers and strings take their shortest form', () => {
  const parsed = JSON.parse('[1.50, 1E21, 0.0000001, -0, 100e-2, "\\u00e9\\/\\u000a\\u001F\\u007f"]');
  assert.equal(canonicalJson(parsed), '[1.5,1e+21,1e-7,0,1,"é/\\n\\u001f\u007f"]');
});

test('the hash covers every field but itself, a nested "hash" and "__proto__" included', () => {
  const record = JSON.parse('{"id":"a","__proto__":{"hash":"x"},"hash":"ignored"}');
  const expected = createHash('sha256').update('{"__proto__":{"hash":"x"},"id":"a"}').digest('hex');
  assert.equal(hashRecord(record), expected);
});

test('a record goes one below its deepest parent, and names them in order', () => {
  const record = link({ id: 'a' }, [
    { hash: 'ff', seq: 7 },
    { hash: '00', seq: 2 },
  ]);
  assert.deepEqual([record.seq, record.prev], [8, ['00', 'ff']]);
});

test('one record chained in two places has the same content and another hash', () => {
  const [here, there] = [link({ id: 'a' }, []), link({ id: 'a' }, [{ hash: '00', seq: 1 }])];
  assert.ok(sameContent(here, there));
  assert.notEqual(here.hash, there.hash);
  assert.ok(!sameContent(here, link({ id: 'a', reasoning: 'more' }, [])));
});

test('derived ids are UUIDs that depend on where their parts divide', () => {
  assert.match(derivedId('a', 'b'), /^[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
  assert.notEqual(derivedId('ab', 'c'), derivedId('a', 'bc'));
});

test('a graft has no parent and no clock', () => {
  const { id, hash, ...fields } = graftFor('child', 'parent');
  assert.deepEqual(fields, { kind: 'graft', child: 'child', parent: 'parent', v: 1, seq: 1, prev: [] });
  assert.equal(id, derivedId('graft', 'child', 'parent'));
});
