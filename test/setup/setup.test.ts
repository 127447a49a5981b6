import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openStore } from '../../src/index.ts';
import { agentChecks } from '../../src/setup/checks.ts';
import { CLIENTS, detectClients } from '../../src/setup/clients.ts';
import { CLI, ENV, Folder, gitRepo } from '../helpers/sandbox.ts';
import { addAsDependency, PATH_WITH, PATH_WITHOUT } from '../hooks/installed.ts';

const EVERY_AGENT = CLIENTS.flatMap(({ name }) => ['--agent', name]);
const CLAUDE = ['--agent', 'claude-code'];
const setup = (repo, ...flags) => repo.json('setup', '--yes', ...flags);
const changes = (repo) => repo.git('status', '--porcelain', '-uall');
const storeOf = (repo, PATH = PATH_WITH) => openStore({ cwd: repo.path, env: { ...ENV, PATH } });
const hookCommands = (repo, path) =>
  Object.values(JSON.parse(repo.read(path)).hooks).map(([entry]) => entry.command ?? entry.hooks[0].command);

test('a second setup changes no byte, and removal leaves the project as it was but for the log', () => {
  const repo = gitRepo();
  repo.commit('Start', {
    '.claude/settings.json':
      '{\n  // Mine\n  "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "lint" }] }] },\n  "model": "x"\n}\n',
    'AGENTS.md': '# Rules\n',
    'opencode.jsonc': '{\n  "theme": "x"\n}\n',
  });
  const { files } = setup(repo, ...EVERY_AGENT);
  assert.equal(files.length, 16);
  for (const { path } of files)
    assert.ok(!repo.read(path).includes(repo.path) && !repo.read(path).includes(process.execPath), path);
  repo.commit('Set up');
  assert.deepEqual([...new Set(setup(repo, ...EVERY_AGENT).files.map(({ action }) => action))], ['unchanged']);
  assert.equal(changes(repo), '');
  setup(repo, '--remove');
  repo.commit('Remove');
  assert.equal(repo.git('diff', '--name-only', 'HEAD~2'), '.selvedge/.gitattributes\n.selvedge/log.jsonl');
});

test('without --yes, and with --dry-run, the plan is shown and nothing changes', () => {
  const repo = gitRepo();
  for (const flags of [[], ['--yes', '--dry-run'], ['--non-interactive']]) {
    const { status, stdout } = repo.cli('setup', ...CLAUDE, ...flags);
    assert.equal(status, 0);
    assert.match(stdout, /create +\.mcp\.json +MCP server.*Nothing was changed/s);
    assert.ok(changes(repo) === '' && !existsSync(join(repo.path, '.selvedge')));
  }
});

test('a malformed file is left alone, even with --force, and the others are written', () => {
  const repo = gitRepo().write({ '.claude/settings.json': '{\n"hooks": oops}' });
  const { status, stdout } = repo.cli('setup', '--yes', '--force', ...CLAUDE);
  assert.equal(status, 1);
  assert.match(stdout, /left alone +\.claude\/settings\.json +Line 2 is not valid JSON/);
  assert.equal(repo.read('.claude/settings.json'), '{\n"hooks": oops}');
  assert.match(repo.read('.mcp.json'), /selvedge-server/);
});

test('clients are found by their files in the project and at home', () => {
  const [repo, home] = [
    gitRepo().write({ 'GEMINI.md': '', 'AGENTS.md': '' }),
    new Folder().write({ '.codex/config.toml': '' }),
  ];
  const found = detectClients(openStore({ cwd: repo.path, env: { HOME: home.path } }));
  assert.deepEqual(
    found.map(({ name }) => name),
    ['codex', 'gemini'],
  );
});

test("an existing git hook still runs once for each commit, less Python Selvedge's block", () => {
  const python = '\n#!/bin/sh\n# Selvedge post-commit hook\nselvedge backfill-commit --quiet || echo python >> ran\n';
  const repo = gitRepo().write({ 'githooks/post-commit': `#!/bin/sh\necho mine >> ran\n${python}` });
  chmodSync(join(repo.path, 'githooks/post-commit'), 0o755);
  repo.git('config', 'core.hooksPath', 'githooks');
  for (const _ of [1, 2]) setup(repo, ...CLAUDE);
  repo.commit('Set up');
  assert.equal(repo.read('ran'), 'mine\n');
});

test('a link within the project is kept, and one that leads out of it is not written through', () => {
  const [repo, outside] = [gitRepo().write({ 'AGENTS.md': 'Rules\n' }), new Folder().write({ 'settings.json': '{}' })];
  symlinkSync('AGENTS.md', join(repo.path, 'CLAUDE.md'));
  symlinkSync(outside.path, join(repo.path, '.claude'));
  assert.equal(repo.cli('setup', '--yes', ...CLAUDE, '--agent', 'codex').status, 1);
  assert.ok(lstatSync(join(repo.path, 'CLAUDE.md')).isSymbolicLink());
  assert.equal(repo.read('AGENTS.md').match(/selvedge:start/g).length, 1);
  assert.equal(outside.read('settings.json'), '{}');
});

