import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canonicalPath, inScope } from '../../src/record/entity.ts';
import { normalizeExpiry } from '../../src/record/expiry.ts';
import { normalizeRevisit, parseSince, readInstant } from '../../src/record/time.ts';
import { seeded } from '../helpers/random.ts';

test('a path has one spelling', () => {
  for (const typed of [
    ' src/a.ts ',
    './src/a.ts',
    '.\\src\\a.ts',
    'src//a.ts',
    '././src/./a.ts',
    'src/a.ts/',
    './ src/a.ts',
  ]) {
    assert.equal(canonicalPath(typed), 'src/a.ts', typed);
  }
  assert.equal(canonicalPath('Cafe\u0301'), 'Café');
  for (const blank of ['', ' ', './']) assert.throws(() => canonicalPath(blank), { code: 'bad_input' });
});

for (const [scope, entity_path, entity_type, expected] of [
  ['users', 'users.email', 'other', true],
  ['users', 'users_archive', 'table', false],
  ['src', 'src/a/b.ts', 'file', true],
  ['src/a.ts', 'src/a.ts::f', 'function', true],
  ['a.py', 'a.py::f', 'other', true],
  ['a', 'a.py::f', 'other', false],
  ['a.py::User', 'a.py::User.save', 'function', true],
  ['src/a', 'src/a.ts', 'other', false],
  ['package', 'package.json', 'file', false],
  ['deps/lodash', 'deps/lodash.merge', 'other', false],
  ['Users', 'users.email', 'column', false],
]) {
  test(`${scope} ${expected ? 'covers' : 'does not cover'} ${entity_path}`, () => {
    assert.equal(inScope({ entity_path, entity_type }, scope), expected);
  });
}

test('times denote instants, and UTC where they name no zone', () => {
  for (const typed of [
    '2027-01-02T17:00:00Z',
    '2027-01-02 17:00',
    '2027-01-02T09:00:00-08:00',
    '2027-01-02t18:00:00.000999+0100',
  ]) {
    assert.equal(readInstant(typed), Date.UTC(2027, 0, 2, 17), typed);
  }
  for (const typed of ['2027-02-30', '2027-13-45', '2027-01-32', '01/02/2027', '2027-01-02T25:00', 'yesterday']) {
    assert.equal(readInstant(typed), undefined, typed);
  }
});

test('spans take any case but a bare M', () => {
  assert.equal(parseSince('5m', 0), -300_000);
  assert.equal(parseSince('5MO', 0), -150 * 86_400_000);
  assert.equal(normalizeRevisit('90D'), '90d');
  assert.throws(() => normalizeRevisit('6M'), /ambiguous/);
});

test('expires_when is stored in one spelling, and refused outside its grammar', () => {
  assert.equal(normalizeExpiry('Date: 2027-06-01'), 'date:2027-06-01T00:00:00.000Z');
  assert.equal(normalizeExpiry('entity:./a.ts::f:changes'), 'entity:a.ts::f:changes');
  assert.equal(normalizeExpiry('library:@scope/name >= 1.2'), 'library:@scope/name>=1.2');
  for (const typed of [
    'when django is new enough',
    'date:2027-13-45',
    'entity::changes',
    'library:a>1',
    'library:a>=1.x',
    'manual:',
  ]) {
    assert.throws(() => normalizeExpiry(typed), { code: 'bad_input' }, typed);
  }
});

test('whatever is typed is refused as bad input, or normalized once and for all', () => {
  const random = seeded(2);
  const pieces = [
    'date:',
    'entity:',
    ':changes',
    'library:',
    'manual:',
    '>=',
    '2027',
    '-01',
    '-31',
    'T23',
    ':59',
    '+',
    'Z',
    '.',
    '/',
    '\\',
    ' ',
    'a',
    '9',
    'd',
    'M',
    'mo',
    '\ud800',
    '0000',
  ];
  let accepted = 0;
  for (let round = 0; round < 10_000; round++) {
    const typed = Array.from({ length: 1 + random.below(6) }, () => random.pick(pieces)).join('');
    for (const normalize of [normalizeExpiry, normalizeRevisit, canonicalPath]) {
      let once;
      try {
        once = normalize(typed);
      } catch (error) {
        assert.equal(error.code, 'bad_input', typed);
        continue;
      }
      assert.equal(normalize(once), once, typed);
      accepted++;
    }
  }
  assert.ok(accepted > 5000);
});
