import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priorAttempts, staleDecisions } from '../../src/index.ts';
import { discardIndex } from '../../src/store/read.ts';
import { seeded } from '../helpers/random.ts';
import { chained, DAY, project } from '../helpers/store.ts';

function watching(env) {
  const context = project(undefined, env);
  const rows = async (input) => (await staleDecisions(context.store, input)).result;
  const flags = async (input) => (await rows(input)).map((row) => [row.entity_path, row.flag]);
  return { ...context, rows, flags };
}

test('a date expires at its instant, lifts nothing, and labels only its own verdict', async () => {
  const { log, clock, store, rows } = watching();
  const { id } = await log('a', 'reject', { reasoning: 'Too young.', expires_when: 'date:2027-03-01' });
  await log('a', 'reject');
  const labels = async () =>
    (await priorAttempts(store, { entity_path: 'a' })).result.map((row) => [row.outcome, row.expires_status, row.flag]);
  clock.now = Date.parse('2027-03-01') - 1;
  assert.deepEqual(await rows(), []);
  assert.deepEqual((await labels())[1], ['rejected', 'pending', '']);
  clock.now += 1;
  assert.deepEqual(await labels(), [
    ['rejected', '', ''],
    ['rejected', 'expired', 'expired'],
  ]);
  clock.now += 10.5 * DAY;
  const [row] = await rows();
  assert.deepEqual(
    [
      row.id,
      row.reasoning,
      row.stale_reason,
      row.days_overdue,
      row.expired_pattern,
      row.active_use_signals,
      row.metadata,
    ],
    [id, 'Too young.', 'Expired: 2027-03-01 has passed.', 10, 'date', ['expires_when_fired'], {}],
  );
});

test('an entity condition is fired by a later change, and by no verdict or supersede that changes nothing', async () => {
  const { log, clock, rows } = watching();
  await log('deps/stripe', 'add');
  await log('deps/stripe', 'revert', { expires_when: 'entity:deps/stripe:changes', git_commit: 'abc1234' });
  await log('deps/stripe/types', 'revert', { git_commit: 'abc1234' });
  await log('deps/stripe', 'reject');
  await log('deps/stripe', 'supersede');
  await log('deps/stripe-mock', 'add');
  assert.deepEqual(await rows(), []);
  const first = await log('deps/stripe/types', 'modify');
  clock.now += 3 * DAY;
  await log('deps/stripe', 'modify');
  assert.deepEqual(
    (await rows()).map((row) => [row.flag, row.matched_event_id, row.days_overdue]),
    [['expired', first.id, 3]],
  );
});

test('revisit_after is due once it has passed, asked about or not, unless the entity was removed', async () => {
  const { log, clock, rows, flags } = watching();
  for (const path of ['kept', 'removed', 'reverted', 'dropped.column'])
    await log(path, 'add', { revisit_after: '30d' });
  await log('dated', 'revert', { revisit_after: '2027-01-20' });
  await log('removed', 'remove');
  await log('reverted', 'revert');
  await log('dropped', 'delete');
  assert.deepEqual(await flags(), []);
  clock.now += 32 * DAY;
  assert.deepEqual(await flags(), [
    ['dated', 'revisit_due'],
    ['kept', 'revisit_due'],
  ]);
  const [, { revisit_due, days_overdue }] = await rows();
  assert.deepEqual([revisit_due, days_overdue], ['2027-01-31T00:00:01.000Z', 2]);
});

test('stale_when needs two of its words in one later event that is no rejection', async () => {
  const { log, rows } = watching();
  await log('earlier', 'add', { reasoning: 'A payment provider' });
  await log('a', 'revert', { reasoning: 'Our payment provider forbids it', stale_when: 'payment provider changed' });
  await log('b', 'modify', { reasoning: 'payment changed' });
  await log('c', 'reject', { reasoning: 'No new payment provider this year' });
  await log('d', 'reject', { stale_when: 'macOS' });
  await log('e', 'modify', { reasoning: 'Sign for macOS' });
  assert.deepEqual(await rows(), []);
  await log('f', 'add', { reasoning: 'new payment provider' });
  const newest = await log('g', 'add', { diff: '+ paymentProviders.push(adyen)' });
  assert.deepEqual(
    (await rows()).map((row) => [row.flag, row.matched_terms, row.matched_event_id]),
    [['review_suggested', ['payment', 'provider'], newest.id]],
  );
});

test('stale_when looks at the newest 500 events', async () => {
  const { repo, log, flags } = watching();
  const events = [
    { change_type: 'reject', entity_path: 'a', stale_when: 'payment provider' },
    { change_type: 'add', entity_path: 'b', reasoning: 'payment provider' },
    ...Array.from({ length: 499 }, () => ({ change_type: 'modify', entity_path: 'c' })),
  ];
  repo.writeLog(
    chained(events.map((event, at) => ({ ...event, timestamp: new Date(1e12 + at).toISOString() }))).map((line) =>
      JSON.stringify(line),
    ),
  );
  assert.deepEqual(await flags(), [['a', 'review_suggested']]);
  await log('c', 'modify');
  assert.deepEqual(await flags(), []);
});

test('a condition outside the grammar is refused, a manual one never shows, and an unseen library needs a look', async () => {
  const { log, repo, flags } = watching();
  await log('manual', 'reject', { expires_when: 'manual:security-review' });
  await log('library', 'reject', { expires_when: 'library:absent>=1' });
  // This package is installed beside Selvedge, and not in the project.
  await log('ours', 'reject', { expires_when: 'library:stemmer>=1' });
  for (const expires_when of ['when django is new enough', 'date:2027-13-45'])
    await assert.rejects(log('a', 'reject', { expires_when }), /Cannot read expires_when/);
  const typed = { change_type: 'reject', entity_path: 'typed', expires_when: 'soon', timestamp: '2027-02-01' };
  repo.writeLog([...repo.logLines(), JSON.stringify(typed)]);
  assert.deepEqual(
    await flags(),
    ['library', 'ours', 'typed'].map((path) => [path, 'manual_review']),
  );
});

