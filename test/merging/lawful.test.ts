// prune, redact and migrate-paths: the three changes to a log that still verify.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { link } from '../../src/chain/link.ts';
import { diff, history, migratePaths, priorAttempts, prune, redact, repair } from '../../src/index.ts';
import { countUse } from '../../src/operations/agents/usage.ts';
import { CLI, gitRepo } from '../helpers/sandbox.ts';
import { chained, DAY, project } from '../helpers/store.ts';
import { assertVerifies, LOG, pathsIn, started } from './helpers.ts';

const DESTRUCTIVE = { SELVEDGE_DESTRUCTIVE: '1' };
const OLD_EVENTS = { includeEvents: true, eventDays: 30 };
const toLines = (records) => records.map((record) => JSON.stringify(record));
const eventsIn = async (store) =>
  (await history(store, { limit: 1000 })).result.map((row) => `${row.change_type} ${row.entity_path}`).reverse();
const attemptsOn = async (store, entity_path) => (await priorAttempts(store, { entity_path })).result;

/** Runs `change` on main, and merges with a branch that has the old lines: both ways, with the driver and with a union. */
async function assertSurvivesMerges({ repo, store, log }, change, check) {
  repo.commit('Before');
  repo.git('switch', '-qc', 'old');
  await log('on-old', 'add');
  repo.commit('Go on');
  repo.git('switch', '-q', 'main');
  await change();
  await assertVerifies(store);
  repo.commit('Change');
  const plain = project(repo.clone());
  plain.repo.git('branch', 'old', 'origin/old');
  for (const at of [{ repo, store }, plain]) {
    for (const [ours, theirs] of [
      ['main', 'old'],
      ['old', 'main'],
    ]) {
      at.repo.git('switch', '-q', '--detach', ours);
      at.repo.git('merge', '--no-edit', theirs);
      await assertVerifies(at.store, { deep: true });
      await check(at);
    }
  }
}

