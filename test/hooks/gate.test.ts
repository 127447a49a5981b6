import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { actionsOf, readPayload } from '../../src/hooks/payload.ts';
import { seeded } from '../helpers/random.ts';
import { CLI, gitRepo, tempDir } from '../helpers/sandbox.ts';
import { HOOK, hooked, patchAdding, SSO, shell, WRITES, withRevertedColumn, write } from './payloads.ts';

const MIGRATION = write('migrations/003.sql', SSO);

test('an edit that brings back a reverted column is denied once a session, with both reasons and the label', async () => {
  const { denial, hook } = await withRevertedColumn({ expires_when: 'date:2020-01-01' });
  assert.match(
    denial(MIGRATION),
    /leaked into backups.*\[expired\].*2020-01-01 has passed.*Sign-on needs a token.*Change your plan/s,
  );
  assert.equal(hook('pretooluse', MIGRATION), undefined);
  assert.ok(denial({ ...MIGRATION, session_id: 'another' }));
});

test('asking about an entity does not open the gate, and the command in the denial does', async () => {
  const { repo, denial } = await withRevertedColumn();
  repo.write({ '.selvedge/config.toml': 'gate = "strict"\n' }).json('prior-attempts', 'users');
  const [command] = /selvedge supersede .*/.exec(denial(MIGRATION));
  assert.match(denial(MIGRATION), /strict/);
  assert.equal(denial(shell(command)), undefined);
  assert.equal(repo.run('sh', ['-c', command.replace('selvedge', `node '${CLI}'`)]).status, 0);
  assert.equal(denial(MIGRATION), undefined);
});

test('the gate can be turned off', async () => {
  const { denial } = await withRevertedColumn();
  assert.equal(denial(MIGRATION, { env: { SELVEDGE_GATE: 'off' } }), undefined);
  assert.equal(denial(MIGRATION, { env: { SELVEDGE_HOOK_DISABLE: '1' } }), undefined);
  assert.ok(denial(MIGRATION));
});

