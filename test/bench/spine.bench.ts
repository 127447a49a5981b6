// Writing, and what the index costs when the log changes under it.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { logChange, openStore } from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';

export const atScale = true;

export async function bench(context) {
  const isLarge = context.size >= 100_000;
  const repo = context.copy();
  const store = openStore({ cwd: repo.path, env: ENV });
  const [{ entity_path: path }] = context.sample.reverts;
  const read = { repo, cli: ['diff', path], check: ({ stdout }) => assert.match(stdout, /revert/) };

  await context.time('first read in a fresh clone', {
    ...read,
    before: () => rmSync(join(repo.path, '.selvedge/local'), { recursive: true, force: true }),
    goal: isLarge ? { P: 1.2 } : undefined,
    memory: isLarge ? 600 : undefined,
  });
  await context.time('CLI log', {
    repo,
    cli: (round) => ['log', `src/new/${round}.ts`, 'add', '-r', 'A reason that is long enough to pass'],
    goal: { N: 1.7 },
  });

  if (!context.wants('first read after a branch switch')) return;
  repo.commit('Log');
  for (const branch of ['left', 'right']) {
    repo.git('checkout', '-q', '-b', branch, 'main');
    for (let count = 0; count < 100; count++) {
      await logChange(store, {
        entity_path: `src/${branch}/${count}.ts`,
        change_type: 'add',
        reasoning: 'Why. '.repeat(60),
      });
    }
    repo.commit(`Log on ${branch}`);
  }
  await context.time('first read after a branch switch', {
    ...read,
    before: (round) => repo.git('checkout', '-q', round % 2 ? 'right' : 'left'),
    goal: { N: 4 },
  });
}