describe('prune', () => {
  async function aged(story) {
    const at = await started(undefined, { env: DESTRUCTIVE });
    await story(at.log);
    at.clock.now += 60 * DAY;
    return at;
  }

  async function assertKeeps(story, expected, later = async () => {}) {
    const at = await aged(story);
    await later(at.log);
    await prune(at.store, OLD_EVENTS);
    assert.deepEqual(await eventsIn(at.store), expected);
    await assertVerifies(at.store);
    return at;
  }

  test('keeps standing verdicts and what they close, before and after merges', async () => {
    const at = await aged(async (log) => {
      for (const [path, type] of [
        ['tried', 'add'],
        ['tried', 'revert'],
        ['deps/redis', 'reject'],
        ['plain', 'modify'],
      ])
        await log(path, type);
    });
    await assertSurvivesMerges(
      at,
      async () => assert.equal((await prune(at.store, OLD_EVENTS)).result.events_pruned, 2),
      async ({ store }) =>
        assert.deepEqual(await eventsIn(store), ['add tried', 'revert tried', 'reject deps/redis', 'add on-old']),
    );
    assert.ok(!pathsIn(at.repo).includes('plain'));
  });

  test('removes a lifted verdict together with its attempt and its supersede', () =>
    assertKeeps(async (log) => {
      for (const type of ['add', 'revert', 'supersede']) await log('p', type);
    }, []));

  test('keeps the supersede of a verdict that stays', () =>
    assertKeeps(
      async (log) => {
        const { id } = await log('p', 'reject');
        await log('p', 'supersede', { supersedes: id });
        await log('p', 'reject');
      },
      ['supersede p', 'reject p'],
    ));

  test('keeps an old supersede whose verdict a wrong clock made young', async () => {
    const at = await aged(async () => {});
    const { id } = await at.log('p', 'reject');
    at.clock.now -= 59 * DAY;
    await at.log('p', 'supersede', { supersedes: id });
    at.clock.now += 59 * DAY;
    await prune(at.store, OLD_EVENTS);
    assert.deepEqual(await eventsIn(at.store), ['supersede p', 'reject p']);
  });

  test('keeps the renames that lead to a verdict, and no others', async () => {
    const at = await aged(async (log) => {
      await log('lib/a.ts', 'reject');
      for (const [from, to] of [
        ['lib/a.ts', 'lib/b.ts'],
        ['lib', 'src'],
        ['src/b.ts', 'c.ts'],
        ['x', 'y'],
      ]) {
        await log(to, 'rename', { rename_from: from });
      }
    });
    const before = await attemptsOn(at.store, 'c.ts');
    assert.equal(before.length, 1);
    assert.equal((await prune(at.store, OLD_EVENTS)).result.events_pruned, 3);
    assert.deepEqual(await attemptsOn(at.store, 'c.ts'), before);
  });

  test('keeps what makes a verdict contested, or fires its expiry', () =>
    assertKeeps(
      async (log) => {
        await log('p', 'reject', { expires_when: 'entity:q:changes' });
        for (const [path, type] of [
          ['p', 'add'],
          ['p', 'modify'],
          ['p', 'retype'],
          ['q', 'add'],
          ['q', 'modify'],
        ])
          await log(path, type);
      },
      ['reject p', 'add p', 'retype p', 'modify q'],
    ));

  test('leaves claims alone, and names many events in several tombstones', async () => {
    const events = chained(Array.from({ length: 600 }, (_, at) => ({ change_type: 'add', entity_path: `e${at}` })));
    const checkpoint = link({ kind: 'checkpoint', task: 'main', timestamp: events[0].timestamp, id: 'c' }, [
      events.at(-1),
    ]);
    const { repo, store, clock } = project(gitRepo().writeLog(toLines([...events, checkpoint])), DESTRUCTIVE);
    clock.now += 60 * DAY;
    await prune(store, OLD_EVENTS);
    assert.deepEqual(pathsIn(repo), ['checkpoint', 'tombstone', 'tombstone', 'tombstone']);
    await assertVerifies(store);
  });

  test('drops old usage counters and no event by default, and nothing for 0 days', async () => {
    const { store, clock } = await started();
    countUse(store, { via: 'mcp', name: 'blame' });
    clock.now += 100 * DAY;
    assert.equal((await prune(store, { days: 0 })).result.pruned, 0);
    assert.equal((await prune(store, { dryRun: true })).result.pruned, 1);
    assert.equal((await prune(store)).result.pruned, 1);
    assert.deepEqual(await eventsIn(store), ['add first']);
    await assert.rejects(prune(store, OLD_EVENTS), /SELVEDGE_DESTRUCTIVE/);
    await assert.rejects(prune(store, { days: 1e9 }), /whole number/);
  });

  test('needs both the variable and a yes, also with --json', () => {
    const repo = gitRepo().writeLog(
      toLines(chained([{ change_type: 'add', entity_path: 'a', timestamp: '2020-01-01T00:00:00Z' }])),
    );
    const run = (env, input, ...flags) =>
      repo.run(process.execPath, [CLI, 'prune', '--include-events', '--event-days', '1', ...flags], { env, input })
        .status;
    assert.deepEqual(
      [run({}, '', '--yes'), run(DESTRUCTIVE, '', '--json'), run(DESTRUCTIVE, 'n\n'), run({}, '', '--dry-run')],
      [2, 1, 1, 0],
    );
    assert.deepEqual(pathsIn(repo), ['a']);
    assert.equal(run(DESTRUCTIVE, 'y\r\n'), 0);
    assert.deepEqual(pathsIn(repo), ['tombstone']);
  });
});

