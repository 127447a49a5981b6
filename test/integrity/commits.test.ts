import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commitsOf } from '../../src/operations/history/commits.ts';
import { seeded } from '../helpers/random.ts';
import { Folder } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';
import { append, asText, attempt, BROKEN_GIT, event, NO_GIT, plainRepo, storeOf } from './scene.ts';

async function commits(repo, records, env = {}) {
  const found = await commitsOf(
    storeOf(repo, env),
    records.map((record) => ({ record, stored: record })),
  );
  return records.map(({ id }) => found.get(id));
}

test('a record has the commit that it names, or the first that holds it, or none', async () => {
  const repo = plainRepo();
  const [a, b] = [attempt(repo, 'a'), attempt(repo, 'b')];
  const [given, uncommitted] = append(repo, event('c', 'add', { git_commit: 'abc' }), 'd');
  assert.deepEqual(await commits(repo, [a, b, given, uncommitted]), [a.commit, b.commit, 'abc', undefined]);
  assert.deepEqual(await commits(repo.clone(), [a, b], NO_GIT), [a.commit, b.commit]);
  assert.deepEqual(await commits(repo.clone('--depth=2'), [a, b]), [undefined, b.commit]);
  const outside = new Folder().writeLog(repo.logLines());
  assert.deepEqual(await commits(outside, [a]), [undefined]);

  repo.git('reset', '--soft', 'HEAD~2');
  const squash = repo.commit('Squash');
  assert.deepEqual(await commits(repo, [a, b, uncommitted]), [squash, squash, squash]);
});

test('once known, commits are given without running git, also after a write', async () => {
  const repo = plainRepo();
  const [a, b] = [attempt(repo, 'a'), attempt(repo, 'b')];
  await commits(repo, [a]);
  const [c] = append(repo, 'c');
  assert.deepEqual(await commits(repo, [b, c], BROKEN_GIT), [b.commit, undefined]);
});

test('lines keep their commit through a fold, and through a revert and their return', async () => {
  const repo = plainRepo();
  const [a, b] = chained([event('a'), event('b')]);
  const added = [a, b].map((record) =>
    repo.commit('Log', { [`.selvedge/incoming/${record.id}.jsonl`]: asText([record]) }),
  );
  assert.deepEqual(await commits(repo, [a, b]), added);
  repo.git('rm', '-r', '.selvedge/incoming');
  repo.commit('Fold', { '.selvedge/log.jsonl': asText([a, b]) });
  const c = attempt(repo, 'c');
  const lines = repo.logLines();
  repo.git('revert', '--no-edit', 'HEAD');
  append(repo.writeLog(lines), 'd');
  repo.commit('Restore');
  assert.deepEqual(await commits(repo, [a, b, c]), [...added, c.commit]);
});

test('through random commits, merges and rewrites, every line has the commit that first held it', async () => {
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 2); seed++) {
    const random = seeded(seed);
    const repo = plainRepo();
    const branches = ['main', 'left', 'right'];
    for (const branch of branches.slice(1)) repo.git('branch', branch);
    const first = new Map();
    for (let step = 0; step < 25; step++) {
      repo.git('switch', '-q', random.pick(branches));
      if (random.chance(0.3)) repo.git('merge', random.pick(branches));
      else {
        const lines = repo.logLines();
        if (lines.length > 0 && random.chance(0.2)) repo.writeLog(lines.toSpliced(random.below(lines.length), 1));
        const records = append(repo, ...[1, 2].slice(random.below(2)).map(() => 'x'.repeat(1 + random.below(400))));
        const commit = repo.commit(`Step ${step}`);
        for (const { id } of records) first.set(id, commit);
      }
      if (step % 6 !== 0) continue;
      const records = repo.logLines().map((line) => JSON.parse(line));
      assert.deepEqual(
        await commits(repo, records),
        records.map(({ id }) => first.get(id)),
        `seed ${seed}, step ${step}`,
      );
    }
  }
});
