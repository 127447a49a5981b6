import assert from 'node:assert/strict';
import { init, verify } from '../../src/index.ts';
import { gitRepo } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';

export const LOG = '.selvedge/log.jsonl';

/** A project with one record, `first`, committed. */
export async function started(repo = gitRepo(), { hosted, env, now } = {}) {
  const at = project(repo, env);
  at.clock.now = now ?? at.clock.now;
  await init(at.store, { hosted });
  await at.log('first', 'add');
  repo.commit('Start');
  return at;
}

/** For each line of the log, its entity or its kind. */
export const pathsIn = (repo) =>
  repo
    .logLines()
    .map((line) => JSON.parse(line))
    .map(({ entity_path, kind }) => entity_path ?? kind);

export async function assertVerifies(store, options) {
  const { exit_code, checks } = (await verify(store, options)).result;
  assert.equal(exit_code, 0, JSON.stringify(checks, null, 1));
}

export async function assertFails(store) {
  assert.equal((await verify(store)).result.exit_code, 1);
}
