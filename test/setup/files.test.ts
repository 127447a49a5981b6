import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { clientNamed } from '../../src/setup/clients.ts';
import { LeftAlone, rewritten } from '../../src/setup/edit.ts';
import { withHooks, withoutHooks } from '../../src/setup/hook-entries.ts';
import { INSTRUCTION_BLOCK, withInstructions, withoutInstructions } from '../../src/setup/instructions.ts';
import { withoutPostCommitBlock } from '../../src/setup/post-commit.ts';
import { withoutServer, withServer } from '../../src/setup/server-entries.ts';
import { seeded } from '../helpers/random.ts';

const [claude, codex] = ['claude-code', 'codex'].map(clientNamed);
const addHooks = withHooks(claude.hooks[0], 'claude-code', 'global');
const dropHooks = withoutHooks(claude.hooks[0]);
const commandsIn = (text) => [...text.matchAll(/"command": ?"(.*?)"[,}\n]/g)].map(([, command]) => command);

/** Settings with foreign hooks, laid out at random, with comments and trailing commas wherever they may stand. */
function randomSettings(random) {
  let comments = 0;
  const gap = () => random.pick(['', ' ', '\n', '\n\t', ` // c${comments++}\n`, `/* c${comments++} */`]);
  const list = (open, items, close) =>
    open + items.map((item) => gap() + item + gap()).join(',') + (random.chance(0.3) ? `,${gap()}` : '') + close;
  const group = () =>
    list('{', ['"matcher":"Bash"', `"hooks":${list('[', ['{"type":"command","command":"lint"}'], ']')}`], '}');
  const events = ['Stop', 'PreToolUse', 'Notification']
    .filter(() => random.chance(0.6))
    .map((event) => `"${event}":${list('[', [group()], ']')}`);
  return (
    gap() +
    list('{', ['"model":"x"', ...(events.length > 0 ? [`"hooks":${list('{', events, '}')}`] : []), '"env":{}'], '}') +
    gap()
  );
}

test('hooks go into settings of any layout once, and come out leaving every value and comment', () => {
  const random = seeded(7);
  const value = (text) => parse(text, [], { allowTrailingComma: true });
  for (let round = 0; round < 300; round++) {
    const before = randomSettings(random);
    const installed = addHooks(before);
    assert.equal(installed.match(/selvedge-hook/g).length, 4);
    assert.equal(addHooks(installed), installed);
    const removed = dropHooks(installed);
    assert.deepEqual(value(removed), value(before));
    assert.deepEqual(removed.match(/c\d+/g), before.match(/c\d+/g));
  }
});

test('settings cut or garbled at any place are edited or left alone, never crashed on', () => {
  const random = seeded(8);
  const rewrites = [addHooks, dropHooks, withServer(claude.servers[0], 'global', true)];
  for (let round = 0; round < 600; round++) {
    const text = randomSettings(random);
    const at = random.below(text.length);
    try {
      random.pick(rewrites)(
        text.slice(0, at) + random.pick(['', 'null', '[', '"', '7,']) + text.slice(at + random.below(40)),
      );
    } catch (error) {
      assert.ok(error instanceof LeftAlone, error.stack);
    }
  }
});

test('settings that are nested too deeply, or repeat a hook without end, are left alone', () => {
  assert.throws(() => addHooks(`{"a":${'['.repeat(100_000)}`), /too deeply/);
  assert.throws(
    () => addHooks(JSON.stringify({ hooks: { Stop: Array(2000).fill({ command: 'selvedge-hook stop' }) } })),
    /repeats/,
  );
});

test('installing and removing gives back the same bytes, with a byte order mark, CRLF, tabs or one line', () => {
  const settings = {
    permissions: { allow: ['caf\xc3\xa9'] },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'lint' }] }] },
  };
  const pretty = `${JSON.stringify(settings, null, '\t')}\n`;
  for (const before of [pretty, `\xef\xbb\xbf${pretty.replaceAll('\n', '\r\n')}`, JSON.stringify(settings)]) {
    const installed = rewritten(before, addHooks);
    assert.equal(/(?<!\r)\n/.test(installed), before === pretty);
    assert.equal(rewritten(installed, dropHooks), before);
  }
  assert.equal(addHooks(pretty), `${JSON.stringify(JSON.parse(addHooks(pretty)), null, '\t')}\n`);
});

