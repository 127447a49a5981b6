import assert from 'node:assert/strict';
import { test } from 'node:test';
import { blame, priorAttempts, staleDecisions } from '../../src/index.ts';
import { EntityStates, toAttemptRow } from '../../src/recall/verdicts/attempt-rows.ts';
import { Storyteller } from '../../src/recall/verdicts/stories.ts';
import { isRemoval, isVerdict } from '../../src/record/record.ts';
import { recordsInMemory } from '../../src/record/served.ts';
import { seeded } from '../helpers/random.ts';
import { chained, DAY, project, START } from '../helpers/store.ts';

function recalling() {
  const context = project();
  const rows = async (entity_path, more) => (await priorAttempts(context.store, { entity_path, ...more })).result;
  const outcomes = async (...query) => (await rows(...query)).map((row) => [row.id, row.outcome, row.confidence]);
  const status = async (entity_path) => (await blame(context.store, { entity_path })).result.status;
  const contested = async () => (await staleDecisions(context.store)).result.map((row) => [row.id, row.contested_by]);
  return { ...context, rows, outcomes, status, contested };
}

test('a removal soon after an attempt counts as a revert, and a late one only at the lowest floor', async () => {
  const { log, clock, rows, outcomes } = recalling();
  const [soon, late] = [await log('soon', 'add'), await log('late', 'add')];
  clock.now += DAY;
  await log('soon', 'remove', { reasoning: 'It leaked.' });
  clock.now += 7 * DAY;
  await log('late', 'remove');
  assert.deepEqual(await outcomes('soon'), [[soon.id, 'reverted', 'proximity_high']]);
  assert.equal((await rows('soon'))[0].outcome_reasoning, 'It leaked.');
  assert.deepEqual(await outcomes('soon', { min_confidence: 'exact' }), []);
  assert.deepEqual(await outcomes('soon', { window_minutes: 60 }), []);
  assert.deepEqual(await outcomes('late'), []);
  assert.deepEqual(await outcomes('late', { min_confidence: 'proximity_low' }), [
    [late.id, 'reverted', 'proximity_low'],
  ]);
});

test("a revert a year later closes the attempt exactly, and the row has the revert's id and conditions", async () => {
  const { log, clock, rows } = recalling();
  const add = await log('a', 'add', { expires_when: 'date:2020-01-01' });
  clock.now += 365 * DAY;
  const revert = await log('a', 'revert', { stale_when: 'the driver is rewritten' });
  const [row, ...others] = await rows('a');
  assert.deepEqual(others, []);
  assert.deepEqual([row.id, row.outcome, row.confidence, row.outcome_id], [add.id, 'reverted', 'exact', revert.id]);
  assert.deepEqual([row.stale_when, row.expires_when, row.expires_status], ['the driver is rewritten', '', '']);
});

test('a lone verdict is a row of its own, and superseding one leaves its sibling standing', async () => {
  const { log, outcomes, status } = recalling();
  const [reject, first, second] = [await log('a', 'reject'), await log('b', 'revert'), await log('b', 'revert')];
  await log('b', 'supersede', { supersedes: first.id.slice(0, 8) });
  assert.deepEqual(await outcomes('a'), [[reject.id, 'rejected', 'exact']]);
  assert.deepEqual(await outcomes('b'), [
    [second.id, 'reverted', 'exact'],
    [first.id, 'reopened', 'exact'],
  ]);
  assert.equal(await status('b'), 'reverted');
});

test('a supersede that names nothing re-opens only the latest removal', async () => {
  const { log, rows } = recalling();
  for (const type of ['add', 'remove', 'add', 'remove', 'supersede']) await log('a', type);
  assert.deepEqual(
    (await rows('a')).map((row) => row.outcome),
    ['reopened', 'reverted'],
  );
});

