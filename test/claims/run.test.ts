import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, ENV } from '../helpers/sandbox.ts';
import { assertRefused, cliWith, create, prove, sample, verdicts } from './helpers.ts';

const kept = (repo, name) => JSON.parse(repo.read(`.selvedge/local/runs/${name}.json`));
const start = (repo, ...argv) => spawn(process.execPath, [CLI, 'run', '--', ...argv], { cwd: repo.path, env: ENV });

test('input, output, exit status and arguments pass through untouched', () => {
  const repo = sample();
  const script = 'cat; printf "%s|" "$@"; echo oops >/dev/stderr; exit 7';
  const { stdout, stderr, status } = cliWith(
    repo,
    { input: 'in ' },
    'run',
    '--',
    'sh',
    '-c',
    script,
    'sh',
    '--help',
    '--json',
    '--',
    '',
    '$HOME',
  );
  assert.equal(stdout, 'in --help|--json|--||$HOME|');
  assert.equal(stderr, 'oops\nselvedge: run r1 failed (exit 7)\n');
  assert.equal(status, 7);
});

test('a run keeps argv, folder, kind, status and a digest, and stays out of git', () => {
  const repo = sample();
  cliWith(repo, { cwd: join(repo.path, 'src') }, 'run', '--', 'cat', '../README.md');
  const { argv, folder, kind, exit, output } = kept(repo, 'r1');
  assert.deepEqual([argv, folder, kind, exit], [['cat', '../README.md'], 'src', 'command', 0]);
  assert.equal(output, createHash('sha256').update('hello\n').digest('hex'));
  assert.doesNotMatch(JSON.stringify(kept(repo, 'r1')), /hello/);
  const second = prove(repo);
  assert.deepEqual([second.name, second.kind], ['r2', 'test']);
  assert.equal(repo.git('status', '--porcelain'), '');
});

test('two streams that go to one place keep their order, and a reader may leave early', () => {
  const repo = sample();
  const shell = (line) => repo.run('sh', ['-c', line, process.execPath, CLI], { timeout: 20_000 }).stdout;
  assert.match(shell(`"$0" "$1" run -- sh -c 'echo 1; echo 2 >&2; echo 3' 2>&1`), /^1\n2\n3\n/);
  assert.equal(shell('"$0" "$1" run -- yes | head -1'), 'y\n');
  assert.equal(kept(repo, 'r2').signal, 'SIGPIPE');
  assert.equal(shell('"$0" "$1" run -- head -c 3000000 /dev/zero | wc -c').trim(), '3000000');
});

test('signals pass both ways, and an interrupted run has not passed', async () => {
  const repo = sample();
  assert.equal(repo.cli('run', '--', 'sh', '-c', 'kill -TERM $$').signal, 'SIGTERM');
  const child = start(repo, 'sh', '-c', 'trap "exit 0" TERM; echo ready; while :; do sleep 0.05; done');
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
  assert.match(create(repo, '--fact', 'It ends', '--evidence', 'r2').claims[0].reasons[0], /stopped by SIGTERM/);
});

test('runs that end at once get a name each', async () => {
  const repo = sample();
  await Promise.all([1, 2, 3].map((count) => once(start(repo, 'echo', `${count}`), 'exit')));
  assert.deepEqual(['r1', 'r2', 'r3'].map((name) => kept(repo, name).argv[1]).sort(), ['1', '2', '3']);
});

test('a command that is missing, or not set off by --, is named as such', () => {
  const repo = sample();
  const { status, stderr } = repo.cli('run', '--', 'no-such-program');
  assert.equal(status, 127);
  assert.match(stderr, /Cannot run "no-such-program" \(not found\)/);
  assertRefused(repo, ['run'], /Give a command/);
  assertRefused(repo, ['run', 'node', '--test'], /Put -- before the command/);
});

test('a run during which the state changed proves nothing', () => {
  const repo = sample();
  assert.match(
    repo.cli('run', '--', 'sh', '-c', 'echo more >> src/a.ts').stderr,
    /proves nothing, as src\/a\.ts changed/,
  );
  create(repo, '--fact', 'It builds', '--evidence', 'r1');
  repo.git('checkout', 'src/a.ts');
  assert.deepEqual(verdicts(repo), ['unverified']);
});

test('only a cited run travels, with secrets masked, and nothing runs it again', () => {
  const repo = sample();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  prove(repo, ['echo', 'uncited']);
  prove(repo, ['sh', '-c', 'touch broken', token, '--password', 'hunter2', 'DB_TOKEN=abc']);
  create(repo, '--fact', 'It logs in', '--evidence', 'r2');
  assert.doesNotMatch(repo.logLines().join(), /uncited|ghp_|hunter2|abc"/);
  repo.commit('Claim');
  const clone = repo.clone().write({ 'src/a.ts': 'edited\n' });
  assert.match(clone.json('resume').facts[0].evidence[0].argv[3], /^\[masked /);
  assert.equal(create(clone, '--reaffirm-all').written, false);
  assert.equal(existsSync(join(clone.path, 'broken')), false);
  assertRefused(clone, ['checkpoint', 'create', '--fact', 'Mine', '--evidence', 'r2'], /has no run "r2"/);
});
