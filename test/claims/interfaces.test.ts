import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { read } from '../../src/operations/reading.ts';
import { taskBriefs } from '../../src/recall/claims/task-briefs.ts';
import { connect } from '../helpers/mcp.ts';
import { PROJECT } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { create, prove, sample, texts } from './helpers.ts';

test('an agent checkpoints and resumes over MCP, in tools of at most 2,000 characters', async (t) => {
  const repo = sample();
  const { client, call } = await connect(t, repo.path, { env: { CLAUDE_CODE_SESSION_ID: 'mine' } });
  const tools = (await client.listTools()).tools.filter(({ name }) => ['checkpoint', 'resume'].includes(name));
  assert.equal(tools.length, 2);
  assert.ok(
    JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))).length <=
      2000,
  );
  prove(repo);
  const claims = [
    { type: 'fact', text: 'A', evidence: ['r1'] },
    { type: 'decision', text: 'B', rationale: 'Why' },
  ];
  assert.equal((await call('checkpoint', { claims, next: 'C' })).claims[0].verdict, 'verified');
  assert.match(repo.logLines()[0], /"agent":"test-client","session_id":"mine"/);
  repo.write({ 'src/a.ts': 'edited\n' });
  const { facts, next } = await call('resume');
  assert.deepEqual([facts[0].changed, texts(next)], [['src/a.ts'], ['C']]);
  prove(repo);
  assert.equal((await call('checkpoint', { reaffirm: [{ claim: 'all' }] })).reaffirmed[0].verdict, 'verified');
  assert.match((await call('checkpoint', { withdraw: [{ claim: '1' }] })).error, /needs a reason/);
});

test('search and show cover claims', () => {
  const repo = sample();
  const [{ id }] = repo.json('decide', 'Parse in one pass', '--rationale', 'Inputs are Enormous').claims;
  assert.match(repo.cli('search', 'enormous').stdout, new RegExp(`${id.slice(0, 8)} +decision .*Enormous`));
  assert.match(repo.cli('show', id.slice(0, 8)).stdout, /Inputs are Enormous/);
});

test("a task's brief follows the log", async () => {
  const { repo, store } = project(sample());
  const briefs = async () => (await read(store, 'branch', ({ records }) => taskBriefs(records))).result;
  assert.deepEqual(await briefs(), []);
  prove(repo, ['false']);
  create(repo, '--fact', 'A', '--evidence', 'r1', '--next', 'First');
  assert.equal((await briefs())[0].facts[0].evidence, 'failed');
  create(repo, '--fact', 'B', '--supersedes', '1', '--next', 'Second');
  const [{ task, next, facts }] = await briefs();
  assert.deepEqual([task, texts(next), texts(facts)], ['main', ['Second'], ['B']]);
});

test("the session digest leads with this task's next action and facts", () => {
  const repo = sample();
  repo.json('log', 'deps/redis', 'reject', '-r', 'One more service to run; chose an LRU instead');
  create(repo, '--fact', 'Empty input parses', '--next', 'Handle cut headers');
  create(repo, '--task', 'aside', '--next', 'Something else');
  const input = JSON.stringify({ session_id: 's', cwd: repo.path, hook_event_name: 'SessionStart', source: 'startup' });
  const hook = [join(PROJECT, 'bin/selvedge-hook.js'), 'sessionstart', '--agent', 'claude-code'];
  const { stdout } = repo.run(process.execPath, hook, { input });
  assert.match(stdout, /Handle cut headers.*Empty input parses.*deps\/redis/s);
  assert.doesNotMatch(stdout, /Something else/);
});

test('show takes the number that resume gives a claim', () => {
  const repo = sample();
  repo.cli('checkpoint', 'create', '--open', 'First', '--open', 'Second');
  assert.equal(JSON.parse(repo.cli('show', '#2', '--json').stdout).text, 'Second');
  assert.equal(repo.cli('show', '#3').status, 2);
});
