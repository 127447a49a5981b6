// The everyday rows again, with 500 files that have not been folded.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { formatLine } from '../../src/record/line.ts';
import { PROJECT } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';
import { events } from './corpus.ts';

const FILES = 500;

export async function bench(context) {
  if (context.kind !== 'plain' || !context.wants('500 unfolded')) return;
  const repo = context.copy();
  repo.json('init', '--hosted');
  const records = chained([...events('plain', FILES, 9)], [JSON.parse(repo.logLines().at(-1))]);
  const files = records.map((record, at) => [`.selvedge/incoming/${1000 + at}.jsonl`, `${formatLine(record)}\n`]);
  repo.commit('Merge many pull requests', Object.fromEntries(files));
  const [{ entity_path: path }] = context.sample.reverts;
  const time = (name, row) => context.time(`500 unfolded files: ${name}`, { repo, ...row });

  await time('prior-attempts PATH', {
    cli: ['prior-attempts', path],
    check: ({ stdout }) => assert.match(stdout, /reverted/),
    goal: { N: 1.7 },
  });
  await time('gate, passing', {
    bin: join(PROJECT, 'bin/selvedge-hook.js'),
    cli: ['pretooluse', '--agent', 'claude-code'],
    input: JSON.stringify({
      cwd: repo.path,
      tool_name: 'Write',
      tool_input: { file_path: 'src/new.ts', content: 'const a = 1;\n' },
    }),
    goal: { N: 1.3 },
  });
  await time('log', {
    cli: ['log', 'src/new.ts', 'modify', '-r', 'A reason that is long enough to pass'],
    goal: { N: 1.7 },
  });
  await time('fold', {
    cli: ['fold'],
    before() {
      repo.git('reset', '--hard');
      repo.git('clean', '-fdq');
    },
    runs: 1,
  });
}