test('a reject closes nothing, and live code stays active', async () => {
  const { log, outcomes, status, contested } = recalling();
  const [add, reject] = [await log('src/a.ts', 'add'), await log('src/a.ts', 'reject')];
  assert.deepEqual(await outcomes('src/a.ts', { min_confidence: 'proximity_low' }), [
    [reject.id, 'rejected', 'exact'],
    [add.id, 'active', 'proximity_low'],
  ]);
  assert.equal(await status('src/a.ts'), 'active');
  assert.deepEqual(await contested(), []);
});

test('a revert stands whatever is logged after it, and a dropped column leaves its table active', async () => {
  const { log, status } = recalling();
  for (const path of ['users', 'orders']) await log(path, 'create');
  await log('users', 'revert');
  await log('users', 'modify');
  await log('users.email', 'add');
  await log('orders.note', 'remove');
  assert.deepEqual([await status('users'), await status('orders')], ['reverted', 'active']);
});

test("superseding the attempt's id, or its table, re-opens the row and the entity", async () => {
  const { log, rows } = recalling();
  const add = await log('a', 'add');
  await log('a', 'revert');
  await log('a', 'supersede', { supersedes: add.id, reasoning: 'Fixed upstream.' });
  await log('users.email', 'add');
  await log('users.email', 'revert');
  await log('users', 'supersede');
  for (const path of ['a', 'users.email'])
    assert.deepEqual(
      (await rows(path)).map((row) => [row.outcome, row.current_status]),
      [['reopened', 'reopened']],
    );
  assert.equal((await rows('a'))[0].supersede_reasoning, 'Fixed upstream.');
});

test('a supersede from before a deletion does not re-open it', async () => {
  const { log, rows } = recalling();
  const add = await log('a', 'add');
  await log('a', 'supersede', { supersedes: add.id });
  await log('a', 'remove');
  assert.equal((await rows('a')).find((row) => row.id === add.id).outcome, 'reverted');
});

test('a supersede with nothing to lift, an unrelated id or several candidates is refused', async () => {
  const { log, repo } = recalling();
  const { id } = await log('users.a', 'reject');
  await log('users.b', 'reject');
  await assert.rejects(log('orders', 'supersede'), /nothing to supersede/);
  await assert.rejects(log('orders', 'supersede', { supersedes: id }), /is on users\.a/);
  await assert.rejects(log('users', 'supersede'), /Several things/);
  assert.equal(repo.logLines().length, 2);
});

test('a path covers what lies under it, and no lookalike', async () => {
  const { log, rows } = recalling();
  const paths = ['users.email', 'users_archive', 'Users.name', 'deps/lodash', 'deps/lodash.merge', 'src/a.py::f'];
  for (const path of paths) await log(path, 'reject');
  const under = async (path) => (await rows(path)).map((row) => row.entity_path);
  assert.deepEqual(await under('users'), ['users.email']);
  assert.deepEqual(await under('deps/lodash'), ['deps/lodash']);
  for (const path of ['src', './src/a.py']) assert.deepEqual(await under(path), ['src/a.py::f']);
});

test('a verdict follows its file through renames, and a reused name brings none along', async () => {
  const { log, rows } = recalling();
  const [own, symbol] = [await log('src/a.ts', 'reject'), await log('src/a.ts::f', 'reject')];
  await log('src/b.ts', 'rename', { rename_from: 'src/a.ts' });
  await log('src/c.ts', 'rename', { rename_from: 'src/b.ts' });
  await log('src/a.ts', 'create');
  await log('src/a.ts', 'reject');
  assert.deepEqual(
    (await rows('src/c.ts')).map((row) => row.id),
    [symbol.id, own.id],
  );
  assert.deepEqual(
    (await rows('src/c.ts::f')).map((row) => row.id),
    [symbol.id],
  );
});

