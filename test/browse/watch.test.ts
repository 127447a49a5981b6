import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { logChange, watch } from '../../src/index.ts';
import { formatLine } from '../../src/record/line.ts';
import { seeded } from '../helpers/random.ts';
import { CLI, ENV } from '../helpers/sandbox.ts';
import { chained, project } from '../helpers/store.ts';

/** Each call looks once, and returns what was new. */
function follow(store, input = {}) {
  const batches = watch(store, { interval: 0.1, ...input });
  return async (field = 'entity_path') => (await batches.next()).value.result.map((row) => row[field]);
}

test('watch follows across checkouts, and prints each event once', async () => {
  const { repo, store, log } = project();
  await log('base', 'add');
  repo.commit('Base');
  repo.git('checkout', '-qb', 'side');
  await log('side', 'add');
  repo.commit('Side');
  repo.git('checkout', '-q', 'main');
  const look = follow(store);
  assert.deepEqual(await look(), []);
  await log('one', 'add');
  await log('two', 'add');
  assert.deepEqual(await look(), ['one', 'two']);
  repo.commit('Main');
  repo.git('checkout', '-q', 'side');
  assert.deepEqual(await look(), ['side']);
  await log('three', 'add');
  assert.deepEqual(await look(), ['three']);
  repo.commit('More');
  repo.git('checkout', '-q', 'main');
  assert.deepEqual(await look(), []);
});

test('an event that is checked away between two looks is not missed', async () => {
  const { repo, store, log } = project();
  await log('base', 'add');
  repo.commit('Base');
  const look = follow(store);
  await look();
  repo.git('checkout', '-qb', 'side');
  await log('brief', 'add');
  repo.commit('Side');
  repo.git('checkout', '-q', 'main');
  assert.deepEqual(await look('origin'), ['branch side']);
  repo.git('merge', '-q', 'side');
  assert.deepEqual(await look(), []);
});

test('--since catches up first, and the filters hold throughout, across a rename', async () => {
  const { store, log } = project();
  await log('users.a', 'add', { agent: 'codex' });
  await log('users.b', 'add');
  const look = follow(store, { since: '1h', entity_path: 'users', agent: 'codex' });
  assert.deepEqual(await look(), ['users.a']);
  await log('users_old', 'add', { agent: 'codex' });
  await log('users.c', 'add', { agent: 'gemini' });
  await logChange(store, { entity_path: 'users.d', change_type: 'rename', rename_from: 'people.d', agent: 'codex' });
  assert.deepEqual(await look(), ['people.d', 'users.d']);
});

test('a log that does not exist yet, a torn line, a rehashed line and a twin', async () => {
  const { repo, store } = project();
  const look = follow(store);
  assert.deepEqual(await look(), []);
  const event = (entity_path, id) => ({ change_type: 'add', entity_path, id, timestamp: '2020-01-01T00:00:00.000Z' });
  const [a, b] = chained([event('a', 'first'), event('b', 'second')]).map(formatLine);
  repo.write({ '.selvedge/log.jsonl': `${a}\n${b.slice(0, 40)}` });
  assert.deepEqual(await look(), ['a']);
  appendFileSync(join(repo.path, '.selvedge/log.jsonl'), `${b.slice(40)}\n`);
  assert.deepEqual(await look(), ['b']);
  repo.writeLog(chained([event('a', 'first'), event('c', 'first'), event('b', 'second')]).map(formatLine));
  assert.deepEqual(await look(), ['c']);
});

test('whatever part of a history the log holds next, just the unseen events come', async () => {
  const { repo, store } = project();
  const random = seeded(6);
  const records = chained(
    Array.from({ length: 600 }, (_, at) => ({ change_type: 'add', entity_path: `${at}`, reasoning: 'x'.repeat(600) })),
  );
  const look = follow(store);
  await look();
  const seen = new Set();
  for (let round = 1; round <= 12; round++) {
    const gap = random.below(600);
    const held = records.slice(0, 50 * round - random.below(50)).toSpliced(gap, random.below(30));
    repo.writeLog(held.map(formatLine));
    const ids = held.map(({ id }) => id).filter((id) => !seen.has(id));
    assert.deepEqual(await look('id'), ids);
    for (const id of ids) seen.add(id);
  }
});

test('the command prints JSON lines, and ends quietly on Ctrl-C or a closed pipe', async () => {
  const { repo, log } = project();
  await log('first\x1b[2J', 'add');
  assert.equal(repo.cli('watch', '-i', '0.01').status, 2);
  const closePipe = (child) => child.stdout.destroy() && log('next', 'add');
  for (const end of [closePipe, ...(process.platform === 'win32' ? [] : [(child) => child.kill('SIGINT')])]) {
    const args = [CLI, 'watch', '--json', '-i', '0.1', '-s', '2020-01-01'];
    const child = spawn(process.execPath, args, { cwd: repo.path, env: ENV, timeout: 20_000 });
    const ended = Promise.all([once(child, 'close'), child.stderr.toArray()]);
    const [line] = await once(createInterface(child.stdout), 'line');
    assert.equal(JSON.parse(line).entity_path, 'first\x1b[2J');
    await end(child);
    assert.deepEqual(await ended, [[0, null], []]);
  }
});