test('no CLAUDE.md is created to hide AGENTS.md, and that stays while another client needs it', () => {
  const repo = gitRepo().write({ 'AGENTS.md': 'Rules\n' });
  setup(repo, ...CLAUDE, '--agent', 'codex');
  assert.ok(!existsSync(join(repo.path, 'CLAUDE.md')));
  setup(repo, '--remove', '--agent', 'codex');
  assert.match(repo.read('AGENTS.md'), /prior_attempts/);
  assert.ok(!existsSync(join(repo.path, '.codex')));
});

test('a GitHub remote earns advice, and only --hosted takes it', () => {
  const repo = gitRepo();
  repo.git('remote', 'add', 'origin', 'git@github.com:example/example.git');
  assert.match(setup(repo, ...CLAUDE).next.join('\n'), /github.com runs no merge driver/);
  assert.ok(!existsSync(join(repo.path, '.selvedge/incoming')));
  assert.doesNotMatch(setup(repo, ...CLAUDE, '--hosted').next.join('\n'), /merge driver/);
  assert.match(repo.read('.selvedge/config.toml'), /hosted = true/);
});

test("git's reverts are imported, and offered only once", () => {
  const repo = gitRepo();
  repo.commit('Start', { 'a.ts': 'one\n' });
  repo.commit('Cache the lookups', { 'a.ts': 'one\nconst cache = new Map();\n' });
  repo.git('revert', '--no-edit', 'HEAD');
  assert.equal(setup(repo, ...CLAUDE).imports.length, 1);
  assert.match(repo.read('.selvedge/log.jsonl'), /"change_type":"revert"/);
  assert.deepEqual(setup(repo, ...CLAUDE).imports, []);
});

test('every hook command is harmless without Selvedge, and as a dependency it works from a subfolder', () => {
  const files = [
    '.claude/settings.json',
    '.codex/hooks.json',
    '.gemini/settings.json',
    '.cursor/hooks.json',
    '.github/hooks/selvedge.json',
  ];
  const repo = gitRepo();
  const run = (command, cwd) =>
    repo.run('sh', ['-c', command], { input: '{}', cwd, env: { PATH: PATH_WITHOUT, SELVEDGE_HOOK_DRY_RUN: '1' } });
  setup(repo, ...EVERY_AGENT);
  for (const command of files.flatMap((path) => hookCommands(repo, path))) {
    const { status, stdout } = run(command, repo.path);
    assert.deepEqual([status, stdout], [0, ''], command);
  }
  addAsDependency(repo);
  setup(repo, ...CLAUDE);
  mkdirSync(join(repo.path, 'src'));
  const [command] = hookCommands(repo, files[0]);
  assert.equal(JSON.parse(run(command, join(repo.path, 'src')).stdout).hook, 'sessionstart');
  const { status, stdout, stderr } = run(command, new Folder().path);
  assert.deepEqual([status, stdout, stderr], [0, '', '']);
});

test('the checks run the commands, name hooks that never fired, and run nothing that setup did not write', async () => {
  const repo = gitRepo();
  const notPassing = async (store) =>
    (await agentChecks(store, ['claude-code'])).filter(({ status }) => status !== 'PASS');
  assert.equal((await notPassing(storeOf(repo)))[0].status, 'FAIL');
  setup(repo, ...CLAUDE);
  repo.run(process.execPath, [CLI, 'hook', 'sessionstart'], { input: '{}' });
  const [{ detail }, ...others] = await notPassing(storeOf(repo));
  assert.match(detail, /Never fired here: userprompt, pretooluse, stop\./);
  assert.deepEqual(others, []);

  repo.write({
    '.claude/settings.json': repo
      .read('.claude/settings.json')
      .replace('selvedge-hook stop', 'touch ran; selvedge-hook stop'),
  });
  const statuses = (await notPassing(storeOf(repo, PATH_WITHOUT))).map(({ status }) => status);
  assert.deepEqual(statuses, ['FAIL', 'FAIL', 'FAIL', 'FAIL', 'INFO', 'WARN']);
  assert.ok(!existsSync(join(repo.path, 'ran')));
});

test('prompt --install keeps a backup, and changes nothing the second time', () => {
  const repo = gitRepo().write({ 'RULES.md': 'Mine\n' });
  assert.equal(repo.json('prompt', '--install', 'RULES.md').action, 'updated');
  assert.equal(repo.json('prompt', '--install', 'RULES.md').action, 'unchanged');
  assert.equal(repo.read('RULES.md'), `Mine\n\n${repo.cli('prompt').stdout}`);
  assert.equal(repo.read('RULES.md.bak'), 'Mine\n');
  assert.equal(repo.cli('prompt', '--format', 'skill', '--install', 'RULES.md').status, 2);
});
