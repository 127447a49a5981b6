import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { Scopes } from '../../src/claims/scopes.ts';
import { keptOfCheckpoint } from '../../src/record/checkpoint.ts';
import { Folder } from '../helpers/sandbox.ts';
import { chained, project } from '../helpers/store.ts';
import { assertRefused, cliWith, create, prove, sample, texts, verdicts } from './helpers.ts';

const writeRecords = (repo, records) => repo.writeLog(chained(records).map((record) => JSON.stringify(record)));

test('a fact is verified in a fresh clone, stale after an edit, and verified again after a run', () => {
  const repo = sample().write({ 'src/a.ts': 'work\n', 'src/new.ts': 'new\n' });
  prove(repo);
  create(repo, '--fact', 'It parses', '--evidence', 'r1');
  repo.commit('Work');
  const clone = repo.clone();
  assert.match(clone.cli('resume').stdout, /#1 It parses\n +from Session 1, verified: r1 /);
  assert.equal(clone.git('status', '--porcelain'), '');
  clone.commit('Edit', { 'src/b.ts': 'edited\n' });
  rmSync(join(clone.path, 'src/new.ts'));
  assert.match(clone.cli('resume').stdout, /stale: src\/b\.ts, src\/new\.ts changed since r1/);
  prove(clone);
  create(clone, '--reaffirm-all');
  assert.deepEqual(verdicts(clone), ['verified']);
});

test('a fact with paths depends on those files alone, as its run saw them, in any clone', () => {
  const repo = sample();
  repo.commit('Route', { 'app/(shop)/[id]/page.ts': 'page\n' });
  prove(repo.write({ 'src/a.ts': 'work\n' }));
  repo.write({ 'README.md': 'edited before the claim\n' });
  const globs = ['src/**', './src/a.ts', '**/*.{ts,js}', 'app/(shop)/[id]', 'README.md'];
  create(repo, ...globs.flatMap((glob) => ['--fact', glob, '--evidence', 'r1', '--paths', glob]));
  repo.commit('Work');
  const shallow = repo.clone('--depth', '1');
  assert.deepEqual(verdicts(shallow), ['verified', 'verified', 'verified', 'verified', 'stale']);
  assert.match(shallow.json('resume').facts[4].reasons[0], /git cannot tell which/);
  const { facts } = repo.write({ 'src/c.ts': 'added\n', 'app/(shop)/[id]/note': '' }).json('resume');
  assert.deepEqual(
    facts.map(({ changed }) => changed),
    [['src/c.ts'], undefined, ['src/c.ts'], ['app/(shop)/[id]/note'], ['README.md']],
  );
  assertRefused(repo, ['checkpoint', 'create', '--fact', 'A', '--paths', 'scr/**'], /matches no file/);
});

test('the quick forms of a glob cover what the general matcher does', async () => {
  const paths = [
    'a.ts',
    'src.ts',
    'src/.ts',
    'src/a.ts',
    'src/a.tsx',
    'src/b.ts/c',
    'src/x/.y.ts',
    'src2/a.ts',
    'x/src/a.ts',
  ];
  const pairs = [
    ['src/**/*.ts', '[s]rc/**/*.ts'],
    ['**/*.ts', '**/*.t[s]'],
    ['src/**', '[s]rc'],
  ];
  const scopes = await Scopes.for(project().store, pairs.flat());
  for (const [quick, general] of pairs)
    assert.deepEqual(scopes.filter(paths, [quick]), scopes.filter(paths, [general]));
  assert.deepEqual(scopes.filter(paths, ['src/**/*.ts']), ['src/.ts', 'src/a.ts', 'src/b.ts/c', 'src/x/.y.ts']);
});

test('a store in a subfolder takes globs from there', () => {
  const repo = sample();
  const inner = new Folder(join(repo.path, 'src'));
  inner.json('init', '--path', '.');
  prove(inner);
  create(inner, '--fact', 'A', '--evidence', 'r1', '--paths', 'a*', '--fact', 'B', '--evidence', 'r1', '--paths', '.');
  repo.write({ 'a.ts': '', 'src/b.ts': 'edited\n' });
  assert.deepEqual(
    inner.json('resume').facts.map(({ changed }) => changed),
    [undefined, ['src/b.ts']],
  );
});

test('rival replacements merge cleanly and are in conflict until one claim supersedes both', () => {
  const repo = sample();
  create(repo, '--fact', 'The limit is 5');
  repo.commit('Claim');
  for (const branch of ['left', 'right']) {
    repo.git('checkout', '-q', '-b', branch, 'main');
    create(repo, '--fact', `The limit is ${branch}`, '--supersedes', '1');
    repo.commit(branch);
  }
  const clone = repo.clone();
  assert.equal(clone.json('resume').facts[0].number, 1);
  clone.git('merge', '-q', 'origin/left');
  const numbered = (folder) =>
    folder.json('resume').facts.map(({ number, text, conflicts_with }) => [number, text, conflicts_with]);
  assert.deepEqual(numbered(clone), [
    [1, 'The limit is right', [2]],
    [2, 'The limit is left', [1]],
  ]);

  repo.git('checkout', '-q', 'main');
  for (const branch of ['right', 'left']) repo.git('merge', '-q', branch);
  repo.git('clean', '-qfdx');
  assert.deepEqual(numbered(repo), [
    [2, 'The limit is left', [3]],
    [3, 'The limit is right', [2]],
  ]);
  assert.match(repo.cli('resume').stdout, /in conflict with #3[\s\S]*in conflict with #2/);
  create(repo, '--fact', 'The limit is 7', '--supersedes', '2', '--supersedes', '3');
  assert.deepEqual(numbered(repo), [[4, 'The limit is 7', undefined]]);
});

test('next actions from two clones are in conflict until the next is set', () => {
  const repo = sample();
  repo.json('init');
  repo.commit('Init');
  const clone = repo.clone();
  for (const [folder, next] of [
    [repo, 'A'],
    [clone, 'B'],
  ]) {
    create(folder, '--next', next);
    folder.commit(next);
  }
  clone.git('pull', '-q', '--no-rebase');
  assert.deepEqual(
    clone.json('resume').next.map(({ text, conflicts_with }) => [text, conflicts_with]),
    [
      ['B', [2]],
      ['A', [1]],
    ],
  );
  create(clone, '--next', 'A');
  assert.deepEqual(texts(clone.json('resume').next), ['A']);
});

test("the task is --task, else the branch, else the worktree's name", () => {
  const repo = sample();
  repo.git('checkout', '-qb', 'feature');
  create(repo, '--fact', 'A');
  create(repo, '--fact', 'B', '--task', 'aside');
  repo.commit('Work');
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', 'feature');
  const { facts, other_tasks } = repo.json('resume');
  assert.deepEqual([facts, other_tasks], [[], ['aside', 'feature']]);
  assert.deepEqual(texts(repo.json('resume', '--task', 'feature').facts), ['A']);
  repo.git('checkout', '-q', '--detach');
  assert.equal(repo.json('resume').task, basename(repo.path));
});

test("the session is --session, else SELVEDGE_SESSION, else the client's, else the terminal's", () => {
  const repo = sample();
  const client = { CLAUDE_CODE_SESSION_ID: 'client' };
  const env = { ...client, SELVEDGE_SESSION: 'variable' };
  const say = (env, ...args) => cliWith(repo, { env }, 'checkpoint', 'create', '--fact', 'A', ...args);
  say(env, '--session', 'flag');
  for (const variables of [env, client, {}, {}]) say(variables);
  assert.match(
    repo
      .logLines()
      .map((line) => JSON.parse(line).session_id)
      .join(' '),
    /^flag variable client (terminal-\w+) \1$/,
  );
  const { facts, session } = repo.json('resume');
  assert.deepEqual([facts.map((fact) => fact.session), session], [[1, 2, 3, 4, 4], 4]);
});

test('an edited record is never verified', () => {
  const repo = sample();
  prove(repo);
  create(repo, '--fact', 'It is slow', '--evidence', 'r1');
  repo.writeLog([repo.logLines()[0].replace('slow', 'fast')]);
  assert.match(repo.cli('resume').stdout, /unverified: its record changed after being written/);
});

test('odd records from the log are passed over or shown as text, and a slow glob is cut off', () => {
  const repo = sample().write({ [`${'a'.repeat(100)}.ts`]: '' });
  const runs = [{ name: 'r1', argv: ['x'], kind: 'test', exit: 0, state: 'other', commit: '--output=written' }];
  const fact = (id, fields) => ({ type: 'fact', text: id, id, evidence: [{ run: 'r1', scope: 'other' }], ...fields });
  const claims = [
    fact('slow', { paths: [`${'*a'.repeat(20)}*b`] }),
    fact('loud', { text: 'A\n  #9 B \x1b[2J' }),
    fact('loop', { supersedes: ['loop', 'absent'] }),
    fact('__proto__', { evidence: [{ run: 'r2' }] }),
  ];
  writeRecords(repo, [
    { kind: 'checkpoint', task: 'main', claims: 7 },
    { kind: 'checkpoint', task: 'main', claims, runs },
  ]);
  const { stdout, stderr } = repo.cli('resume');
  assert.match(stderr, /1 of the log's checkpoints do not fit/);
  assert.match(
    stdout,
    /#1 slow\n.*\n.*too slow to match\n {2}#2 A #9 B \\u001b\[2J\n.*stale.*\n {2}#4 __proto__\n.*lacks a run/,
  );
});

test('what a redaction keeps has no text, and revives nothing', () => {
  const repo = sample();
  prove(repo);
  create(repo, '--fact', 'A', '--fact', 'B');
  create(
    repo,
    '--fact',
    'private',
    '--evidence',
    'r1',
    '--supersedes',
    '1',
    '--withdraw',
    '2',
    '--withdraw-reason',
    'private',
  );
  const [first, second] = repo.logLines().map((line) => JSON.parse(line));
  const kept = keptOfCheckpoint(second);
  assert.doesNotMatch(JSON.stringify(kept), /private|argv/);
  const { id, seq, prev, hash } = second;
  const [tombstone] = chained([{ kind: 'tombstone', kept, removed: [{ id, seq, prev, hash }] }], [second]);
  repo.writeLog([first, tombstone].map((record) => JSON.stringify(record)));
  assert.deepEqual(
    repo.json('resume').facts.map(({ text, verdict }) => [text, verdict]),
    [['[redacted]', 'unverified']],
  );
});

test('outside git, claims are kept and none is verified', () => {
  const folder = new Folder();
  folder.json('init');
  assert.match(folder.cli('run', '--', 'true').stderr, /not in a git repository/);
  assert.equal(create(folder, '--fact', 'A', '--evidence', 'r1').claims[0].verdict, 'unverified');
});
