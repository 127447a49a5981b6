// The hooks, as clients run them: a process for each, with a payload on standard input.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { logChange, openStore } from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';
import { HOOK, shell } from '../hooks/payloads.ts';

export const atScale = true;

export async function bench(context) {
  const repo = context.copy().write({ 'src/plain.ts': 'export const limit = 1;\n'.repeat(200) });
  const store = openStore({ cwd: repo.path, env: ENV });
  const hook = (name, fields, expected) => ({
    repo,
    bin: HOOK,
    cli: [name, '--agent', 'claude-code'],
    input: (round) => JSON.stringify({ session_id: `${name} ${round} ${Math.random()}`, cwd: repo.path, ...fields }),
    check: ({ stdout }) => assert.match(stdout, expected),
  });
  const afterWrite = {
    before: (round) =>
      logChange(store, { entity_path: `src/new/${round}.ts`, change_type: 'reject', reasoning: 'Too slow' }),
  };

  const tool_input = {
    file_path: join(repo.path, 'src/plain.ts'),
    old_string: 'limit = 1',
    new_string: 'limit = compute(2)',
  };
  const passing = { ...hook('pretooluse', { tool_name: 'Edit', tool_input }, /^$/), goal: { N: 1.3 } };
  const { entity_path: dependency } = context.sample.rejects.find(({ entity_type }) => entity_type === 'dependency');
  await context.time('gate, passing', { ...passing, memory: 80 });
  await context.time('gate, passing, just after a write', { ...passing, ...afterWrite });
  await context.time('gate, passing a shell command', {
    ...hook('pretooluse', shell('npm test | tail'), /^$/),
    goal: { N: 1.3 },
  });
  await context.time('gate, denying an install', {
    ...hook('pretooluse', shell(`npm install ${dependency.slice(5)}`), /"deny"/),
    goal: { N: 1.3 },
  });
  const { hotPath } = context.sample;
  if (hotPath) {
    const fields = { tool_name: 'Edit', tool_input: { ...tool_input, file_path: join(repo.path, hotPath) } };
    await context.time('gate, on the hot entity', { ...hook('pretooluse', fields, /Selvedge/), goal: { N: 1.3 } });
  }
  const digest = { ...hook('sessionstart', {}, /Standing verdicts/), goal: { N: 2.5 } };
  await context.time('digest', digest);
  await context.time('digest, just after a write', { ...digest, ...afterWrite });
  await context.time(
    'prompt hook, no match',
    hook('userprompt', { prompt: 'Please tidy the wording of the help page' }, /^$/),
  );
  await context.time('stop hook', {
    ...hook('stop', { session_id: 'stop' }, /^$/),
    before: () => repo.run(process.execPath, [HOOK, 'userprompt'], { input: '{"session_id":"stop"}' }),
  });
  repo.write({ '.selvedge/config.toml': 'hosted = false\ngate = "once"\n' });
  await context.time('gate, passing, with a config file', passing);
}
