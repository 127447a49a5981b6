import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { init } from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';
import { chained, project } from '../helpers/store.ts';

export const LOG = '.selvedge/log.jsonl';
export const JOURNAL = '.git/selvedge/_selvedge/log.jsonl';
export const POSIX_ONLY = { skip: process.platform === 'win32' };

/** Old events with ids of their own: changes that were later removed, and a rejection for every tenth. */
export const oldEvents = (count, name = 'old') =>
  Array.from({ length: count }, (_, at) => ({
    change_type: at % 10 === 0 ? 'reject' : 'modify',
    entity_path: `src/${name}/${at % 10 === 0 ? at : at % 7}.ts`,
    reasoning: `Change ${at} keeps the cache warm. `.repeat(6),
    timestamp: new Date(Date.parse('2020-01-01') + at * 1000).toISOString(),
    id: `${name}-${at}`,
  }));

export const linesOf = (events, parents) => chained(events, parents).map((record) => JSON.stringify(record));

/** A project with a committed log. */
export async function withLog(count, options) {
  const setting = project();
  await init(setting.store, options);
  setting.repo.writeLog(linesOf(oldEvents(count))).commit('Start');
  return setting;
}

/** Starts a program in a folder. `ended` gives { status, signal, stdout, stderr }. */
export function start(folder, program, args, env = {}) {
  const child = spawn(program, args, {
    cwd: folder.path,
    env: { ...ENV, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (bytes) => (output[name] += bytes));
  child.stdio[3].resume();
  return { child, ended: once(child, 'close').then(([status, signal]) => ({ status, signal, ...output })) };
}

/** Every file under a folder, with its text. */
export function contentsOf(folder) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(path, 'latin1')]));
}

/** The command failed with a message of Selvedge's own. */
export function assertRefused({ status, stderr }, message) {
  assert.ok(status === 1 || status === 2, `exit ${status}: ${stderr}`);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr, /unexpectedly/);
}
