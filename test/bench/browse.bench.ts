import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { logChange, openStore, watch } from '../../src/index.ts';
import { CHROMIUM, launch } from '../browse/browser.ts';
import { ENV, tempDir } from '../helpers/sandbox.ts';

export async function bench(context) {
  const prints =
    (pattern) =>
    ({ stdout }) =>
      assert.match(stdout, pattern);
  await context.time('digest, a week', { cli: ['digest'], check: prints(/^\d+ events? on/) });
  await context.time('digest, a year', { cli: ['digest', '-s', '1y'], check: prints(/^\d+ events on/) });
  await context.time('ledger', { cli: ['ledger'], check: prints(/intact: /) });
  await context.time('completions', { cli: ['completions', 'bash'], check: prints(/prior-attempts/) });
  await timeWatch(context);
  const file = join(tempDir(), 'report.html');
  await context.time('report', { cli: ['report', '-o', file], check: prints(/^Wrote \d+ events/) });
  if (CHROMIUM && context.wants('report page')) await timePage(context, file);
}

async function timeWatch(context) {
  if (!['watch, start', 'watch, one new event'].some((name) => context.wants(name))) return;
  const store = openStore({ cwd: context.copy().path, env: ENV });
  await context.time('watch, start', { run: () => watch(store).next() });
  const batches = watch(store, { interval: 0.1 });
  await batches.next();
  await context.time('watch, one new event, with a wait of 100 ms', {
    before: () => logChange(store, { entity_path: 'src/watched.ts', change_type: 'modify' }),
    run: () => batches.next(),
    check: ({ value }) => assert.equal(value.result.length, 1),
  });
}

async function timePage(context, file) {
  context.repo.json('report', '-o', file);
  context.report({ name: 'report page: size', unit: 'MB', ratio: statSync(file).size / 2 ** 20 });
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const load = () => page.goto(pathToFileURL(file).href);
    const search = async (words) => {
      await page.getByRole('searchbox').fill(words);
      await page.waitForURL(new RegExp(`q=${words}$`));
    };
    await context.time('report page: load', { before: () => page.goto('about:blank'), run: load, runs: 3 });
    await context.time('report page: first search', { before: load, run: () => search('cache'), runs: 3 });
    await context.time('report page: next search', { run: (round) => search(round % 2 ? 'cache' : 'timeout') });
  } finally {
    await browser.close();
  }
}
