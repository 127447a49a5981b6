// Resuming in a tree of 50,000 files with 1,000 active claims: 200 checkpoints over 10 commits, a fifth with paths.

import assert from 'node:assert/strict';
import { checkpoint, openStore, run } from '../../src/index.ts';
import { connect } from '../helpers/mcp.ts';
import { ENV, gitRepo } from '../helpers/sandbox.ts';
import { runProgram } from './harness.ts';

const ROWS = {
  stale: 'resume, 50,000 files and 1,000 claims, after an edit',
  verified: 'resume, 50,000 files and 1,000 claims, all verified',
  mcp: 'MCP resume, 50,000 files and 1,000 claims',
  run: 'run, 50,000 files',
  create: 'checkpoint create, 50,000 files and 1,000 claims',
};

async function buildTree() {
  const repo = gitRepo();
  repo.git('config', 'gc.auto', '0');
  for (let file = 0; file < 50_000; file++)
    repo.write({ [`packages/p${file % 100}/d${file % 1000}/f${file}.ts`]: `${file % 100}\n` });
  const store = openStore({ cwd: repo.path, env: ENV });
  for (let step = 0; step < 10; step++) {
    repo.commit('Work', { [`packages/p${step}/index.ts`]: `${step}\n` });
    const { name } = (await run(store, { argv: ['true'], test: true })).result;
    for (let count = 0; count < 20; count++) {
      const claims = [0, 1, 2, 3, 4].map((at) => ({
        type: 'fact',
        text: `Case ${step}.${count}.${at} of the parser gives the right answer on empty input`,
        evidence: [name],
        paths: at === 0 ? [`packages/p${count}/**${count % 2 ? '/*.ts' : ''}`] : [],
      }));
      await checkpoint(store, { claims });
    }
  }
  repo.commit('Claims');
  return { repo, store };
}

/** The rows do not depend on the corpus, so they are timed once. */
let isDone = false;

export async function bench(context) {
  if (isDone || !Object.values(ROWS).some((name) => context.wants(name))) return;
  isDone = true;
  const { repo, store } = await buildTree();
  const timed = { repo, baselines: { G: () => runProgram(repo, 'git', ['status']) }, goal: { N: 2, G: 2 } };
  const counts =
    (word, count) =>
    ({ stdout }) =>
      assert.equal(stdout.split(word).length - 1, count);

  await context.time(ROWS.stale, {
    ...timed,
    cli: ['resume'],
    before: (round) => repo.write({ 'packages/p0/index.ts': `edit ${round}\n` }),
    check: counts('from Session', 1000),
  });
  await run(store, { argv: ['true'], test: true });
  await checkpoint(store, { reaffirm: [{ claim: 'all' }] });
  repo.commit('Reaffirm');
  await context.time(ROWS.verified, { ...timed, cli: ['resume'], check: counts(' verified:', 1000) });

  const stops = [];
  const { call } = await connect({ after: (stop) => stops.push(stop) }, repo.path);
  await context.time(ROWS.mcp, {
    ...timed,
    run: () => call('resume'),
    check: ({ facts }) => assert.equal(facts.length, 1000),
  });
  await stops[0]();
  await context.time(ROWS.run, { repo, cli: ['run', '--', 'true'] });
  await context.time(ROWS.create, { repo, cli: ['checkpoint', 'create', '--fact', 'It holds', '--evidence', 'r11'] });
}
