import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { driverState } from '../../src/index.ts';
import { usesSince } from '../../src/operations/agents/usage.ts';
import { formatLine } from '../../src/record/line.ts';
import { connect } from '../helpers/mcp.ts';
import { chained, project } from '../helpers/store.ts';

const REJECT = {
  entity_path: 'deps/redis',
  change_type: 'reject',
  reasoning: 'One more service; chose an LRU instead',
};

test("the client's name is the default agent, and its own arguments are tolerated", async (t) => {
  const { repo, store } = project();
  const { client, call, rows } = await connect(t, repo.path, { name: 'gemini-cli-mcp-client' });
  const logged = await call('log_change', {
    ...REJECT,
    diff: null,
    wait_for_previous: true,
    id: 'mine',
    constraints: 'x',
  });
  assert.notEqual(logged.id, 'mine');
  assert.deepEqual(
    logged.warnings.filter((warning) => warning.startsWith('Ignored')),
    ['Ignored the argument constraints. Did you mean constraint?'],
  );
  await call('log_change', { ...REJECT, agent: 'planner', expires_when: 'date:2020-01-01' });
  assert.deepEqual(
    (await rows('history')).map(({ agent }) => agent),
    ['planner', 'gemini-cli-mcp-client'],
  );
  const stale = await call('stale_decisions');
  assert.deepEqual([stale.result[0].agent, stale.result[0].flag, stale.summary.total], ['planner', 'expired', 1]);
  await client.ping();
  assert.deepEqual(
    usesSince(store).map(({ name }) => name),
    ['log_change', 'log_change', 'history', 'stale_decisions'],
  );
});

test('rows leave out empty fields and shorten a long diff, which blame gives whole', async (t) => {
  const { repo, log } = project();
  const diff = `+${'😀'.repeat(2000)}`;
  const { id } = await log('a.ts', 'add', { diff });
  const { call, rows } = await connect(t, repo.path);
  const [row] = await rows('diff', { entity_path: 'a.ts' });
  assert.deepEqual(Object.keys(row), [
    'id',
    'timestamp',
    'entity_type',
    'entity_path',
    'change_type',
    'diff',
    'reasoning',
  ]);
  assert.ok(row.diff.length < 600 && row.diff.isWellFormed());
  assert.match(row.diff, new RegExp(`shortened.*selvedge show ${id}`));
  assert.equal((await call('blame', { entity_path: 'a.ts' })).diff, diff);
});

test('an argument that the schema refuses is a tool error, and any other failure is a result', async (t) => {
  const { repo, log } = project();
  await log('a.ts', 'add');
  await log('a.ts', 'remove');
  const { client, rows } = await connect(t, repo.path);
  const byDefault = await rows('prior_attempts', { entity_path: 'a.ts' });
  assert.equal(byDefault.length, 1);
  assert.deepEqual(await rows('prior_attempts', { entity_path: 'a.ts', window_minutes: 10080 }), byDefault);
  for (const [name, input, named] of [
    ['prior_attempts', { entity_path: 'a.ts', window_minutes: 0 }, /window_minutes/],
    ['prior_attempts', { entity_path: 'a.ts', window_minutes: 10081 }, /window_minutes/],
    ['history', { limit: 1001 }, /limit/],
    ['blame', {}, /entity_path/],
  ]) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    assert.equal(isError, true);
    assert.match(content[0].text, named);
  }
  assert.match((await rows('prior_attempts'))[0].error, /nothing to look for/);
  assert.match((await rows('prior_attempts', { entity_path: 'a', output_format: 'xml' }))[0].error, /output_format/);
  assert.match((await rows('changeset', { changeset_id: 'none' }))[0].error, /No events/);
});

test('a running server sees a store that was made, and a log that git replaced, after it started', async (t) => {
  const { repo, log } = project();
  const { call, rows } = await connect(t, repo.path);
  assert.match((await call('history')).warnings[0], /no Selvedge log/);
  assert.ok(!existsSync(join(repo.path, '.selvedge')));
  await log('a.ts', 'add');
  repo.commit('Add a');
  repo.git('switch', '-qc', 'other');
  await call('log_change', REJECT);
  repo.commit('Reject');
  repo.git('switch', '-q', 'main');
  assert.equal((await rows('history')).length, 1);
  assert.match((await rows('prior_attempts', { entity_path: 'deps' }))[0].origin, /other/);
});

test('the server registers the merge driver where there is a store', async (t) => {
  const { repo, store } = project();
  repo.writeLog(chained([REJECT]).map(formatLine));
  assert.equal(driverState(store), 'unregistered');
  await connect(t, repo.path);
  for (let tries = 0; tries < 500 && driverState(store) !== 'registered'; tries++) await setTimeout(20);
  assert.equal(driverState(store), 'registered');
});
