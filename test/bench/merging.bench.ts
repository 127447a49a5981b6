import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folder } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';
import { events } from './corpus.ts';
import { runProgram } from './harness.ts';

export async function bench(context) {
  const name = 'merge driver, 100 new records a side';
  if (!context.wants(name)) return;
  const base = context.repo.read('.selvedge/log.jsonl');
  const head = JSON.parse(base.slice(base.lastIndexOf('\n', base.length - 2)));
  const side = (seed) => {
    const records = chained([...events(context.kind, 100, seed)], [head]);
    return base + records.map((record) => `${JSON.stringify(record)}\n`).join('');
  };
  const repo = new Folder().write({ base, ours: side(2), theirs: side(3) });
  await context.time(name, {
    repo,
    cli: ['merge-driver', 'base', 'by-driver', 'theirs'],
    before() {
      for (const copy of ['by-driver', 'by-union']) copyFileSync(join(repo.path, 'ours'), join(repo.path, copy));
    },
    check: ({ stdout }) => assert.match(stdout, /^merged: 100 added/),
    baselines: { G: () => runProgram(repo, 'git', ['merge-file', '--union', 'by-union', 'base', 'theirs']) },
    goal: { G: 2, N: 2 },
  });
}
