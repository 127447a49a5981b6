import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priorAttempts, priorAttemptsReport } from '../../src/index.ts';
import { chained, project } from '../helpers/store.ts';

/** A reject on `a`, below more records than a recall would care to hash one by one. */
function longLog() {
  const context = project();
  const events = Array.from({ length: 1500 }, (_, at) => ({
    change_type: 'add',
    entity_path: `e${at}`,
    reasoning: 'Why',
  }));
  const lines = chained([...events, { change_type: 'reject', entity_path: 'a', reasoning: 'Too slow' }]).map((line) =>
    JSON.stringify(line),
  );
  context.repo.writeLog(lines);
  const report = async (entity_path = 'a') => (await priorAttemptsReport(context.store, { entity_path })).result;
  return { ...context, lines, report };
}

test('a long log is reported intact, also after a write', async () => {
  const { report, log } = longLog();
  const { attempts, ...rest } = await report();
  assert.deepEqual(
    attempts.map((row) => [row.reasoning, row.note]),
    [['Too slow', '']],
  );
  assert.deepEqual(rest, {
    format: 'selvedge.prior-attempts/1',
    integrity: { status: 'intact', scope: 'local_chain_snapshot', reason: 'checked' },
    query_status: 'matched',
    warnings: [],
  });
  await log('b', 'add');
  const miss = await report('b');
  assert.deepEqual([miss.query_status, miss.integrity.status], ['no_match', 'intact']);
});

test('an edited row is still returned, with a warning', async () => {
  const { repo, store, lines, report } = longLog();
  repo.writeLog(lines.map((line) => line.replace('Too slow', 'Too fast')));
  const { result, warnings } = await priorAttempts(store, { entity_path: 'a' });
  assert.deepEqual(
    result.map((row) => [row.reasoning, row.labels]),
    [['Too fast', ['altered']]],
  );
  assert.match(warnings.join(), /changed after being written/);
  assert.equal((await report()).integrity.status, 'failed');
});

for (const [damage, spoil, status] of [
  ['an edit of the same length elsewhere', (lines) => lines.with(7, lines[7].replace('Why', 'How')), 'failed'],
  ['a deleted line', (lines) => lines.toSpliced(7, 1), 'failed'],
  ['a typed line', (lines) => [...lines, '{"change_type":"add","entity_path":"z"}'], 'unknown'],
]) {
  test(`${damage} is noticed after a clean check, even with a write in between`, async () => {
    const { repo, log, lines, report } = longLog();
    await report();
    repo.writeLog(spoil(lines));
    await log('b', 'add');
    const { integrity, attempts } = await report();
    assert.equal(integrity.status, status);
    assert.match(attempts[0].note, /selvedge verify/);
    assert.match((await report('none')).warnings.join(), /selvedge verify/);
  });
}

test('with no log, integrity is unknown', async () => {
  const { result } = await priorAttemptsReport(project().store, { entity_path: 'a' });
  assert.equal(result.integrity.reason, 'chain_unavailable');
});
