// What all commands share: arguments, errors, help and pipes.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { COMMANDS } from '../../src/cli/commands.ts';
import { formatLine } from '../../src/record/line.ts';
import { CLI, ENV, Folder, gitRepo } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';

test('every command has examples', async () => {
  for (const [name, [, load]] of Object.entries(COMMANDS)) {
    const { examples } = (await load()).command;
    assert.ok(
      examples.some((line) => line.includes(name)),
      name,
    );
  }
  const { status, stdout } = new Folder().cli('help', 'prior-attempts');
  assert.equal(status, 0);
  assert.match(stdout, /--json-report[\s\S]*Examples:\s+selvedge prior-attempts/);
});

test('a slip exits 2 and says what to type', () => {
  const repo = gitRepo();
  for (const [args, advice] of [
    [['histroy'], /Did you mean history\?/],
    [['prior_attempts'], /Did you mean prior-attempts\?/],
    [['history', '--sinse', '1d'], /Did you mean --since\?/],
    [['search', '--force'], /Put -- before/],
    [['--dir', 'history'], /Give a command/],
    [['log', 'a.ts', 'rejcet'], /Did you mean reject\?/],
    [['supersede', 'a.ts'], /needs reasoning/],
    [['prior-attempts'], /Give a path, or words with -d/],
    [['prior-attempts', 'a', '--window', '0'], /1 to 10080/],
    [['prior-attempts', 'a', '--window', '10081'], /1 to 10080/],
    [['backfill-commit', '--hash', 'abc'], /post-commit hook/],
    [['install-hook'], /selvedge setup/],
    [['backup'], /selvedge recover/],
    [['telemetry', 'status'], /selvedge stats/],
  ]) {
    const { status, stdout, stderr } = repo.cli(...args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, advice);
  }
});

test('with --json a failure is JSON too', () => {
  const { status, stdout, stderr } = gitRepo().cli('--json', 'show', 'abc');
  const { code, error } = JSON.parse(stdout);
  assert.deepEqual([status, code, stderr], [2, 'not_found', `error: ${error}\n`]);
});

test('--dir works on either side of the command', () => {
  const [repo, elsewhere] = [gitRepo(), new Folder()];
  assert.equal(elsewhere.cli('--dir', repo.path, 'log', 'a.ts', 'add').status, 0);
  assert.equal(elsewhere.json(`--dir=${repo.path}`, 'history').length, 1);
  assert.equal(elsewhere.json('history', '--dir', repo.path).length, 1);
});

test('recorded text is printed literally, and cannot drive the terminal', () => {
  const repo = gitRepo();
  const text = 'a\x1b[2J\u202e\rb';
  const fields = [
    'reasoning',
    'diff',
    'changeset',
    'agent',
    'commit',
    'project',
    'constraint',
    'stale-when',
    'session',
  ];
  const flags = [...fields.flatMap((name) => [`--${name}`, text]), '--expires-when', 'date:2020-01-01'];
  assert.match(repo.cli('log', '[/x]', 'add').stdout, /^Logged add on \[\/x\] as/);
  const { id } = repo.json('log', text, 'reject', ...flags);
  assert.equal(repo.logLines().length, 2);
  const reads = [
    ['blame', text],
    ['diff', text],
    ['history'],
    ['history', '--summarize'],
    ['changeset'],
    ['search', '[2J'],
  ];
  for (const args of [
    ...reads,
    ['prior-attempts', text],
    ['stale'],
    ['status'],
    ['show', id],
    ['show', id, '--json'],
  ]) {
    const { stdout } = repo.cli(...args);
    assert.ok(stdout.includes('\\u001b[2J') && ![...'\x1b\u202e\r'].some((active) => stdout.includes(active)), stdout);
  }
});

test('init points to a Python database and to the history', () => {
  const repo = gitRepo().write({ '.selvedge/selvedge.db': '' });
  assert.match(repo.cli('init').stdout, /selvedge import \.selvedge\/selvedge\.db.*\n.*selvedge import --from-git/);
  assert.doesNotMatch(new Folder().cli('init').stdout, /import/);
});

function start(repo, ...args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: repo.path, env: ENV });
  return { child, ended: Promise.all([once(child, 'close'), child.stderr.toArray()]) };
}

const LONG_LOG = chained(
  Array.from({ length: 1000 }, (_, at) => ({
    change_type: 'add',
    entity_path: `${at}.ts`,
    reasoning: 'é'.repeat(500),
  })),
).map(formatLine);

test('a slow reader gets all of the output', async () => {
  const { child, ended } = start(gitRepo().writeLog(LONG_LOG), 'history', '-n', '1000', '--json');
  const chunks = [];
  for await (const chunk of child.stdout) await setTimeout(chunks.push(chunk) === 1 ? 200 : 2);
  assert.equal(JSON.parse(Buffer.concat(chunks)).length, 1000);
  assert.deepEqual(await ended, [[0, null], []]);
});

test('a closed pipe ends a command quietly, with its own exit code', async () => {
  const repo = gitRepo().writeLog(LONG_LOG);
  for (const [code, ...args] of [
    [0, 'history', '-n', '1000', '--json'],
    [1, 'blame', 'unknown'],
    [0, '--help'],
  ]) {
    const { child, ended } = start(repo, ...args);
    child.stdout.destroy();
    assert.deepEqual(await ended, [[code, null], []]);
  }
});
