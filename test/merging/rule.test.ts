// The merge rule on bytes. The numbers are those of src/chain/merge.ts.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { checkChain } from '../../src/chain/check.ts';
import { graftFor, link } from '../../src/chain/link.ts';
import { mergeLogs } from '../../src/chain/merge.ts';
import { contestedBy } from '../../src/operations/merging/contested.ts';
import { seeded } from '../helpers/random.ts';
import { chained } from '../helpers/store.ts';

const add = (entity_path, fields) => ({ change_type: 'add', entity_path, reasoning: 'because', ...fields });
const below = (parent, ...paths) =>
  chained(
    paths.map((path) => add(path)),
    parent ? [parent] : [],
  );
const text = (line) => (typeof line === 'string' ? line : JSON.stringify(line));
const file = (lines) => (Buffer.isBuffer(lines) ? lines : Buffer.from(lines.map((line) => `${text(line)}\n`).join('')));
const edited = (record) => ({ ...record, reasoning: 'something else' });
const tombstone = (parent, ...records) =>
  link({ kind: 'tombstone', removed: records.map(({ id, seq, prev, hash }) => ({ id, seq, prev, hash })), id: 't' }, [
    parent,
  ]);

function merge(...sides) {
  const merged = mergeLogs(...sides.map(file));
  const bytes = Buffer.concat(merged.content.map((part) => Buffer.from(part)));
  const lines = bytes
    .toString()
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return { merged, bytes, lines, damage: merged.damage };
}

function assertMerge(base, ours, theirs, expected, findings = []) {
  const { merged, bytes, lines, damage } = merge(base, ours, theirs);
  assert.deepEqual(damage, []);
  assert.equal(bytes.toString(), file(expected).toString());
  assert.deepEqual(
    merged.lines.map((line) => line.text),
    lines.slice(0, lines.length - merged.grafts),
  );
  const checked = lines.map((text, position) => ({ file: 'log', line: position + 1, text, position }));
  assert.deepEqual(
    checkChain(checked, (position) => lines[position]).findings.map(({ code }) => code),
    findings,
  );
}

const [a, b, c] = below(undefined, 'a', 'b', 'c');
const [x, y] = below(b, 'x', 'y');
const [o] = below(a, 'o');

describe('1. our lines', () => {
  test('stay when theirs lacks them, as in a revert', () => assertMerge([a, b], [a, b, c], [a], [a, b, c]));

  test('keep their bytes', () => {
    const ours = Buffer.from(`\uFEFF${text(a)}\r\n\r\n ${text(b)}\r\n${text(c)}`);
    assert.deepEqual(merge([a, b], ours, [a, b, x]).bytes, Buffer.concat([ours, file(['', x])]));
  });
});

describe('2. their new lines', () => {
  test('follow ours', () => assertMerge([a, b], [a, b, c], [a, b, x, y], [a, b, c, x, y]));
  test('come from an empty base', () => assertMerge([], [a, b], [a, o], [a, b, o]));
  test('come once', () => assertMerge([a, b], [a, b, x], [a, b, x, y, y, a], [a, b, x, y]));

  test('are known whatever their layout', () => {
    const relaid = (record) =>
      JSON.stringify(Object.fromEntries(Object.entries(record).reverse()), null, 1).replaceAll('\n', '');
    const theirs = Buffer.from(`\uFEFF${[a, b, c].map(relaid).join('\r\n')}\r\n\r\n${text(x)}`);
    assertMerge([a, b], [a, b, c], theirs, [a, b, c, x]);
  });

  test('may be unchained, of an unknown kind, or of a later format', () => {
    const typed = add('typed');
    const odd = link({ kind: 'later', id: 'k' }, [b]);
    assertMerge([a, b], [a, b, c], [a, b, typed, odd], [a, b, c, typed, odd], ['unchained']);
  });
});

describe('3. a tombstone', () => {
  const gone = tombstone(b, a);
  test('of theirs removes a line that all three files begin with', () =>
    assertMerge([a, b], [a, b, c], [a, b, gone], [b, c, gone]));
  test('of ours keeps their line out', () => assertMerge([b, gone], [b, gone, c], [a, b], [b, gone, c]));
  test('that all three files begin with still counts', () =>
    assertMerge([b, gone], [b, gone, c], [b, gone, a, x], [b, gone, c, x]));
  test('that stays behind in base removes nothing', () => assertMerge([b, gone], [a, b], [b, gone, x], [a, b, x]));

  test('that was edited removes nothing', () => {
    const forged = { ...gone, reason: 'typed' };
    assertMerge([a, b, forged], [a, b, forged, c], [a, b, forged, x], [a, b, forged, c, x], ['edited']);
  });
});

