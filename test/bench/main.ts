// npm run bench -- [--sizes 1000,100000] [--corpora plain,rough] [--areas recall,gate] [--only REGEX] [--runs 15]
//                  [--peer COMMAND] [--json FILE] [--markdown FILE]
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Context, starter } from './harness.ts';
import { toTable } from './table.ts';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values } = parseArgs({
  options: {
    sizes: text('1000,100000,1000000'),
    corpora: text('plain,rough'),
    areas: text(''),
    only: text(''),
    runs: text('15'),
    peer: text(''),
    json: text(''),
    markdown: text(''),
  },
});
const options = { only: new RegExp(values.only, 'i'), runs: Number(values.runs), peer: values.peer };
const allAreas = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
/** Past this size only the areas that export `atScale` run, on the plain corpus. */
const LARGE = 100_000;

const results = [];
for (const size of values.sizes.split(',').map(Number)) {
  for (const kind of values.corpora.split(',').filter((kind) => size <= LARGE || kind === 'plain')) {
    console.log(`\n${size.toLocaleString('en')} records, ${kind} corpus`);
    const context = new Context(kind, size, options);
    for (const area of values.areas ? values.areas.split(',') : allAreas) {
      const { bench, atScale } = await import(`./${area}.bench.ts`);
      if (size <= LARGE || atScale) await bench(context);
      context.dropCopies();
    }
    results.push(...context.rows.map((row) => ({ size, corpus: kind, ...row })));
    if (values.json) writeFileSync(values.json, JSON.stringify(results, null, 1));
    if (values.markdown) writeFileSync(values.markdown, toTable(results));
    rmSync(context.repo.path, { recursive: true, force: true });
  }
}
const withGoal = results.filter((row) => row.goal);
console.log(`\n${withGoal.filter((row) => row.ratio <= row.goal).length} of ${withGoal.length} goals met`);
starter.disconnect();