describe('redact', () => {
  const TEXT = {
    reasoning: 'hunter2 a',
    diff: 'hunter2 b',
    constraint: 'hunter2 c',
    stale_when: 'hunter2 d',
    expires_when: 'manual:hunter2',
  };
  const filesWithText = ({ path }) =>
    readdirSync(path, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => readFileSync(file).includes('hunter2'));

  test('keeps a verdict standing without its text, before and after merges', async () => {
    const at = await started();
    await at.log('p', 'add');
    const { id } = await at.log('p', 'revert', TEXT);
    await assertSurvivesMerges(
      at,
      async () =>
        assert.match((await redact(at.store, { id: id.slice(0, 8) })).warnings.join(), /git history still holds/),
      async ({ store }) => {
        const rows = await attemptsOn(store, 'p');
        assert.deepEqual(
          rows.map(({ outcome }) => outcome),
          ['reverted'],
        );
        assert.doesNotMatch(JSON.stringify([rows, await history(store)]), /hunter2/);
      },
    );
    assert.doesNotMatch(at.repo.read(LOG), /hunter2/);
  });

  test("leaves the text in no file: not in the journal, a cache or repair's copies", async () => {
    const { repo, store, log } = await started();
    const { id } = await log('p', 'reject', TEXT);
    repo.writeLog([...repo.logLines(), repo.logLines().at(-1)]);
    await repair(store, { apply: true });
    repo.git('checkout', '.');
    assert.equal((await attemptsOn(store, 'p'))[0].reasoning, TEXT.reasoning);
    assert.ok(filesWithText(repo).length >= 3);
    await redact(store, { id });
    assert.deepEqual(filesWithText(repo), []);
    assert.deepEqual(
      (await attemptsOn(store, 'p')).map(({ outcome, labels }) => [outcome, labels]),
      [['rejected', ['redacted']]],
    );
    await assertVerifies(store);
  });

  test('takes a claim by its id, and a line typed by hand', async () => {
    const claims = [{ type: 'decision', text: 'hunter2', id: 'claim-1' }];
    const typed = { change_type: 'reject', entity_path: 'p', note: 'hunter2' };
    const { repo, store } = project(
      gitRepo().writeLog(toLines([link({ kind: 'checkpoint', claims, task: 'main', id: 'c' }, []), typed])),
    );
    assert.deepEqual((await redact(store, { id: 'claim-1' })).result.kept.claims, [
      { type: 'decision', id: 'claim-1' },
    ]);
    await redact(store, (await history(store)).result[0]);
    assert.deepEqual(filesWithText(repo), []);
    assert.deepEqual(await eventsIn(store), ['reject p']);
    await assertVerifies(store);
  });

  test('refuses an edited record, a tombstone and an unknown id', async () => {
    const { repo, store, log } = await started();
    await redact(store, await log('p', 'add'));
    repo.write({ [LOG]: repo.read(LOG).replace('add of first', 'forged') });
    const [edited, tombstone] = repo.logLines().map((line) => JSON.parse(line));
    await assert.rejects(redact(store, edited), /was edited/);
    await assert.rejects(redact(store, tombstone), /neither an event nor a checkpoint/);
    await assert.rejects(redact(store, { id: 'nothing' }), { code: 'not_found' });
  });
});

describe('migrate-paths', () => {
  test('shows collisions, then joins the histories once, before and after merges', async () => {
    const at = await started();
    const spellings = ['./src/a.ts', 'src\\a.ts', 'src/a.ts', 'lib//b.ts', ' '];
    const old = chained(spellings.map((entity_path) => ({ change_type: 'modify', entity_path })));
    at.repo.writeLog([...at.repo.logLines(), ...toLines(old)]);
    const before = at.repo.read(LOG);
    const { result: plan, warnings } = await migratePaths(at.store);
    assert.deepEqual([plan.applied, plan.rows_scanned, plan.rows_to_rewrite, plan.rows_rewritten], [false, 6, 3, 0]);
    assert.deepEqual(plan.collisions, [{ canonical: 'src/a.ts', paths: ['./src/a.ts', 'src/a.ts', 'src\\a.ts'] }]);
    assert.match(warnings.join(), /blank/);
    assert.equal(at.repo.read(LOG), before);
    await assertSurvivesMerges(
      at,
      async () => assert.equal((await migratePaths(at.store, { apply: true })).result.rows_rewritten, 3),
      async ({ repo, store }) => {
        assert.equal((await diff(store, { entity_path: 'src/a.ts' })).result.length, 3);
        assert.ok(repo.read(LOG).startsWith(before));
        assert.equal((await migratePaths(store, { apply: true })).result.rows_rewritten, 0);
        assert.equal(repo.git('status', '--porcelain'), '');
      },
    );
  });
});