test('a superseded verdict leaves, and its expired sibling stays', async () => {
  const { log, rows, store } = watching();
  const expired = { expires_when: 'date:2020-01-01' };
  const [gone, sibling] = [await log('a', 'reject', expired), await log('a', 'reject', expired)];
  assert.equal((await rows()).length, 2);
  await log('a', 'supersede', { supersedes: gone.id });
  assert.deepEqual(
    (await rows()).map((row) => row.id),
    [sibling.id],
  );
  assert.deepEqual(
    (await priorAttempts(store, { entity_path: 'a' })).result.map((row) => row.flag),
    ['expired', ''],
  );
});

test('stale_days makes an old verdict with no condition due', async () => {
  const { log, clock, rows } = watching({ SELVEDGE_STALE_DAYS: '90' });
  await log('old', 'reject');
  await log('conditioned', 'reject', { expires_when: 'manual:audit' });
  await log('live', 'add');
  clock.now += 100 * DAY;
  await log('young', 'reject');
  assert.deepEqual(
    (await rows()).map((row) => [row.entity_path, row.flag, row.days_overdue]),
    [['old', 'revisit_due', 10]],
  );
  assert.match((await rows())[0].stale_reason, /stale_days is 90/);
});

test('expired rows come first, the summary counts past the limit, and filters narrow both', async () => {
  const { log, store, flags } = watching();
  await log('x.unseen', 'reject', { expires_when: 'library:absent>=1' });
  await log('x.contested', 'reject');
  await log('x.contested', 'add');
  await log('y.due', 'add', { revisit_after: '2020-01-01', agent: 'codex' });
  await log('y.recent', 'reject', { expires_when: 'date:2026-12-31', project: 'api' });
  await log('y.older', 'reject', { revisit_after: '2026-12-22' });
  await log('y.oldest', 'reject', { expires_when: 'date:2026-12-02' });
  await log('y.oldest', 'add');
  assert.deepEqual(await flags(), [
    ['y.oldest', 'expired'],
    ['y.recent', 'expired'],
    ['y.due', 'revisit_due'],
    ['y.older', 'revisit_due'],
    ['x.contested', 'contested'],
    ['x.unseen', 'manual_review'],
  ]);
  const { result, summary } = await staleDecisions(store, { limit: 1 });
  assert.deepEqual(
    result.map((row) => row.active_use_signals),
    [['expires_when_fired', 'contested']],
  );
  assert.deepEqual(summary, {
    total: 6,
    by_flag: { expired: 2, revisit_due: 2, contested: 1, review_suggested: 0, manual_review: 1 },
    contested: 2,
    overdue_verdicts: 3,
    longest_overdue_days: 30,
    median_overdue_days: 10,
  });
  assert.equal((await staleDecisions(store, { entity_path: 'x' })).summary.total, 2);
  assert.deepEqual(await flags({ agent: 'codex' }), [['y.due', 'revisit_due']]);
  assert.deepEqual(await flags({ project: 'api' }), [['y.recent', 'expired']]);
});

test('with no write in between, the list follows the lockfile, the setting, the limit and a clock set back', async () => {
  const { log, repo, store, clock, flags, rows } = watching();
  await log('library', 'reject', { expires_when: 'library:django>=5' });
  await log('plain', 'reject');
  await log('dated', 'reject', { expires_when: 'date:2027-02-01' });
  repo.write({ 'requirements.txt': 'django==4.2' });
  assert.deepEqual(await flags(), []);
  repo.write({ 'requirements.txt': 'django==5.0.1' });
  assert.deepEqual(await flags(), [['library', 'expired']]);
  repo.write({ '.selvedge/config.toml': 'stale_days = 10' });
  for (const [days, count] of [
    [0, 1],
    [11, 2],
    [30, 3],
    [-41, 1],
  ]) {
    clock.now += days * DAY;
    assert.equal((await staleDecisions(store)).summary.total, count);
  }
  for (let more = 0; more < 25; more++) await log(`more${more}`, 'add', { revisit_after: '2020-01-01' });
  assert.deepEqual([(await rows()).length, (await rows({ limit: 30 })).length], [20, 26]);
});

test('answers that were patched write by write equal those from a fresh index', async () => {
  const random = seeded(3);
  const { log, clock, store } = watching();
  const path = () => random.pick(['a', 'a.b', 'c', 'd']);
  const words = () => Array.from({ length: 2 }, () => random.pick(['kafka', 'redis', 'queue', 'shard'])).join(' ');
  for (let step = 1; step <= 90; step++) {
    clock.now += random.pick([DAY, DAY, DAY, -DAY]);
    const condition = random.pick([
      {},
      { stale_when: words() },
      { revisit_after: '5d' },
      { expires_when: `entity:${path()}:changes` },
    ]);
    const type = random.pick(['add', 'modify', 'remove', 'delete', 'reject', 'revert']);
    const event = await log(path(), type, { reasoning: words(), ...condition });
    if (random.chance(0.2)) await log(event.entity_path, 'supersede', { supersedes: event.id });
    const patched = await staleDecisions(store, { limit: 100 });
    if (step % 3 > 0) continue;
    discardIndex(store);
    assert.deepEqual(patched, await staleDecisions(store, { limit: 100 }), `step ${step}`);
  }
});
