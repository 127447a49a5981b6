// The operations behind search, show, status, supersede and index.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { blame, init, openStore, rebuildIndex, search, show, status, supersede } from '../../src/index.ts';
import { formatLine } from '../../src/record/line.ts';
import { seeded } from '../helpers/random.ts';
import { chained, project } from '../helpers/store.ts';
import { NO_GIT } from '../integrity/scene.ts';

const ids = (rows) => rows.map(({ id }) => id);

test('search finds what a plain comparison finds, whatever JSON escapes', async () => {
  const random = seeded(2);
  const text = (length) => Array.from({ length }, () => random.pick([...'aAb_%.*"\\/\n\téÉ語😀\u202e'])).join('');
  const fold = (value) => value.replaceAll('A', 'a');
  const fields = ['reasoning', 'diff', 'agent', 'constraint'];
  const events = chained(
    Array.from({ length: 300 }, () => ({ change_type: 'add', entity_path: 'x', [random.pick(fields)]: text(12) })),
  );
  const { repo, store } = project();
  repo.writeLog(events.map(formatLine));
  for (let round = 0; round < 60; round++) {
    const query = text(1 + random.below(3));
    const holds = ({ reasoning, diff, agent }) => fold(reasoning ?? diff ?? agent ?? '').includes(fold(query));
    const { result } = await search(store, { query, limit: 30 });
    assert.deepEqual(ids(result), ids(events.filter(holds).reverse().slice(0, 30)), JSON.stringify(query));
  }
});

test('search and show cover claims', async () => {
  const { repo, store } = project();
  const claim = { type: 'fact', text: 'The Parser is quadratic', id: 'aaaa1111-0000-4000-8000-000000000000' };
  const event = { change_type: 'add', entity_path: 'parser.ts', id: 'aaaa2222-0000-4000-8000-000000000000' };
  const lines = chained([{ kind: 'checkpoint', task: 'main', claims: [claim] }, event]);
  repo.writeLog(lines.map(formatLine));
  assert.deepEqual(ids((await search(store, { query: 'parser' })).result), [event.id, claim.id]);
  assert.equal((await show(store, { id: 'aaaa1' })).result.text, claim.text);
  assert.equal((await show(store, { id: lines[0].id })).result.kind, 'checkpoint');
  await assert.rejects(show(store, { id: 'aaaa' }), /Give more of the id/);
  assert.match(repo.cli('search', 'quadratic').stdout, /aaaa1111 {2}fact {2}task main {2}The Parser is quadratic/);
  assert.match(repo.cli('show', 'aaaa1111').stdout, /text +The Parser is quadratic/);
});

test('show gives a record with the rest of its story, and supersede says what still stands', async () => {
  const { store, log, clock } = project();
  const tried = await log('a.ts', 'modify');
  const reverted = await log('a.ts', 'revert');
  const rejected = await log('a.ts', 'reject');
  clock.now += 1000;
  const { result: lifted } = await supersede(store, { entity_path: 'a.ts', supersedes: tried.id, reasoning: 'Fixed' });
  assert.deepEqual(
    [lifted.supersedes, lifted.status_line],
    [reverted.id, `Still standing: ${rejected.id.slice(0, 8)}.`],
  );
  const { result: shown } = await show(store, { id: reverted.id.slice(0, 6) });
  assert.deepEqual([shown.seq, shown.superseded_by, ids(shown.related)], [2, lifted.id, [tried.id, lifted.id]]);
  assert.equal((await supersede(store, { entity_path: 'a.ts', reasoning: 'Too' })).result.status, 'reopened');
  assert.equal((await rebuildIndex(store)).result.records, 5);
});

test('blame and show find the commit that brought a record', async () => {
  const { repo, store, log } = project();
  await log('a.ts', 'modify');
  const tried = repo.commit('Try');
  const { id } = await log('a.ts', 'revert');
  assert.equal((await blame(store, { entity_path: 'a.ts' })).result.git_commit, '');
  const reverted = repo.commit('Undo');
  assert.equal((await blame(store, { entity_path: 'a.ts' })).result.git_commit, reverted);
  const { result } = await show(store, { id });
  assert.deepEqual([result.git_commit, result.related[0].git_commit], [reverted, tried]);
});

test('status counts what stands, what is contested and what no commit holds', async () => {
  const { repo, store, log } = project();
  assert.match((await status(store)).result.diagnosis, /selvedge init/);
  const verdict = await log('deps/redis', 'reject');
  await log('deps/moment', 'reject', { expires_when: 'date:2020-01-01' });
  assert.equal((await status(store)).result.missing_git_commit, 2);
  repo.commit('Reject');
  const added = await log('deps/redis', 'add');
  const { result } = await status(store);
  assert.deepEqual(result.contested, [{ entity_path: 'deps/redis', verdicts: [verdict.id], contested_by: [added.id] }]);
  assert.deepEqual(
    [result.total_events, result.missing_git_commit, result.standing_verdicts, result.needs_review.total],
    [3, 1, 2, 2],
  );
  assert.equal(result.recent[0].id, added.id);
});

test('in hosted mode, status names the records that a commit left out', async () => {
  const { repo, store, log } = project();
  await init(store, { hosted: true });
  repo.commit('Start', { 'a.ts': '1' });
  const { id } = await log('a.ts', 'modify');
  assert.deepEqual((await status(store)).result.left_out, []);
  repo.write({ 'a.ts': '2' }).git('commit', '-qam', 'Change a');
  await log('b.ts', 'add');
  for (const reader of [store, openStore({ ...store, env: { ...store.env, ...NO_GIT } })]) {
    await rebuildIndex(reader);
    const { left_out, missing_git_commit } = (await status(reader)).result;
    assert.deepEqual([left_out[0].ids, missing_git_commit], [[id], 2]);
  }
  assert.match(repo.cli('status').stdout, new RegExp(`missed ${id.slice(0, 8)}. Stage .selvedge/incoming/`));
  repo.commit('Add the records');
  assert.deepEqual((await status(store)).result.left_out, []);
});
