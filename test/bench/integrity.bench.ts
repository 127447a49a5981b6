// Verifying, and what reading git's history costs.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ENV, gitRepo } from '../helpers/sandbox.ts';

export const atScale = true;

const COMMITS = 1000;
const MAX_HISTORY_RECORDS = 10_000;

export async function bench(context) {
  const isLarge = context.size >= 100_000;
  const check = ({ stdout }) => assert.match(stdout, /^Verified/m);
  await context.time('verify', {
    cli: ['verify'],
    check,
    goal: isLarge ? { P: 2 } : undefined,
    memory: isLarge ? 600 : undefined,
  });
  if (context.size > 100_000 || context.kind !== 'plain' || !context.wants('1,000 commits')) return;

  const lines = context.repo.logLines().slice(0, MAX_HISTORY_RECORDS);
  const repo = await withHistory(lines);
  const history = `${lines.length.toLocaleString('en')} records in 1,000 commits`;
  const blame = ['blame', JSON.parse(lines[0]).entity_path, '--json'];
  const hasCommit = ({ stdout }) => assert.match(JSON.parse(stdout).git_commit, /^[0-9a-f]{40}/);
  const before = () => rmSync(join(repo.path, '.selvedge/local'), { recursive: true, force: true });
  await context.time(`verify, fresh clone, ${history}`, { repo, cli: ['verify'], check, before });
  await context.time(`verify --deep, ${history}`, { repo, cli: ['verify', '--deep'], check, runs: 1 });
  await context.time(`blame, ${history}`, { repo, cli: blame, check: hasCommit, goal: { N: 1.7 } });
  const commit = (round) => repo.commit(`Step ${round}`, { code: `${round}` });
  await context.time(`blame after a commit, ${history}`, {
    repo,
    cli: blame,
    check: hasCommit,
    before: commit,
    goal: { N: 4 },
  });
  rmSync(repo.path, { recursive: true });
}

/** A repository that gained these lines a few at a time, each time with a change to the code. */
async function withHistory(lines) {
  const repo = gitRepo();
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const perCommit = Math.ceil(lines.length / COMMITS);
  const commits = Array.from({ length: COMMITS }, (_, number) => [
    `commit refs/heads/main\ncommitter Test <test@example.com> ${1e9 + number} +0000\n${data(`Step ${number}`)}`,
    `M 644 :${number + 1} .selvedge/log.jsonl\nM 644 inline src/${number}.ts\n${data(`${number}`)}`,
  ]);
  // The logs go in one after the other, so that git stores each as a delta of the last.
  const importer = spawn('git', ['fast-import', '--quiet'], {
    cwd: repo.path,
    env: ENV,
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  const text = Buffer.from(lines.map((line) => `${line}\n`).join(''));
  function* stream() {
    for (let [number, end] = [0, 0]; number < COMMITS; number++) {
      for (let count = 0; count < perCommit && end < text.length; count++) end = text.indexOf(10, end) + 1;
      yield* [`blob\nmark :${number + 1}\ndata ${end}\n`, text.subarray(0, end)];
    }
    yield* commits.flat();
  }
  await Promise.all([pipeline(stream, importer.stdin), once(importer, 'close')]);
  repo.git('reset', '--hard');
  return repo;
}
