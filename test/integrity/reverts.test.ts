import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readHead } from '../../src/git/head.ts';
import { pendingReverts } from '../../src/operations/history/pending-reverts.ts';
import { withSnapshot } from '../../src/store/read.ts';
import { gitRepo } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';
import { append, assertOutcome, asText, attempt, BROKEN_GIT, event, NO_GIT, plainRepo, storeOf } from './scene.ts';

async function pending(repo, env = {}, scan = true) {
  const store = storeOf(repo, env);
  const warnings = [];
  const { lines, events } = await withSnapshot(store, (snapshot) =>
    pendingReverts(store, { snapshot, warnings }, { scan }),
  );
  return { lines, events, warnings };
}

const told = async (repo, env = {}) =>
  (await pending(repo, env)).events.map(({ change_type, entity_path }) => `${change_type} ${entity_path}`);

function revert(repo, revision, message?, ...flags) {
  repo.git('revert', '--no-edit', ...flags, revision);
  if (message) repo.git('commit', '-q', '--amend', '-m', message);
  return repo.git('rev-parse', 'HEAD');
}

/** What a write does with what is pending. */
async function record(repo) {
  const { lines, events } = await pending(repo);
  append(repo.writeLog([...repo.logLines(), ...lines]), ...events);
  return events;
}

test("a revert of the tip, seen from a fresh clone, closes its attempts for the commit's reason and spares its verdicts", async () => {
  const repo = plainRepo();
  const kept = attempt(repo, 'cache.ts');
  const [tried] = append(
    repo,
    'cache.ts',
    event('deps/memcached', 'reject'),
    event('old.ts', 'add', { git_commit: 'abc1234' }),
  );
  const target = repo.commit('Use Redis', { 'cache.ts': 'redis\n' });
  const lines = repo.logLines().slice(1);
  const commit = revert(
    repo,
    'HEAD',
    `Revert "Use Redis"\n\nThis reverts commit ${target}.\n\nIt lost sessions on failover.`,
  );
  const clone = repo.clone();
  const found = await pending(clone);
  assert.deepEqual(found.lines, lines);
  assert.deepEqual(
    found.events.map(({ change_type, reasoning, closes, saw, git_commit }) => ({
      change_type,
      reasoning,
      closes,
      saw,
      git_commit,
    })),
    [
      {
        change_type: 'revert',
        reasoning: 'It lost sessions on failover.',
        closes: [tried.id],
        saw: [kept.id],
        git_commit: commit,
      },
    ],
  );
  assert.deepEqual(await pending(repo.clone(), NO_GIT), found);
  const warned = [0, 'WARN reverted 2', 'WARN reverted 3', 'WARN reverted 4'];
  await assertOutcome(clone, warned, { base: target, strict: true });

  await record(clone);
  assert.deepEqual(await pending(clone), { lines: [], events: [], warnings: [] });
  await assertOutcome(clone, [0], { deep: true });
  clone.commit('Record');
  await assertOutcome(clone.writeLog(clone.logLines().slice(0, 1)), [
    1,
    'FAIL lost 2',
    'FAIL lost 3',
    'FAIL lost 4',
    'FAIL lost 5',
  ]);
});

test('a revert of an inner commit is found though no line vanished, and says when it gives no reason', async () => {
  const repo = plainRepo();
  const { commit } = attempt(repo, 'a');
  attempt(repo, 'b');
  revert(repo, commit);
  const { lines, events } = await pending(repo.clone());
  assert.deepEqual([lines, events.map(({ entity_path }) => entity_path)], [[], ['a']]);
  assert.match(events[0].reasoning, /gives no reason/);
  await assertOutcome(repo, [0], { base: 'HEAD~' });
});

test("a squashed revert pull request in hosted mode is known by its subject, also in CI's shallow clone", async () => {
  const repo = plainRepo();
  const [a, b] = chained([event('a'), event('b')]);
  const target = repo.commit('Add a (#7)', { a: 'a', '.selvedge/incoming/a.jsonl': asText([a]) });
  const base = repo.commit('Add b (#8)', { b: 'b', '.selvedge/incoming/b.jsonl': asText([b]) });
  repo.git('tag', 'base');
  repo.git('revert', '--no-commit', target);
  await assertOutcome(repo, [0, 'WARN missing_parent 2', 'WARN reverted 1']);
  repo.commit('Revert "Add a (#7)" (#9)\n\nToo slow.', { notes: 'more than the opposite' });
  const clone = repo.clone();
  const { lines, events } = await pending(clone);
  assert.deepEqual([lines, events[0].closes, events[0].reasoning], [[JSON.stringify(a)], [a.id], 'Too slow.']);
  await assertOutcome(clone, [0, 'WARN missing_parent 2', 'WARN reverted 1'], { base });
  const shallow = repo.clone('--depth=1');
  shallow.git('fetch', '--depth=1', 'origin', 'tag', 'base');
  await assertOutcome(shallow, [0, 'WARN missing_parent 2', 'WARN reverted 1', 'WARN history_missing'], { base });
});

