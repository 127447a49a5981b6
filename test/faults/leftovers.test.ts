// What git, a crash or an older copy leaves half done.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { forget, init, listRecoverable, priorAttempts, recover, redact, verify } from '../../src/index.ts';
import { contentsOf, JOURNAL, LOG, withLog } from './helpers.ts';

const SECRET = 'the password is swordfish';
const ATTRIBUTES = '.selvedge/.gitattributes';

const recall = async (store) =>
  (await priorAttempts(store, { entity_path: 'deps/redis' })).result.map(({ outcome, origin }) => [outcome, origin]);
const holdsSecret = (repo) => Object.values(contentsOf(repo.path)).some((text) => text.includes(SECRET));
const assertVerifies = async (store) => assert.equal((await verify(store)).result.exit_code, 0);

async function withDiscardedRedaction() {
  const setting = await withLog(3);
  const { repo, store, log } = setting;
  const attempt = await log('deps/redis', 'add');
  const { id } = await log('deps/redis', 'revert', { reasoning: SECRET });
  await redact(store, { id });
  repo.git('checkout', '.');
  return { ...setting, attempt, id };
}

test('a verdict that was redacted and then discarded still stands, without its text', async () => {
  const { repo, store, attempt, id } = await withDiscardedRedaction();
  assert.deepEqual(await recall(store), [['reverted', 'branch main']]);
  assert.ok(!holdsSecret(repo));
  const listed = (await listRecoverable(store)).result;
  assert.deepEqual(
    listed.map((row) => [row.id, row.event.labels, row.unheld]),
    [
      [attempt.id, undefined, undefined],
      [id, ['redacted'], true],
    ],
  );
  await recover(store);
  assert.deepEqual(await recall(store), [['reverted', undefined]]);
  await assertVerifies(store);
});

test('such a verdict can be superseded, redacted again, or forgotten', async () => {
  for (const [act, expected] of [
    [({ log }) => log('deps/redis', 'supersede'), [['reopened', undefined]]],
    [({ store, id }) => redact(store, { id }), [['reverted', undefined]]],
    [({ store, id }) => forget(store, [id]), []],
  ]) {
    const setting = await withDiscardedRedaction();
    await act(setting);
    assert.deepEqual(await recall(setting.store), expected);
    await assertVerifies(setting.store);
  }
});

test('a discarded redaction does not double a verdict that the log holds', async () => {
  const { repo, store, log } = await withLog(3);
  const { id } = await log('deps/redis', 'reject');
  repo.commit('Reject');
  await redact(store, { id });
  repo.git('checkout', '.');
  assert.deepEqual(await recall(store), [['rejected', undefined]]);
});

test('a redacted line that was typed by hand is deleted again when it comes back, and damaged lines keep their bytes', async () => {
  const { repo, store, log } = await withLog(3);
  const path = join(repo.path, LOG);
  const typed = `${JSON.stringify({ id: 'typed-1', change_type: 'reject', entity_path: 'deps/redis', reasoning: SECRET })}\n`;
  appendFileSync(path, typed);
  await redact(store, { id: 'typed-1' });
  const damaged = Buffer.from('caf\xe9 in Latin-1\n', 'latin1');
  appendFileSync(path, Buffer.concat([Buffer.from(typed), damaged]));
  await log('next', 'add');
  assert.ok(!holdsSecret(repo));
  assert.ok(readFileSync(path).includes(damaged));
});

test('redact also deletes the copies that a killed rewrite left', async () => {
  const { repo, store, log } = await withLog(3);
  const { id } = await log('deps/redis', 'reject', { reasoning: SECRET });
  repo.write({ '.selvedge/local/a.tmp': repo.read(LOG), [JOURNAL.replace('log.jsonl', 'b.tmp')]: repo.read(JOURNAL) });
  await redact(store, { id });
  assert.ok(!holdsSecret(repo));
});

test('init adds the merge attribute to a file that lacks it, once', async () => {
  const { repo, store } = await withLog(3);
  const line = repo.read(ATTRIBUTES);
  for (const [before, after] of [
    ['', line],
    ['*.png binary', `*.png binary\n${line}`],
    [`# ${line}`, `# ${line}${line}`],
  ]) {
    repo.write({ [ATTRIBUTES]: before });
    await init(store);
    await init(store);
    assert.equal(repo.read(ATTRIBUTES), after);
  }
});
