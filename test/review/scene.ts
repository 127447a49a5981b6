// A project in which a cache was tried in two files and reverted, and a branch that can bring it back.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { init, openStore, review } from '../../src/index.ts';
import { ENV, Folder, gitRepo } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';

export const REASON = 'Stale prices reached the checkout.';
export const CLEAN = { 'src/price.ts': 'export const price = 1;\n', 'src/my cart.ts': 'export const cart = 1;\n' };
const TRIED = {
  'src/price.ts': ['const priceCache = new LruCache(5000);', 'priceCache.warmFrom(catalogue.allPrices());'],
  'src/my cart.ts': ['const cartTotals = memoizeTotals(cartStore);', 'cartTotals.expireAfter(minutes(10));'],
};
export const CACHED = Object.fromEntries(
  Object.entries(TRIED).map(([path, lines]) => [path, `${CLEAN[path]}${lines.join('\n')}\n`]),
);

/** On main, committed. `repo` is the store's folder, and `top` the repository. */
export async function scene({ hosted = false, folder = '', reverted = true } = {}) {
  const top = gitRepo().write({ [join(folder, 'README.md')]: 'A shop.\n' });
  const repo = new Folder(join(top.path, folder)).write(CLEAN);
  await init(openStore({ cwd: repo.path, dir: repo.path, env: ENV }), { hosted });
  const { log, ...rest } = project(repo);
  const revertCache = async (fields = {}) => {
    for (const [path, lines] of Object.entries(TRIED)) {
      const diff = `@@ -1,0 +2,2 @@\n${lines.map((line) => `+${line}`).join('\n')}`;
      await log(path, 'modify', { diff, reasoning: 'Pages were slow.', changeset_id: 'cache' });
    }
    for (const path of Object.keys(TRIED))
      await log(path, 'revert', { reasoning: REASON, changeset_id: 'cache', ...fields });
  };
  await log('deps/left-pad', 'reject', { reasoning: 'The language has padStart.' });
  if (reverted) await revertCache();
  repo.commit('Start');
  const branch = (name = 'work') => repo.git('checkout', '-q', '-b', name);
  return { ...rest, top, log, revertCache, branch };
}

export async function reviewIn(folder, input) {
  const { result, warnings } = await review(openStore({ cwd: folder.path, env: ENV }), input);
  assert.deepEqual(warnings, []);
  return result;
}

/** Makes the merge that a host tests a pull request with, as the branch `trial`. */
export function trialMerge(repo, head = 'work') {
  repo.git('checkout', '-q', '-B', 'trial', 'main');
  repo.git('merge', '-q', '--no-ff', '--no-edit', head);
  repo.git('checkout', '-q', head);
}

/** A shallow clone at that merge, detached. */
export function checkOutTrial(top, depth) {
  const clone = top.clone(`--depth=${depth}`, '--branch=trial');
  clone.git('checkout', '-q', '--detach');
  return clone;
}