describe('4. a graft', () => {
  test('excuses a parent that stayed in base', () =>
    assertMerge([a, b, x], [a, b, c], [a, b, x, y], [a, b, c, y, graftFor(y.hash, x.hash)]));

  test('is not doubled when that parent arrives', () => {
    const ours = [a, b, c, y, graftFor(y.hash, x.hash)];
    assertMerge([a, b], ours, [a, b, x, y], [...ours, x]);
  });

  test('excuses a parent that arrives below its child', () =>
    assertMerge([a, b], [a, b, y], [a, b, x, y], [a, b, y, x, graftFor(y.hash, x.hash)]));

  test("excuses the parent of a picked tombstone's line", () => {
    const gone = tombstone(b, y);
    assertMerge([a, b, x, y], [a, b], [a, b, x, gone], [a, b, gone, graftFor(y.hash, x.hash)]);
  });

  test('comes along with its child from base', () => {
    const graft = graftFor(y.hash, x.hash);
    assertMerge([a, b, graft], [a, b, c], [a, b, graft, y], [a, b, c, y, graft]);
  });

  test('excuses a parent that arrives below the place that its child takes', () =>
    assertMerge([a, edited(c)], [a, edited(c)], [a, edited(c), b, c], [a, c, b, graftFor(c.hash, b.hash)]));

  test('is not made for a parent or a child that a tombstone removes', () => {
    assertMerge([a, b], [a], [a, x, tombstone(x, b)], [a, x, tombstone(x, b)]);
    assertMerge([a], [a, c], [a, b, tombstone(c, c)], [a, b, tombstone(c, c)]);
  });

  test('is not made for a parent that nobody had', () =>
    assertMerge([a, b], [a, b, c], [a, b, y], [a, b, c, y], ['missing_parent']));
});

describe('5. a valid line', () => {
  test('takes the place of an edited one', () =>
    assertMerge([edited(a), b], [edited(a), b, c], [a, b, x], [a, b, c, x]));
  test('does so from below it', () => assertMerge([edited(a), b], [edited(a), b, c], [edited(a), b, a], [a, b, c]));
  test('of ours is not undone', () => assertMerge([edited(a), b], [a, b], [edited(a), b, x], [a, b, x]));
});

describe('6. a repair of theirs', () => {
  test('takes out a torn line', () => assertMerge([a, b, '{"cha'], [a, b, '{"cha', c], [a, b, x], [a, b, c, x]));

  test('is not seen in a line that they only typed anew', () => {
    const typed = add('typed', { id: 'typed' });
    assertMerge(
      [a, typed],
      [a, typed],
      [a, edited(typed)],
      [a, typed, edited(typed)],
      ['unchained', 'twin', 'unchained'],
    );
  });

  test('replaces an unchained line', () => {
    const typed = add('typed', { id: 'typed' });
    const linked = link(typed, [b]);
    assertMerge([a, b, typed], [a, b, typed, c], [a, b, linked], [a, b, c, linked]);
  });
});

describe('7. damage', () => {
  test('that is older than base fails no merge', () =>
    assertMerge(
      [a, '=======', b],
      [a, '=======', b, c],
      [a, '=======', b, x],
      [a, '=======', b, c, x],
      ['conflict_marker'],
    ));

  test('of theirs is named, and both sides are left', () => {
    const { lines, damage } = merge([a, b], [a, b, c], [a, edited(b), '', x, '{"torn']);
    assert.deepEqual(lines, [a, b, c, edited(b), x, '{"torn'].map(text));
    assert.deepEqual(damage, [
      { side: 'theirs', line: 2, code: 'edited', id: b.id },
      { side: 'theirs', line: 5, code: 'not_json', id: undefined },
    ]);
  });

  test('of ours is named, and their valid line is left beside it', () => {
    const { lines, damage } = merge([a, b], [edited(a), b], [a, b, x]);
    assert.deepEqual(lines, [edited(a), b, a, x].map(text));
    assert.deepEqual(damage, [{ side: 'ours', line: 1, code: 'edited', id: a.id }]);
  });

  test('of any one byte loses no line of either side', () => {
    const random = seeded(3);
    for (let round = 0; round < 400; round++) {
      const sides = [
        [a, b],
        [a, b, c],
        [a, b, x, y],
      ].map(file);
      const hit = sides[1 + random.below(2)];
      hit[random.below(hit.length)] = random.pick([10, 34, 0, 125, 97, 255]);
      const { lines } = merge(...sides);
      for (const line of `${sides[1]}\n${sides[2]}`.split('\n').filter(Boolean))
        assert.ok(lines.includes(line.trim()), line);
    }
  });
});

describe('contested entities', () => {
  const reject = (path, fields) => add(path, { change_type: 'reject', ...fields });
  function contested(baseEvents, ourEvents, theirEvents) {
    const base = chained(baseEvents, [a]);
    const side = (events) => [a, ...base, ...chained(events, [base.at(-1) ?? a])];
    return contestedBy(merge([a, ...base], side(ourEvents), side(theirEvents)).merged);
  }

  test('are found whichever side has the verdict', () => {
    assert.deepEqual(contested([], [reject('é"')], [add('é"'), add('other')]), ['é"']);
    assert.deepEqual(contested([], [add('p')], [reject('p')]), ['p']);
    assert.deepEqual(contested([reject('p')], [add('q')], [add('p')]), ['p']);
  });

  test('are found across a rename', () => {
    const renamed = add('new', {
      change_type: 'create',
      metadata: { renamed_from: 'old' },
      timestamp: '2028-01-01T00:00:00Z',
    });
    assert.deepEqual(contested([], [add('old'), renamed], [reject('new')]), ['new']);
  });

  test('leave out a verdict that was superseded, or that saw the addition', () => {
    const lifted = [reject('p', { id: 'no' }), add('p', { change_type: 'supersede', supersedes: 'no' })];
    assert.deepEqual(contested(lifted, [add('q')], [add('p')]), []);
    assert.deepEqual(contested([add('p', { id: 'seen' })], [add('q')], [reject('p', { saw: ['seen'] })]), []);
  });
});
