// The action and the example workflows, run for real against a mock of the host.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { Folder, gitRepo, PROJECT } from '../helpers/sandbox.ts';
import { mockHost, runSteps, TOKEN } from './host.ts';
import { CACHED, CLEAN, checkOutTrial, REASON, scene, trialMerge } from './scene.ts';

const ACTION = '.github/actions/review';
const source = new Folder(PROJECT);
const example = (name) => source.read(`docs/examples/${name}`);

/** Skips a test whose programs are missing, except in CI. */
function needing(...programs) {
  const missing = programs.filter((program) => source.run(program, ['--version']).error);
  return { skip: missing.length > 0 && !process.env.CI && `not on PATH: ${missing.join(', ')}` };
}

/** One run of the action on the pull request of the branch `work`, in a checkout of depth 1. */
async function runAction(host, top, given = {}, eventName = 'pull_request') {
  const { inputs, runs } = parse(source.read(`${ACTION}/action.yml`));
  trialMerge(top);
  const [base, head] = ['main', 'work'].map((name) => ({ sha: top.git('rev-parse', name) }));
  const runner = new Folder().write({
    summary: '',
    event: JSON.stringify({ pull_request: { number: 7, base, head } }),
  });
  const result = await runSteps(runs.steps, {
    cwd: checkOutTrial(top, 1).path,
    env: {
      ...host.env,
      GITHUB_ACTION_PATH: join(PROJECT, ACTION),
      GITHUB_EVENT_NAME: eventName,
      GITHUB_EVENT_PATH: join(runner.path, 'event'),
      GITHUB_STEP_SUMMARY: join(runner.path, 'summary'),
    },
    values: {
      'github.token': TOKEN,
      'github.action_path': join(PROJECT, ACTION),
      ...Object.fromEntries(Object.keys(inputs).map((name) => [`inputs.${name}`, given[name] ?? inputs[name].default])),
    },
  });
  return { ...result, summary: runner.read('summary') };
}

test('the action keeps one comment of its own: made, left alone, edited and deleted', async (t) => {
  const host = await mockHost(t);
  const { repo, top, log, branch } = await scene({ hosted: true, folder: 'shop' });
  const run = () => runAction(host, top, { 'fail-on': 'lost,defied', directory: 'shop' });
  const others = Array.from({ length: 120 }, (_, at) => ({
    id: at + 1,
    ...(at % 2
      ? { user: { type: 'User' }, body: '<!-- selvedge-review shop -->' }
      : { user: { type: 'Bot' }, body: 'Hi' }),
  }));
  host.comments.push(...structuredClone(others));
  branch();
  repo.commit('Cache', CACHED);
  const { status, output, summary } = await run();
  assert.equal(status, 1, output);
  assert.match(output, /^::error file=shop\/src\//m);
  assert.ok(summary.includes(REASON));
  assert.equal(`${host.comments.at(-1).body}\n`, summary);
  await run();
  assert.deepEqual(host.writes, ['POST']);

  for (const path of Object.keys(CLEAN)) await log(path, 'supersede');
  repo.commit('Supersede');
  assert.equal((await run()).status, 0);
  assert.match(host.comments.at(-1).body, /Re-opened/);

  repo.git('reset', '-q', '--hard', 'main');
  repo.commit('Something else', { 'src/other.ts': 'export {};\n' });
  assert.equal((await run()).status, 0);
  assert.deepEqual(host.writes, ['POST', 'PATCH', 'DELETE']);
  assert.deepEqual(host.comments, others);
});

test("with a fork's token the review goes to the summary, and the audit alone decides", async (t) => {
  const host = Object.assign(await mockHost(t), { readOnly: true });
  const { repo, branch } = await scene();
  branch();
  repo.commit('Cache', CACHED);
  const { status, output, summary } = await runAction(host, repo);
  assert.equal(status, 0, output);
  assert.match(output, /::notice::The comment was not updated \(POST .* 403\)/);
  assert.ok(summary.includes(REASON) && !output.includes(TOKEN));
  repo.writeLog(repo.logLines().slice(0, -1)).commit('Cut');
  assert.match((await runAction(host, repo)).output, /The audit fails on lost/);
  assert.match((await runAction(host, repo, {}, 'pull_request_target')).output, /^::error::Run this action on/);
});

test('the fold workflow opens one pull request, and none for nothing', needing('curl', 'jq'), async (t) => {
  const host = await mockHost(t);
  const { repo } = await scene({ hosted: true });
  const job = parse(example('fold.yml')).jobs.fold;
  const run = async () => {
    const { status, output } = await runSteps(job.steps.slice(-1), {
      cwd: repo.clone().path,
      env: { ...host.env, ...job.env, GITHUB_REF_NAME: 'main' },
      values: { 'secrets.FOLD_TOKEN || github.token': TOKEN },
    });
    assert.equal(status, 0, output);
  };
  await run();
  await run();
  assert.deepEqual(
    host.pulls.map(({ head, base }) => [head, base]),
    [['selvedge/fold', 'main']],
  );
  assert.equal(repo.logLines().length, 0);
  repo.git('merge', '-q', 'selvedge/fold');
  assert.equal(repo.logLines().length, 5);
  host.pulls.pop();
  await run();
  assert.deepEqual(host.pulls, []);
});

test('the GitLab job fails on a verdict that the target gained, and keeps the review', async () => {
  const { repo, branch, revertCache } = await scene({ reverted: false });
  const fork = repo.git('rev-parse', 'main');
  await revertCache();
  repo.commit('Record what failed');
  repo.git('checkout', '-q', fork);
  branch();
  repo.commit('Cache', CACHED);
  const clone = repo.clone('--single-branch');
  const { script, artifacts } = parse(example('gitlab-ci.yml'))['selvedge-review'];
  const env = { CI_MERGE_REQUEST_DIFF_BASE_SHA: fork, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' };
  const { status, output } = await runSteps([{ run: script.join('\n') }], { cwd: clone.path, env });
  assert.equal(status, 1);
  assert.match(output, /The audit fails on defied/);
  assert.ok(clone.read(artifacts.paths[0]).includes(REASON));
});

test("actionlint accepts the workflows, and checks them against the action's inputs", needing('actionlint'), () => {
  const local = example('review.yml').replace(`OWNER/selvedge/${ACTION}@main`, `./${ACTION}`);
  const repo = gitRepo().write({
    '.github/workflows/review.yml': example('review.yml'),
    '.github/workflows/local.yml': local,
    '.github/workflows/fold.yml': example('fold.yml'),
  });
  cpSync(join(PROJECT, ACTION), join(repo.path, ACTION), { recursive: true });
  const { status, stdout, error } = repo.run('actionlint', []);
  assert.equal(status, 0, stdout ?? error);
  repo.write({ '.github/workflows/local.yml': local.replace('fail-on:', 'fail-when:') });
  assert.match(repo.run('actionlint', []).stdout, /input "fail-when" is not defined/);
});