test('a commit that undoes exactly one earlier commit is a revert whatever it says; one that nearly does is not', async () => {
  const repo = plainRepo();
  repo.commit('Base', { code: 'one\ntwo\n' });
  append(repo, 'code');
  repo.commit('Try', { code: 'one\ntry\ntwo\n' });
  repo.commit('Go on', { code: 'one\ntry\ntwo\nthree\n' });
  repo.commit('Same size, other line', { code: 'one\ntry\nthree\n' });
  assert.deepEqual(await told(repo), []);
  repo.commit('It leaked handles', { code: 'one\nthree\n' });
  assert.deepEqual(
    (await pending(repo)).events.map(({ reasoning }) => reasoning),
    ['It leaked handles'],
  );
});

test('a revert of a merge closes what the merge brought', async () => {
  const repo = plainRepo();
  repo.git('switch', '-qc', 'side');
  for (const path of ['a', 'b']) attempt(repo, path);
  repo.git('switch', '-q', 'main');
  repo.git('merge', '--no-ff', 'side', '-m', 'Merge pull request #3 from x/side\n\nTwo things');
  repo.git('switch', '-qc', 'undo');
  revert(repo, 'HEAD', 'Revert "Two things"', '-m1');
  repo.git('switch', '-q', 'main');
  repo.git('merge', '--no-ff', 'undo');
  assert.deepEqual(await told(repo), ['revert a', 'revert b']);
  await assertOutcome(repo, [0, 'WARN reverted 1', 'WARN reverted 2'], { base: 'HEAD~' });
});

for (const isRecorded of [false, true]) {
  test(`reverting a revert supersedes, and reverting that reverts again${isRecorded ? ', recorded at each step' : ''}`, async () => {
    const repo = plainRepo();
    let { commit } = attempt(repo, 'a');
    const events = [];
    for (let depth = 1; depth <= 3; depth++) {
      commit = revert(repo, commit);
      if (isRecorded) events.push(...(await record(repo)));
      repo.commit('Next');
    }
    events.push(...(await record(repo)));
    assert.deepEqual(
      events.map(({ change_type }) => change_type),
      ['revert', 'supersede', 'revert'],
    );
    assert.equal(events[1].supersedes, events[0].id);
    assert.deepEqual(await told(repo), []);
    await assertOutcome(repo, [0], { deep: true });
  });
}

test('a revert that was logged by hand is not derived, even after it is superseded', async () => {
  const repo = plainRepo();
  const { id, commit } = attempt(repo, 'a');
  const [verdict] = append(repo, event('a', 'revert', { closes: [id] }));
  repo.commit('Log the revert');
  revert(repo, commit);
  assert.deepEqual(await told(repo), []);
  append(repo, event('a', 'supersede', { supersedes: verdict.id }));
  assert.deepEqual(await told(repo), []);
});

test("a revert of a commit from before the store, or a partial one, closes no other commit's attempt", async () => {
  const repo = gitRepo();
  repo.commit('Start');
  const old = repo.commit('Update', { old: '' });
  const { commit } = attempt(repo.writeLog([]), 'a', 'Update');
  revert(repo, old);
  repo.commit(`Trim a\n\nThis partially reverts commit ${commit}.`, { a: '' });
  assert.deepEqual(await told(repo), []);
});

test('a warm answer, and any answer for the gate, runs no git; a git that fails only warns', async () => {
  const repo = plainRepo();
  attempt(repo, 'a');
  revert(repo, 'HEAD');
  await readHead(storeOf(repo));
  assert.deepEqual(await pending(repo, BROKEN_GIT, false), { lines: [], events: [], warnings: [] });
  assert.match((await pending(repo, BROKEN_GIT)).warnings[0], /history was not read/);
  const found = await pending(repo);
  append(repo, 'b');
  assert.deepEqual(await pending(repo, BROKEN_GIT), found);
  repo.commit('Move on');
  assert.deepEqual(await pending(repo, BROKEN_GIT, false), found);
  repo.git('reset', '--hard', 'HEAD~2');
  assert.deepEqual(await told(repo), []);
});
