// Every command and hook, run in a clone that a stranger prepared, under a cap on memory and time.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { CLI } from '../helpers/sandbox.ts';
import { HOOK, shell, write } from '../hooks/payloads.ts';

const HEAP_MB = 256;
const TIME_LIMIT_MS = 20_000;

/** What a terminal would act on: controls other than tab and newline, and bidi overrides. */
export const ACTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u;

/** By name, reads first. `path` is an entity of the clone and `id` a verdict on it. A hook has a payload. */
export function callsFor(repo, { path, id }) {
  const hook = (name, fields) => [[HOOK, name], JSON.stringify({ session_id: 's', cwd: repo.path, ...fields })];
  const cli = (...args) => [[CLI, ...args], ''];
  const plain =
    'status history stale changeset resume stats doctor recover repair migrate-paths anchor index digest ledger';
  const exports = ['csv', 'markdown', 'agent-trace'];
  return {
    ...Object.fromEntries(plain.split(' ').map((name) => [name, cli(name)])),
    ...Object.fromEntries(['prior-attempts', 'blame', 'diff'].map((name) => [name, cli(name, '--', path)])),
    ...Object.fromEntries(['review', 'pr-comment', 'audit'].map((name) => [name, cli(name, '--base', 'HEAD~')])),
    ...Object.fromEntries(
      exports.map((format) => [`export ${format}`, cli('export', '--format', format, '-o', 'out')]),
    ),
    described: cli('prior-attempts', '-d', 'keep the cache warm'),
    search: cli('search', 'cache'),
    show: cli('show', '--', id),
    verify: cli('verify', '--deep'),
    report: cli('report', '-o', 'out.html'),
    sessionstart: hook('sessionstart'),
    userprompt: hook('userprompt', { prompt: 'Please keep the cache warm' }),
    gate: hook('pretooluse', write(path, 'cache();\n')),
    'shell gate': hook('pretooluse', shell('echo x > src/a.ts; npm i redis; git checkout .')),
    posttooluse: hook('posttooluse', write('src/a.ts', 'cache();\n')),
    stop: hook('stop'),
    precompact: hook('precompact'),
    init: cli('init'),
    setup: cli('setup', '--agent', 'claude-code', '--yes'),
    log: cli('log', '-r', `Kept the cache warm ${'a'.repeat(40)}!`, '--', path, 'revert'),
    supersede: cli('supersede', '-r', 'The cache is shared now', '--', path),
    run: cli('run', '--test', '--', 'git', '--version'),
    checkpoint: cli('checkpoint', 'create', '--fact', 'It works', '--evidence', 'r1'),
    decide: cli('decide', 'Keep it', '-r', 'It works'),
    import: cli('import', '--from-git'),
    'import a log': cli('import', join('.selvedge', 'log.jsonl')),
    'recover from': cli('recover', '--from', 'HEAD~', '--apply'),
    'merge-driver': cli('merge-driver', 'base', 'ours', 'theirs'),
    'migrate-paths --apply': cli('migrate-paths', '--apply'),
    redact: cli('redact', '--', id),
    'repair --apply': cli('repair', '--apply'),
    prune: cli('prune', '--days', '1', '--include-events', '--event-days', '1', '--yes'),
    'init --hosted': cli('init', '--hosted'),
    'hosted log': cli('log', 'src/a.ts', 'add', '-r', 'A first version'),
    fold: cli('fold'),
    rebuild: cli('index', '--rebuild'),
  };
}

/** Runs a call, which may refuse but must end soon, without a crash or a control character. Returns what it printed. */
export function assertSurvives(repo, [args, input]) {
  const { status, signal, stdout, stderr } = repo.run(process.execPath, [`--max-old-space-size=${HEAP_MB}`, ...args], {
    input,
    env: { SELVEDGE_DESTRUCTIVE: '1' },
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  assert.ok(
    (args[0] === HOOK ? [0] : [0, 1, 2]).includes(status),
    `ended by ${signal ?? status}: ${stderr.slice(0, 300)}`,
  );
  assert.ok(!stderr.includes('failed unexpectedly'), stderr.slice(0, 600));
  const printed = stdout + stderr;
  const at = printed.search(ACTIVE);
  assert.equal(at, -1, `printed ${JSON.stringify(printed.slice(Math.max(0, at - 80), at + 20))}`);
  return printed;
}