test('each client is denied in the shape that it reads, and is never told "allow"', async () => {
  const { hook, repo } = await withRevertedColumn();
  const answers = Object.entries(WRITES).map(([agent, call]) => {
    const answer = hook('pretooluse', { ...call('migrations/003.sql', SSO), session_id: agent }, { agent });
    return [agent, JSON.parse(JSON.stringify(answer, (_, value) => (/leaked/.test(value) ? 'WHY' : value)))];
  });
  const decision = { permissionDecision: 'deny', permissionDecisionReason: 'WHY' };
  const nested = { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
  assert.deepEqual(Object.fromEntries(answers), {
    'claude-code': nested,
    codex: nested,
    gemini: { decision: 'block', reason: 'WHY' },
    cursor: { permission: 'deny', agent_message: 'WHY', user_message: 'WHY' },
    copilot: { ...decision, ...nested },
    windsurf: { decision: 'block', reason: 'WHY' },
  });

  const tool_info = { file_path: join(repo.path, 'migrations/003.sql'), edits: [{ old_string: '', new_string: SSO }] };
  const input = JSON.stringify({ agent_action_name: 'pre_write_code', trajectory_id: 't', tool_info });
  const cascade = repo.run(process.execPath, [CLI, 'hook', 'pretooluse', '--agent', 'windsurf'], { input });
  assert.deepEqual([cascade.status, cascade.stdout], [2, '']);
  assert.match(cascade.stderr, /leaked into backups/);
});

test('a call that reaches the gate through two entries is denied by both, and its retry by neither', async () => {
  const { hook } = await withRevertedColumn();
  const call = WRITES.cursor('migrations/003.sql', SSO);
  const both = () => ['claude-code', 'cursor'].map((agent) => hook('pretooluse', call, { agent })?.permission);
  assert.deepEqual(
    [both(), both()],
    [
      ['deny', 'deny'],
      [undefined, undefined],
    ],
  );
});

test('a patch in a heredoc is denied as a command, and its retry passes as a command and as a patch', async () => {
  const { denial } = await withRevertedColumn();
  const command = shell(`apply_patch <<'EOF'\n${patchAdding('migrations/003.sql', SSO)}EOF`);
  const patch = { ...WRITES.codex('migrations/003.sql', SSO), parent_tool_use_id: 'retry' };
  const answers = [command, { ...command, tool_use_id: 'retry' }, patch].map((call) =>
    denial(call, { agent: 'codex' }),
  );
  assert.deepEqual(answers.map(Boolean), [true, false, false]);
});

test('commands that read a reverted watched file pass, and those that write it are denied', async () => {
  const { repo, log, denial } = hooked();
  await log('migrations/2.sql', 'revert');
  repo.write({ 'migrations/2.sql': 'SELECT 1;\n' });
  const denied = (command) =>
    Boolean(denial({ ...shell(command.replace('F', 'migrations/2.sql')), session_id: command }));
  assert.deepEqual(['cat F', 'git diff F', 'pytest F', 'cat F > out'].filter(denied), []);
  const writes = ["sed -i 's/1/2/' F", 'rm F', 'echo x | tee F', 'echo x>>F'];
  assert.deepEqual(writes.filter(denied), writes);
});

test("paths are resolved against the agent's folder, and the file's own store is asked", async () => {
  const { repo, log, denial } = hooked();
  await log('backend/migrations/2.sql', 'revert');
  const [cwd, file] = [join(repo.path, 'backend'), join(repo.path, 'backend/migrations/2.sql')];
  mkdirSync(cwd);
  assert.equal(denial({ ...write('../other/migrations/x.sql', 'x'), cwd }), undefined);
  assert.ok(denial({ ...write(file, 'x'), cwd }));
  assert.ok(denial({ ...write('migrations/2.sql', 'x'), cwd, session_id: 'relative' }));
  assert.ok(denial({ ...write(file, 'x'), cwd: tempDir(), session_id: 'elsewhere' }));
});

test("a harmless edit gets its file's verdict once, and Gemini gets it after the edit", async () => {
  const { log, hook } = hooked();
  await log('src/cache.ts', 'reject', { reasoning: 'Rejected Redis: one more service to run' });
  const edit = write('src/cache.ts', 'export const size = 1;\n');
  assert.deepEqual(Object.keys(hook('pretooluse', edit).hookSpecificOutput), ['hookEventName', 'additionalContext']);
  assert.equal(hook('pretooluse', edit), undefined);
  assert.equal(
    hook('pretooluse', write('src/cache.ts', "import Redis from 'redis';\n")).hookSpecificOutput.permissionDecision,
    'deny',
  );

  const call = { ...WRITES.gemini('src/cache.ts', 'export const size = 1;\n'), session_id: 'g' };
  assert.equal(hook('pretooluse', call, { agent: 'gemini' }), undefined);
  assert.match(hook('posttooluse', call, { agent: 'gemini' }).hookSpecificOutput.additionalContext, /Rejected Redis/);
});

test('a dry run explains the decision and uses up nothing', async () => {
  const { hook, denial, repo } = await withRevertedColumn();
  const { action, blocked_entities } = hook('pretooluse', MIGRATION, { flags: ['--dry-run'] });
  assert.deepEqual([action, blocked_entities], ['deny', ['users.sso_token']]);
  assert.ok(denial(MIGRATION));
  assert.deepEqual(repo.json('stats').hooks, {
    pretooluse: { runs: 1, delivered: 0, denied: 1, reminded: 0, faults: 0 },
  });
});

test('input that is no JSON object is passed in silence, and a malformed config leaves the default globs', async () => {
  const { repo, log, denial } = hooked();
  await log('migrations/2.sql', 'revert');
  for (const input of ['', 'not json', '[1]', 'null']) {
    const { status, stdout, stderr } = repo.run(process.execPath, [HOOK, 'pretooluse'], { input });
    assert.deepEqual([status, stdout, stderr], [0, '', '']);
  }
  repo.write({ '.selvedge/config.toml': '[hook\nwatch_globs = ', 'migrations/2.sql': 'a\n' });
  assert.ok(denial(write('migrations/2.sql', 'b\n')));
});

test('with no log, every hook is silent and writes nothing', () => {
  const { repo, hook } = hooked(gitRepo());
  for (const name of ['sessionstart', 'userprompt', 'pretooluse', 'stop', 'precompact'])
    assert.equal(hook(name, { ...MIGRATION, prompt: 'Add it' }), undefined);
  assert.ok(!existsSync(join(repo.path, '.selvedge')));
});

test('where a denial cannot be remembered the agent is only told, and nothing is written through a link', async () => {
  const { repo, hook } = await withRevertedColumn();
  const [sessions, outside] = [join(repo.path, '.selvedge/local/sessions'), tempDir()];
  rmSync(sessions, { force: true, recursive: true });
  symlinkSync(outside, sessions);
  assert.deepEqual(Object.keys(hook('pretooluse', MIGRATION).hookSpecificOutput), [
    'hookEventName',
    'additionalContext',
  ]);
  assert.doesNotMatch(JSON.stringify(hook('pretooluse', MIGRATION)), /stopped/);
  assert.deepEqual(readdirSync(outside), []);
});

test('a path that is not a plain word never enters the suggested command', async () => {
  const { log, denial } = hooked();
  await log('migrations/$(id).sql', 'revert');
  assert.match(denial(write('migrations/$(id).sql', 'x')), /selvedge supersede PATH --supersedes \w{8} /);
});

test('fields of any type give actions with text in them, or none', () => {
  const random = seeded(4);
  const keys = 'file_path path content old_string new_string edits replacements command input cwd __proto__'.split(' ');
  const value = (depth) =>
    depth > 0 && random.chance(0.4)
      ? random.pick([() => object(depth - 1), () => [value(depth - 1), value(depth - 1)]])()
      : random.pick([null, 1, true, '', 'a.ts', '*** Begin Patch', '{"path":1}']);
  const object = (depth) => Object.fromEntries(Array.from({ length: 4 }, () => [random.pick(keys), value(depth)]));
  for (let round = 0; round < 3000; round++) {
    const tool_name = random.pick(['Write', 'Edit', 'MultiEdit', 'Bash', 'apply_patch', 'Delete', 'Read', 7]);
    const actions = actionsOf(
      readPayload(JSON.stringify({ tool_name, tool_input: random.chance(0.8) ? object(2) : value(2) })),
    );
    if (tool_name === 'Read') assert.deepEqual(actions, []);
    for (const { path, text, command } of actions) assert.equal(typeof (path ?? text ?? command), 'string');
  }
});

test('of many verdicts on a file the newest are told, and the rest are counted', async () => {
  const { repo, log, hook } = hooked();
  repo.write({ 'src/busy.ts': 'old\n' });
  for (let count = 1; count <= 60; count++)
    await log('src/busy.ts', 'reject', { reasoning: `Rejected Thing${count}.` });
  const { additionalContext: text } = hook('pretooluse', write('src/busy.ts', 'new\n')).hookSpecificOutput;
  assert.deepEqual(text.match(/(?<=Thing)\d+/g).map(Number), [60, 59, 58, 57, 56, 55, 54, 53]);
  assert.match(text, /^52 more stand/m);
});