for (const [settling, path, type] of [
  ['a supersede', 'users.pan', 'supersede'],
  ['a removal', 'users.pan', 'remove'],
  ['a revert', 'users.pan', 'revert'],
  ['dropping its table', 'users', 'delete'],
]) {
  test(`an addition in spite of a verdict contests it until ${settling}`, async () => {
    const { log, rows, contested } = recalling();
    const [reject, add] = [await log('users.pan', 'reject'), await log('users.pan', 'add')];
    assert.deepEqual(await contested(), [[reject.id, [add.id]]]);
    assert.deepEqual((await rows('users'))[0].contested_by, [add.id]);
    await log(path, type);
    assert.deepEqual(await contested(), []);
  });
}

test('an earlier addition from another branch contests a verdict, in either order of merging', async () => {
  const [add] = chained([{ change_type: 'add', entity_path: 'a' }]);
  const [reject] = chained([{ change_type: 'reject', entity_path: 'a', timestamp: '2027-02-01T00:00:00.000Z' }]);
  for (const lines of [
    [add, reject],
    [reject, add],
  ]) {
    const { repo, contested } = recalling();
    repo.writeLog(lines.map((line) => JSON.stringify(line)));
    assert.deepEqual(await contested(), [[reject.id, [add.id]]]);
  }
});

test('a verdict typed by hand is not contested by what was there before it', async () => {
  const { repo, log, contested } = recalling();
  await log('a', 'add');
  const typed = { change_type: 'reject', entity_path: 'a', timestamp: '2027-02-01T00:00:00Z' };
  repo.writeLog([...repo.logLines(), JSON.stringify(typed)]);
  assert.deepEqual(await contested(), []);
});

test('a query needs a subject, a known floor and format, and a window of at most a week', async () => {
  const { store } = recalling();
  for (const [input, message] of [
    [{ entity_path: ' ' }, /nothing to look for/],
    [{ entity_path: 'a', min_confidence: 'sure' }, /Unknown min_confidence/],
    [{ entity_path: 'a', output_format: 'xml' }, /Unknown output_format/],
    [{ entity_path: 'a', window_minutes: 0 }, /window_minutes/],
    [{ entity_path: 'a', window_minutes: 10_081 }, /window_minutes/],
  ])
    await assert.rejects(priorAttempts(store, input), message);
});

/** Events on one entity, some at the same instant. Each revert closes some earlier attempt, or none. */
function busyLog(random, size, types) {
  const events = [];
  for (let number = 0, time = START; number < size; number++, time += random.below(3) * 2 * DAY) {
    const change_type = random.pick(types);
    const closed = change_type === 'revert' ? random.pick(events) : undefined;
    const closes = closed && !isRemoval(closed) ? { closes: [closed.id] } : {};
    events.push({
      change_type,
      entity_path: 'a',
      id: `id-${number}`,
      timestamp: new Date(time).toISOString(),
      ...closes,
    });
  }
  return chained(events);
}

test('stopping early gives the first rows of a plain reading of the rules', () => {
  const window = 7 * DAY;
  for (let seed = 0; seed < 150; seed++) {
    const random = seeded(seed);
    const events = busyLog(random, 25, ['add', 'modify', 'modify', 'remove', 'revert', 'reject']);
    const expected = events.flatMap((event, at) => {
      if (isRemoval(event)) return isVerdict(event) && !event.closes ? [[event.id, 'exact']] : [];
      if (events.some((other) => other.closes?.includes(event.id))) return [[event.id, 'exact']];
      const removal = events.slice(at).find((other) => other.change_type === 'remove');
      const isSoon = removal && Date.parse(removal.timestamp) - Date.parse(event.timestamp) <= window;
      return [[event.id, isSoon ? 'proximity_high' : 'proximity_low']];
    });
    const floors = ['exact', 'proximity_high', 'proximity_low'];
    for (const [rank, floor] of floors.entries()) {
      const limit = 1 + random.below(12);
      const stories = new Storyteller(recordsInMemory(events), { floor, window }).under('a', limit);
      assert.deepEqual(
        stories.map((story) => [story.subject.record.id, story.confidence]),
        expected
          .filter(([, tier]) => floors.indexOf(tier) <= rank)
          .reverse()
          .slice(0, limit),
        `seed ${seed}, ${floor}`,
      );
    }
  }
});