test("Python Selvedge's hooks are replaced, and a command that someone extended is theirs", () => {
  const entry = (command) => ({ type: 'command', command });
  const before = {
    hooks: {
      PreToolUse: [{ matcher: 'Edit|Write', hooks: [entry('lint'), entry('/opt/venv/bin/selvedge-hook pretooluse')] }],
      PreCompact: [{ hooks: [entry('selvedge-hook precompact --agent claude-code')] }],
      Stop: [{ hooks: [entry('selvedge-hook stop | tee stop.log')] }],
    },
  };
  const ours = (hook) => `selvedge-hook ${hook} --agent claude-code || exit 0`;
  assert.deepEqual(commandsIn(addHooks(JSON.stringify(before, null, 2))), [
    'lint',
    ours('pretooluse'),
    'selvedge-hook stop | tee stop.log',
    ours('sessionstart'),
    ours('userprompt'),
  ]);
});

test('a change of install rewrites the commands and adds none', () => {
  const asDependency = withHooks(claude.hooks[0], 'claude-code', 'dependency');
  assert.equal(asDependency(addHooks('')), asDependency(''));
  assert.equal(dropHooks(asDependency('')), '');
});

test('a server entry is taken over with its other settings, and a stranger only by force', () => {
  const file = (selvedge) => JSON.stringify({ mcpServers: { selvedge } });
  const python = file({ command: 'uvx', args: ['--from', 'selvedge', 'selvedge-server'], env: { A: '1' } });
  const add = (text, force) => JSON.parse(withServer(claude.servers[0], 'global', force)(text)).mcpServers.selvedge;
  assert.deepEqual(add(python), { command: 'selvedge-server', env: { A: '1' }, alwaysLoad: true });
  assert.throws(() => add(file({ command: './wrapper.sh' })), /--force/);
  assert.equal(add(file({ command: './wrapper.sh' }), true).command, 'selvedge-server');
});

test('a TOML server table is added, changed and removed, and comments stay', () => {
  const [spec] = codex.servers;
  const before = '# Mine\nmodel = "m" # inline\n\n[mcp_servers.other]\ncommand = "other"\n';
  const installed = withServer(spec, 'global', false)(before);
  assert.equal(installed, `${before}\n[mcp_servers.selvedge]\ncommand = "selvedge-server"\n`);
  assert.equal(withoutServer(spec)(installed), before);

  const after = '\n# About the next\n[tui]\nx = 1\n';
  const custom = `${installed}# Slow disk\nstartup_timeout_sec = 30\n\n[mcp_servers.selvedge.env]\nA = "1"\n${after}`;
  const changed = withServer(spec, 'dependency', false)(custom);
  assert.match(changed, /# Slow disk/);
  const { command, startup_timeout_sec, env } = parseToml(changed).mcp_servers.selvedge;
  assert.deepEqual([command, startup_timeout_sec, env.A], ['node', 30, '1']);
  assert.equal(withoutServer(spec)(changed), before + after);
  assert.throws(() => withServer(spec, 'global', false)('mcp_servers = { a = { command = "a" } }\n'), LeftAlone);
  assert.throws(() => withServer(spec, 'global', false)('a = 1\n[broken\n'), /Line 2/);
});

test('the instruction block replaces an older one in place, and starts with prior_attempts', () => {
  assert.match(INSTRUCTION_BLOCK, /\n1\. Before you edit an entity, call `prior_attempts` on it/);
  assert.equal(
    withInstructions('A\n<!-- selvedge:start -->\nold\n<!-- selvedge:end -->\nB\n'),
    `A\n${INSTRUCTION_BLOCK}B\n`,
  );
  const prose = 'The `<!-- selvedge:start -->` marker.\n';
  assert.equal(withoutInstructions(withInstructions(prose)), prose);
  assert.throws(() => withInstructions('<!-- selvedge:start -->\nMy own notes\n'), LeftAlone);
});

test("Python Selvedge's post-commit block goes, and what stands around it stays", () => {
  const block =
    '#!/bin/sh\n# Selvedge post-commit hook\nif true; then\n  :\nfi\nout=$(selvedge backfill-commit \\\n  --quiet) || \\\n  note "failed"\n';
  assert.equal(withoutPostCommitBlock(block), '');
  assert.equal(withoutPostCommitBlock(`${block}echo after\n`), '#!/bin/sh\necho after\n');
  assert.equal(withoutPostCommitBlock(`#!/bin/bash\necho before\n\n${block}`), '#!/bin/bash\necho before\n');
});
