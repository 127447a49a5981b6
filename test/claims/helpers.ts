import assert from 'node:assert/strict';
import { CLI, gitRepo } from '../helpers/sandbox.ts';

/** Passes until a file named `broken` exists. Git ignores that file, so it is no part of the state. */
export const CHECK = ['sh', '-c', 'test ! -e broken'];

export function sample(...initFlags) {
  const repo = gitRepo(...initFlags);
  repo.commit('Start', { 'src/a.ts': 'a\n', 'src/b.ts': 'b\n', 'README.md': 'hello\n', '.gitignore': 'broken\n' });
  return repo;
}

export const cliWith = (repo, options, ...args) => repo.run(process.execPath, [CLI, ...args], options);

/** Runs a test command and returns the run. */
export const prove = (repo, argv = CHECK) => JSON.parse(repo.cli('run', '--test', '--json', '--', ...argv).stdout);

export const create = (repo, ...args) => repo.json('checkpoint', 'create', ...args);

export const verdicts = (repo, ...args) => repo.json('resume', ...args).facts.map(({ verdict }) => verdict);

export const texts = (claims) => claims.map(({ text }) => text);

/** The command must be refused with this message, and leave the log as it was. */
export function assertRefused(repo, args, message) {
  const log = () => repo.run('cat', ['.selvedge/log.jsonl']).stdout;
  const before = log();
  const { status, stderr } = repo.cli(...args);
  assert.match(stderr, message);
  assert.equal(status, 2);
  assert.equal(log(), before);
  return stderr;
}
