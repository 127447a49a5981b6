import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ledger, recentActivity, redact, stats } from '../../src/index.ts';
import { DAY, project } from '../helpers/store.ts';

test('a digest groups the last week by entity, decisions first', async () => {
  const { store, log, clock, repo } = project();
  await log('old.ts', 'add');
  clock.now += 8 * DAY;
  await log('cache.ts', 'add', { agent: 'codex' });
  await log('cache.ts', 'modify', { agent: 'codex' });
  await log('cache.ts', 'revert', { agent: '__proto__' });
  await log('deps/redis', 'reject');
  await log('gone.ts', 'delete');
  await log('new.ts', 'add');
  const { result } = await recentActivity(store);
  assert.deepEqual(
    result.entities.map((each) => [
      each.entity_path,
      each.state,
      each.total_events,
      each.highlights.map((row) => row.change_type),
    ]),
    [
      ['deps/redis', 'rejected', 1, ['reject']],
      ['cache.ts', 'reverted', 3, ['modify', 'revert']],
      ['new.ts', 'active', 1, ['add']],
      ['gone.ts', 'removed', 1, ['delete']],
    ],
  );
  assert.deepEqual(Object.entries(result.agents), [
    ['', 3],
    ['__proto__', 1],
    ['codex', 2],
  ]);
  const wider = (await recentActivity(store, { since: '999999y', limit: 1 })).result;
  assert.deepEqual([wider.total_events, wider.total_entities, wider.entities.length], [7, 5, 1]);
  assert.equal((await recentActivity(store, { agent: 'codex' })).result.total_events, 2);
  assert.match(
    repo.cli('digest', '-s', '2020-01-01', '-n', '1').stdout,
    /^7 events on 5 entities.*deps\/redis {2}rejected.*4 more entities/s,
  );
  assert.equal(repo.cli('digest', '-s', 'lately').status, 2);
});

test('the ledger names who revised whom, and counts past its limit', async () => {
  const { store, log } = project();
  const verdict = await log('users.pan', 'reject', { agent: 'codex' });
  await log('orders.id', 'add');
  await log('users_old', 'add');
  const lift = await log('users.pan', 'supersede', { agent: 'gemini' });
  const { result } = await ledger(store, { entities: ['users.pan', 'users', './users', 'orders'] });
  assert.deepEqual(result.entities, ['orders', 'users', 'users.pan']);
  assert.deepEqual(
    result.events.map((row) => [row.entity_path, row.superseded_by, row.revises_agent, row.cross_agent_revision]),
    [
      ['users.pan', [], 'codex', true],
      ['orders.id', [], '', false],
      ['users.pan', [lift.id], '', false],
    ],
  );
  assert.equal(result.events[2].id, verdict.id);
  const { events, chain_head, identity, conflicts, ...counts } = (await ledger(store, { limit: 1 })).result;
  assert.deepEqual(counts, {
    entities: [],
    total_matching: 4,
    shown: 1,
    omitted: 3,
    agents: { '': 2, codex: 1, gemini: 1 },
    chain: { table_present: true, intact: true, records: 4, failure_count: 0, failures: [] },
    chain_coverage: { table_present: true, total_events: 4, unchained: 0 },
  });
  for (const limit of [0, 1.5, 1001]) await assert.rejects(ledger(store, { limit }), /1 to 1000/);
});

test('ledger exits 1 once a line is edited, whichever entity is asked for', async () => {
  const { repo, log } = project();
  await log('a.ts', 'add');
  await log('b.ts', 'add');
  const { seq, hash } = JSON.parse(repo.logLines()[1]);
  assert.deepEqual(repo.json('ledger').chain_head, { seq, hash });
  repo.writeLog(repo.logLines().map((line) => line.replace('add of a.ts', 'other words')));
  const { status, stdout } = repo.cli('ledger', '--entity', 'b.ts');
  assert.equal(status, 1);
  assert.match(stdout, /b\.ts.*BROKEN.*selvedge verify/s);
});

test('kept totals follow appends, repeated lines, a redaction and a checkout', async () => {
  const { repo, store, log } = project();
  const assertTotals = async (agents, missing) => {
    const events = Object.values(agents).reduce((sum, count) => sum + count);
    const [{ result: listed }, { result: counted }] = [await ledger(store), await stats(store)];
    assert.deepEqual(
      [listed.agents, listed.total_matching, counted.events, counted.missing_reasoning],
      [agents, events, events, missing],
    );
  };
  const first = await log('a', 'add', { agent: 'codex' });
  repo.commit('Start');
  await assertTotals({ codex: 1 }, 0);
  await log('b', 'add', { agent: 'gemini', reasoning: '' });
  await assertTotals({ codex: 1, gemini: 1 }, 1);
  repo.writeLog([...repo.logLines(), repo.logLines()[0]]);
  await assertTotals({ codex: 1, gemini: 1 }, 1);
  await redact(store, first);
  await assertTotals({ codex: 1, gemini: 1 }, 2);
  repo.git('checkout', '.');
  await assertTotals({ codex: 1 }, 0);
});
