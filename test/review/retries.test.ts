import assert from 'node:assert/strict';
import { test } from 'node:test';
import { staleDecisions } from '../../src/index.ts';
import { Conditions } from '../../src/operations/expiry/conditions.ts';
import { read } from '../../src/operations/reading.ts';
import { without } from '../../src/review/retries.ts';
import { project } from '../helpers/store.ts';

test('an event that a review leaves out still makes a condition fire afterwards', async () => {
  const { store, log } = project();
  const verdict = await log('a.ts', 'reject', { stale_when: 'prices are pushed' });
  const event = await log('b.ts', 'add', { reasoning: 'Prices are pushed now.' });
  await read(store, 'branch', ({ records, snapshot }) =>
    new Conditions(store, { records: without(records, [event]), snapshot }).of(verdict),
  );
  assert.deepEqual(
    (await staleDecisions(store)).result.map(({ id }) => id),
    [verdict.id],
  );
});
