// Reviewing a branch that changes 200 files, logs 20 events and brings back one reverted change.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { logChange, openStore } from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';

const FILES = 200;
const TRIED = ['const priceCache = new LruCache(5000);', 'priceCache.warmFrom(catalogue.allPrices());'];
const NAMES = [
  'review, 200 files',
  'pr-comment, 200 files',
  'audit, 200 files',
  'review, 200 files, base has moved',
  'review, 200 files, first run on the branch',
];

export async function bench(context) {
  if (!NAMES.some((name) => context.wants(name))) return;
  const repo = context.copy();
  const store = openStore({ cwd: repo.path, env: ENV });
  const log = (entity_path, change_type, diff) =>
    logChange(store, { entity_path, change_type, diff, reasoning: `Stale prices reached ${entity_path}.` });
  // A tenth of the files have a standing verdict.
  const judged = [...new Set(context.sample.reverts.map(({ entity_path }) => entity_path))].slice(0, FILES / 10);
  const paths = Array.from({ length: FILES }, (_, at) => judged[at] ?? `src/area${at % 12}/file${at}.ts`);
  const line = (file, at, verb) => `export const value${file}_${at} = ${verb}(input${at}, ${file});\n`;
  const files = (verb) =>
    Object.fromEntries(
      paths.map((path, file) => [
        path,
        Array.from({ length: 150 }, (_, at) => line(file, at, at % 10 === 0 ? verb : 'read')).join(''),
      ]),
    );
  await log(paths.at(-1), 'modify', TRIED.map((text) => `+${text}`).join('\n'));
  await log(paths.at(-1), 'revert');
  repo.commit('Add the code', files('load'));
  repo.git('checkout', '-q', '-b', 'work');
  for (const path of paths.slice(100, 120)) await log(path, 'modify');
  const changed = files('fetch');
  changed[paths.at(-1)] += `${TRIED.join('\n')}\n`;
  repo.commit('Change the code', changed);

  const check = ({ stdout }) => assert.match(stdout, /Goes against.*brings back 2 of 2/s);
  const time = (name, ...cli) => context.time(name, { repo, cli, check, goal: { N: 10 } });
  await time(NAMES[0], 'review');
  await time(NAMES[1], 'pr-comment');
  await time(NAMES[2], 'audit');
  const before = () => rmSync(join(store.dir, 'local/index/review-log-1'), { force: true });
  await context.time(NAMES[4], { repo, cli: ['review'], check, before, goal: { N: 10 } });
  repo.git('checkout', '-q', 'main');
  await log('deps/left-pad', 'reject');
  repo.commit('Decide something else');
  repo.git('checkout', '-q', 'work');
  await time(NAMES[3], 'review');
}
