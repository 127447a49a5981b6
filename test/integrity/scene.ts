// A repository whose log is written by hand, so that no journal or merge driver stands between a test and git.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { headsOf } from '../../src/chain/heads.ts';
import { openStore, verify } from '../../src/index.ts';
import { ENV, Folder, gitRepo, tempDir } from '../helpers/sandbox.ts';
import { chained, START } from '../helpers/store.ts';

/** Where the suite runs on SHA-256 or reftable repositories, which the library cannot open, git stays on PATH. */
export const NO_GIT = ENV.GIT_DEFAULT_HASH || ENV.GIT_DEFAULT_REF_FORMAT ? {} : { PATH: tempDir() };
export const BROKEN_GIT = { PATH: new Folder().write({ git: '' }).path };

export const storeOf = (repo, env = {}, now = START) =>
  openStore({ cwd: repo.path, env: { ...ENV, ...env }, now: () => now });

export function plainRepo(...flags) {
  const repo = gitRepo(...flags);
  repo.commit('Start', { '.selvedge/log.jsonl': '', '.selvedge/.gitattributes': '*.jsonl merge=union text eol=lf\n' });
  return repo;
}

export const event = (entity_path, change_type = 'add', fields = {}) => ({
  change_type,
  entity_path,
  reasoning: `Why ${entity_path}`,
  ...fields,
});

/** Appends events (or paths, for additions) below the log's heads, and returns their records. */
export function append(repo, ...events) {
  const heads = headsOf(repo.logLines().map((line) => JSON.parse(line)));
  const records = chained(
    events.map((each) => (typeof each === 'string' ? event(each) : each)),
    heads,
  );
  appendFileSync(join(repo.path, '.selvedge/log.jsonl'), asText(records));
  return records;
}

export const asText = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Commits a file with the record of its addition. */
export function attempt(repo, path, subject = `Add ${path}`) {
  const [record] = append(repo, path);
  return { ...record, commit: repo.commit(subject, { [path]: `${path}\n` }) };
}

/** The exit code, and each finding as "STATUS code seq". */
export async function outcome(repo, options = {}, env = {}) {
  const { result } = await verify(storeOf(repo, env), options);
  const findings = result.checks.flatMap((check) => check.findings);
  return [result.exit_code, ...findings.map(({ status, code, seq }) => [status, code, seq].join(' ').trim())];
}

export const assertOutcome = async (repo, expected, options?, env?) =>
  assert.deepEqual(await outcome(repo, options, env), expected);
