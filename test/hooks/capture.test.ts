import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  captureReminder,
  compactionReminder,
  editFromTexts,
  gateChange,
  logChange,
  openStore,
  workspaceOf,
} from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';
import { hooked, SSO, shell } from './payloads.ts';

const code = (count, word = 'value') =>
  Array.from({ length: count }, (_, at) => `export const ${word}${at} = ${at};\n`).join('');
const manifest = (version, dependencies) => `${JSON.stringify({ version, dependencies }, null, 2)}\n`;

async function session(env = {}) {
  const made = hooked();
  await made.log('README.md', 'add');
  made.repo.commit('Start', {
    'a.ts': code(3),
    'package.json': manifest('1.0.0', { cac: '1' }),
    'migrations/1.sql': '-- Teh start\n',
  });
  const store = openStore({ cwd: made.repo.path, env: { ...ENV, ...env } });
  let edits = 0;
  const propose = (path, text) =>
    gateChange(store, { session: 's1', change: { edits: [editFromTexts(path, workspaceOf(store).read(path), text)] } });
  return {
    ...made,
    propose,
    async edit(path, text) {
      await propose(path, text);
      made.repo.write({ [path]: text });
      // Two writes can fall within one tick of the file system's clock.
      utimesSync(join(store.root, path), ++edits, edits);
    },
    record: (entity_path, fields) => logChange(store, { entity_path, change_type: 'add', reasoning: 'Why', ...fields }),
    stop: async () => (await captureReminder(store, { session: 's1' })).result,
    compact: async () => (await compactionReminder(store, { session: 's1' })).result,
  };
}

test('thirty changed lines earn one reminder, and twenty-nine none', async () => {
  const { edit, stop } = await session();
  await edit('b.ts', code(29));
  assert.equal(await stop(), '');
  await edit('c.ts', code(1));
  assert.match(await stop(), /changed 30 lines.*Changed: b.ts, c.ts.*log_change/s);
  assert.equal(await stop(), '');
});

test('a schema or dependency change earns a reminder, and a typo or a release in the same files does not', async () => {
  for (const [path, text, entity] of [
    ['migrations/2.sql', SSO, /users.sso_token/],
    ['package.json', manifest('1.0.1', {}), /deps\/cac/],
  ]) {
    const { edit, stop } = await session();
    await edit('migrations/1.sql', '-- The start\n');
    await edit('package.json', manifest('1.0.1', { cac: '1' }));
    assert.equal(await stop(), '');
    await edit(path, text);
    assert.match(await stop(), entity);
  }
});

test('an edit that is taken back counts as discarded work', async () => {
  const { edit, stop } = await session();
  await edit('a.ts', code(3) + code(6, 'attempt'));
  assert.equal(await stop(), '');
  await edit('a.ts', code(3));
  assert.match(await stop(), /discarded work.*"revert"/s);
});

test('a git reset counts as discarded work only when there is something to lose', async () => {
  const { repo, hook, stop } = await session();
  hook('pretooluse', shell('git fetch && git reset --hard origin/main'));
  assert.equal(await stop(), '');
  repo.write({ 'a.ts': 'changed\n' });
  hook('pretooluse', shell('git restore --staged a.ts; echo git reset --hard'));
  assert.equal(await stop(), '');
  hook('pretooluse', shell('git checkout -- a.ts'));
  assert.match(await stop(), /discarded work/);
});

test('an edit that the user declined does not count', async () => {
  const { propose, edit, stop } = await session();
  await propose('a.ts', code(50));
  await edit('a.ts', code(4));
  assert.equal(await stop(), '');
});

test('what a script writes during the turn counts, and what was there before does not', async () => {
  const { repo, hook } = await session();
  repo.write({ 'earlier.ts': code(100) });
  hook('sessionstart');
  assert.equal(hook('stop'), undefined);
  repo.write({ 'a.ts': code(23), 'new.ts': code(20), 'package-lock.json': code(500) });
  assert.equal(hook('stop', { stop_hook_active: true }), undefined);
  const { decision, reason, ...rest } = hook('stop', { stop_hook_active: false });
  assert.deepEqual([decision, rest], ['block', {}]);
  assert.match(reason, /changed 40 lines.*Changed: a.ts, new.ts\n/s);
});

test('a dependency that a tool removes, or a migration that it generates, counts however small', async () => {
  const { repo, hook, stop } = await session();
  hook('sessionstart');
  repo.write({ 'package.json': manifest('1.0.1', { cac: '1' }) });
  assert.equal(await stop(), '');
  repo.write({ 'package.json': manifest('1.0.1', {}), 'migrations/2.sql': SSO });
  assert.match(await stop(), /schema or a dependency.*deps\/cac.*users.sso_token/s);
});

test('a record of the session silences the reminder, whatever session id it gives, but not that of a parallel session', async () => {
  const { edit, stop, record, hook, repo } = await session();
  await edit('b.ts', code(40));
  hook('sessionstart', { session_id: 'parallel' });
  await record('other.ts', { session_id: 'parallel' });
  assert.equal(hook('stop', {}, { flags: ['--dry-run'] }).action, 'remind');
  await record('b.ts', { session_id: 'made up' });
  assert.equal(await stop(), '');
  assert.equal(repo.git('status', '--porcelain', '.selvedge'), 'M .selvedge/log.jsonl');
});

test('"always" asks after any edit, and "off" never', async () => {
  const [always, off] = [await session({ SELVEDGE_CAPTURE: 'always' }), await session({ SELVEDGE_CAPTURE: 'off' })];
  assert.equal(await always.stop(), '');
  await always.edit('b.ts', code(1));
  assert.match(await always.stop(), /changed files/);
  await off.edit('b.ts', code(100));
  assert.equal(await off.stop(), '');
});

test('the compaction reminder repeats byte for byte, tells unlogged from truncated, and goes quiet', async () => {
  const { edit, record, compact, hook } = await session({ SELVEDGE_DIFF_BYTES: '20' });
  await edit('migrations/2.sql', SSO);
  await edit('b.ts', code(1));
  const { systemMessage } = hook('precompact');
  assert.match(systemMessage, /Edited with no log: b.ts, migrations\/2.sql, users.sso_token\n/);
  assert.deepEqual(hook('precompact'), { systemMessage });
  assert.equal(hook('sessionstart', { source: 'compact' }).hookSpecificOutput.additionalContext, systemMessage);
  await record('users.sso_token', { diff: SSO });
  assert.match(await compact(), /Edited with no log: b.ts\nLogged but truncated: users.sso_token\n/);
  await record('users.sso_token');
  await record('b.ts::value0');
  assert.equal(await compact(), '');
});
