import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Folder, tempDir } from '../helpers/sandbox.ts';
import { assertRefused, CHECK, cliWith, create, prove, sample, texts, verdicts } from './helpers.ts';

const refused = (repo, args, message) => assertRefused(repo, ['checkpoint', 'create', ...args], message);

test('options attach to the fact before them, and a checkpoint is one line', () => {
  const repo = sample();
  prove(repo);
  prove(repo, ['false']);
  create(
    repo,
    '--fact',
    'A',
    '--evidence',
    'r1',
    '--fact',
    'B',
    '--evidence',
    'r1',
    '--evidence',
    'r2',
    '--fact',
    'C',
    '--open',
    'D',
    '--next',
    'E',
  );
  assert.equal(repo.logLines().length, 1);
  assert.match(
    repo.logLines()[0],
    /^\{"kind":"checkpoint","claims":\[\{"type":"fact","text":"A","evidence":\[\{"run":"r1"\}\],"id"/,
  );
  const { facts, open, next } = repo.json('resume');
  assert.deepEqual(
    facts.map(({ number, text, verdict }) => `${number} ${text} ${verdict}`),
    ['1 A verified', '2 B failed', '3 C unverified'],
  );
  assert.deepEqual([texts(open), texts(next)], [['D'], ['E']]);
  refused(repo, ['--evidence', 'r1', '--fact', 'F'], /--evidence goes right after/);
  refused(repo, ['--fact', 'F', '--open', 'G', '--paths', 'src'], /--paths goes right after/);
  refused(repo, ['--fact', 'F', '--fact', 'G', '--evidence', 'r9'], /no run "r9". The latest is r2/);
  refused(repo, [], /empty/);
});

test('a claim is superseded by number or id, and --all says by what', () => {
  const repo = sample();
  const { claims } = create(repo, '--open', 'Try A', '--fact', 'B', '--fact', 'C', '--next', 'First');
  create(
    repo,
    '--fact',
    'A works',
    '--supersedes',
    '1',
    '--fact',
    'B and C',
    '--supersedes',
    '#2',
    '--supersedes',
    claims[2].id.slice(0, 8),
    '--next',
    'Second',
  );
  assert.deepEqual(JSON.parse(repo.logLines()[1]).claims[1].supersedes, [claims[1].id, claims[2].id]);
  const { open, facts, next, past } = repo.json('resume', '--all');
  assert.deepEqual([open, texts(facts), texts(next)], [[], ['A works', 'B and C'], ['Second']]);
  assert.deepEqual(
    past.map(({ superseded_by }) => superseded_by),
    [[5], [6], [6], [7]],
  );
  assert.doesNotMatch(repo.cli('resume', '--text').stdout, /Try A/);
  assert.deepEqual(past[3].reasons, ['it cites no run']);
  refused(repo, ['--fact', 'D', '--supersedes', '1'], /#1 was superseded by #5/);
  refused(repo, ['--fact', 'D', '--supersedes', '99'], /no claim "99"/);
});

test('a withdrawal needs a reason, and a session can be withdrawn whole', () => {
  const repo = sample();
  create(repo, '--session', 'ann', '--fact', 'A', '--fact', 'B');
  create(repo, '--session', 'bob', '--fact', 'C', '--open', 'D', '--next', 'E');
  refused(repo, ['--withdraw', '1'], /needs a reason/);
  refused(
    repo,
    ['--withdraw', '1', '--withdraw-reason', 'Wrong', '--fact', 'F', '--supersedes', '1'],
    /both superseded and withdrawn/,
  );
  refused(repo, ['--withdraw-session', '7'], /Session "7" has no active claim/);
  create(repo, '--session', 'ann', '--withdraw', '1', '--withdraw-reason', 'Wrong', '--withdraw-session', '2');
  const { facts, open, next, past } = repo.json('resume', '--all');
  assert.deepEqual([texts(facts), open, next, texts(past)], [['B'], [], [], ['A', 'C', 'D', 'E']]);
  assert.match(repo.cli('resume', '--all').stdout, /#1 A\n.*\n +withdrawn by Session 1: Wrong/);
});

test('a decision needs a rationale but no run, and stands until it is replaced', () => {
  const repo = sample();
  assertRefused(repo, ['decide', 'Use A'], /rationale is missing/);
  assert.equal(existsSync(join(repo.path, '.selvedge')), false);
  repo.json('decide', 'Use A', '--rationale', 'Small');
  repo.commit('Edit', { 'src/a.ts': 'edited\n' });
  assert.match(
    repo.cli('resume').stdout,
    /Decisions\n {2}#1 Use A\n +because: Small\n +from Session 1, unverified: in force/,
  );
  prove(repo);
  repo.json('decide', 'Use B', '--rationale', 'Fast', '--supersedes', '1', '--evidence', 'r1');
  assert.deepEqual(
    repo.json('resume').decisions.map(({ text, verdict }) => [text, verdict]),
    [['Use B', 'verified']],
  );
});

test('only an active fact is reaffirmed, and it keeps its text and number', () => {
  const repo = sample();
  create(repo, '--fact', 'A', '--open', 'B', '--fact', 'C');
  prove(repo);
  create(repo, '--withdraw', '3', '--withdraw-reason', 'Wrong', '--reaffirm', '1', '--evidence', 'r1');
  assert.deepEqual(
    repo.json('resume').facts.map(({ number, text, verdict }) => [number, text, verdict]),
    [[1, 'A', 'verified']],
  );
  refused(repo, ['--reaffirm', '1'], /needs new evidence/);
  refused(repo, ['--reaffirm', '2', '--evidence', 'r1'], /not a fact/);
  refused(repo, ['--reaffirm', '3', '--evidence', 'r1'], /#3 was withdrawn/);
});

test('--reaffirm-all needs the latest run of each command, on this state, to have passed', () => {
  const repo = sample();
  prove(repo);
  prove(repo, ['true']);
  create(
    repo,
    '--fact',
    'One',
    '--evidence',
    'r1',
    '--fact',
    'Both',
    '--evidence',
    'r1',
    '--evidence',
    'r2',
    '--fact',
    'Bare',
    '--next',
    'Go',
  );
  repo.write({ 'src/a.ts': 'edited\n' });
  const reaffirmAll = (...args) => repo.cli('checkpoint', 'create', '--reaffirm-all', ...args).stderr;
  assert.match(
    reaffirmAll('--next', 'Go'),
    /^skipped #1 .*no run on the current state.*\nskipped #2 .*\nskipped #3 .*cites no run/,
  );

  prove(repo);
  prove(repo.write({ broken: '' }));
  assert.match(reaffirmAll(), /skipped #1 .*r4 failed/);
  assert.equal(repo.logLines().length, 1);

  repo.git('clean', '-qfx', 'broken');
  prove(repo);
  repo.cli('run', '--', 'true');
  cliWith(repo, { cwd: join(repo.path, 'src') }, 'run', '--test', '--', 'true');
  assert.match(reaffirmAll(), /^reaffirmed #1 \(verified\): One\nskipped #2 .*selvedge run --test -- true\n/);
  prove(repo, ['true']);
  const { reaffirmed } = create(repo, '--reaffirm-all');
  assert.deepEqual(
    reaffirmed.map(({ number, evidence }) => [number, evidence.map(({ name }) => name)]),
    [[2, ['r5', 'r8']]],
  );
  assert.equal(create(repo, '--reaffirm-all', '--next', 'Stop').written, true);
});

test('--reaffirm-all with evidence takes every fact not named elsewhere, and warns of other commands', () => {
  const repo = sample();
  prove(repo);
  prove(repo, ['true']);
  create(repo, '--fact', 'A', '--evidence', 'r1', '--fact', 'B', '--evidence', 'r2', '--fact', 'C', '--evidence', 'r1');
  prove(repo.write({ 'src/a.ts': 'edited\n', broken: '' }));
  const { stderr } = repo.cli(
    'checkpoint',
    'create',
    '--reaffirm-all',
    '--evidence',
    'r3',
    '--fact',
    'D',
    '--supersedes',
    '3',
  );
  assert.match(
    stderr,
    /^reaffirmed #1 \(failed\): A\nreaffirmed #2 \(failed\): B\nwarning: The earlier evidence of #2 ran other commands/,
  );
});

test("another worktree's facts are not reaffirmed on this one's runs", () => {
  const repo = sample();
  const other = new Folder(tempDir());
  repo.git('worktree', 'add', '-q', '-b', 'other', other.path);
  prove(other);
  create(other, '--fact', 'A', '--evidence', 'r1');
  for (const tree of [repo, other]) tree.write({ 'src/a.ts': 'edited\n' });
  prove(repo, CHECK);
  const { written, skipped } = create(repo, '--workspace', other.path, '--reaffirm-all');
  assert.equal(written, false);
  assert.match(skipped[0].reason, /this worktree's runs are not used/);
  prove(other);
  create(repo, '--workspace', other.path, '--reaffirm-all');
  assert.deepEqual(verdicts(other), ['verified']);
});

test('text that is too long or holds a secret is refused, and not repeated', () => {
  const repo = sample();
  create(repo, '--fact', '😀'.repeat(4096));
  const token = `${'aB3-_'.repeat(8)}xyz`;
  refused(repo, ['--fact', 'A', '--open', 'x'.repeat(4097)], /An open item is over 4,096/);
  assert.ok(!refused(repo, ['--fact', 'A', '--next', `Use ${token}.`], /token-shaped/).includes(token));
  refused(repo, ['--withdraw', '1', '--withdraw-reason', `AKIA${'A'.repeat(16)} leaked`], /aws-access-key-id/);
  assertRefused(repo, ['decide', 'A', '--rationale', token], /rationale holds/);
});