test('the rows of a busy entity read each of its events a few times at most', () => {
  const size = 3000;
  const records = recordsInMemory(busyLog(seeded(1), size, ['add', 'add', 'modify', 'reject']));
  const find = records.find.bind(records);
  let reads = 0;
  records.find = function* (keys) {
    for (const entry of find(keys)) {
      reads++;
      yield entry;
    }
  };
  const entities = new EntityStates(records);
  const stories = new Storyteller(records, { floor: 'proximity_low', window: DAY }).under('a', 200);
  assert.equal(stories.map((story) => toAttemptRow(entities, story)).length, 200);
  assert.ok(reads < 3 * size, `${reads} reads`);
});

test('a removal or a revert under a later name ends the attempt, whichever name is asked about', async () => {
  for (const [tried, from, to, now] of [
    ['a.ts', 'a.ts', 'b.ts', 'b.ts'],
    ['old/a.ts', 'old', 'new', 'new/a.ts'],
    ['users.sso', 'users', 'people', 'people.sso'],
  ]) {
    for (const [ending, confidence] of [
      ['delete', 'proximity_high'],
      ['revert', 'exact'],
    ]) {
      const { store, log } = project();
      await log(now, 'delete');
      await log(tried, 'reject');
      const attempt = await log(tried, 'add');
      await log(to, 'rename', { rename_from: from });
      const endOf = async (entity_path, min_confidence) => {
        const { result } = await priorAttempts(store, { entity_path, min_confidence });
        const row = result.find(({ id }) => id === attempt.id);
        if (row?.outcome_id) assert.equal(row.current_status, 'reverted');
        return [row?.outcome, row?.confidence, row?.outcome_id];
      };
      assert.deepEqual(await endOf(now, 'proximity_low'), ['active', 'proximity_low', '']);
      const end = await log(now, ending);
      for (const query of [[now], [now, 'proximity_low'], [tried], [tried, 'proximity_low']])
        assert.deepEqual(await endOf(...query), ['reverted', confidence, end.id], `${ending} ${query}`);
      const { result } = await priorAttempts(store, { entity_path: tried });
      assert.deepEqual(
        result.flatMap(({ contested_by = [] }) => contested_by),
        [],
      );
    }
  }
});

test('the deletion of what took an old name over does not end the attempt that moved away', async () => {
  const { store, log } = project();
  await log('a.ts', 'add');
  await log('b.ts', 'rename', { rename_from: 'a.ts' });
  const { id } = await log('a.ts', 'add');
  await log('a.ts', 'delete');
  const { result } = await priorAttempts(store, { entity_path: 'a.ts' });
  assert.deepEqual(
    result.map((row) => row.id),
    [id],
  );
});

test('an addition that was deleted under a later name contests nothing, also once its old name is used again', async () => {
  const { log, contested } = recalling();
  const verdict = await log('a.ts', 'reject');
  await log('a.ts', 'add');
  await log('b.ts', 'rename', { rename_from: 'a.ts' });
  await log('b.ts', 'delete');
  const again = await log('a.ts', 'add');
  assert.deepEqual(await contested(), [[verdict.id, [again.id]]]);
});

test('a decision that has moved still comes up for review when its old folder is deleted', async () => {
  const { store, log, clock } = project();
  const { id } = await log('old/a.ts', 'add', { revisit_after: '5d' });
  await log('new/a.ts', 'rename', { rename_from: 'old/a.ts' });
  clock.now += 10 * DAY;
  const due = async () => (await staleDecisions(store)).result.map((row) => row.id);
  await log('old', 'delete');
  assert.deepEqual(await due(), [id]);
  await log('new', 'delete');
  assert.deepEqual(await due(), []);
});
