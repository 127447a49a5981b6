// Each command is killed before each of its steps in turn, and then run again.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { history } from '../../src/index.ts';
import { CLI, Folder } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { assertVerifies, LOG, pathsIn, started } from './helpers.ts';

const DIE_AT = join(import.meta.dirname, 'fixtures/die-at.cjs');

const COMMANDS = {
  fold: { args: () => ['fold'], hosted: true, lines: ['first', 'deps/redis'] },
  redact: { args: (id) => ['redact', id], lines: ['first', 'tombstone'] },
  prune: {
    args: () => ['prune', '--include-events', '--event-days', '1', '--yes'],
    lines: ['deps/redis', 'tombstone'],
  },
  repair: { args: () => ['repair', '--apply'], damage: '=======\n', lines: ['first', 'deps/redis'] },
};

for (const [name, { args, hosted, damage, lines }] of Object.entries(COMMANDS)) {
  test(`${name} loses nothing to SIGKILL, and a second run finishes it`, async () => {
    const { repo, log } = await started(undefined, { hosted, now: Date.parse('2020-01-01') });
    const { id } = await log('deps/redis', 'reject');
    repo.commit('Reject', damage && { [LOG]: damage + repo.read(LOG) });

    for (let step = 1; ; step++) {
      const copy = new Folder();
      cpSync(repo.path, copy.path, { recursive: true });
      const { store } = project(copy);
      const run = (dieAt) =>
        copy.run(process.execPath, ['-r', DIE_AT, CLI, ...args(id)], {
          env: { DIE_AT: dieAt, SELVEDGE_DESTRUCTIVE: '1' },
        });
      if (run(step).status === 0) return assert.ok(step > 2);
      assert.ok((await history(store)).result.some((row) => row.id === id));
      if (!damage) await assertVerifies(store);
      // They would be taken for stale in a few seconds.
      for (const lock of ['.selvedge/local/lock', '.git/selvedge/_selvedge/lock']) {
        rmSync(join(copy.path, lock), { recursive: true, force: true });
      }
      assert.equal(run(0).status, 0);
      assert.deepEqual(pathsIn(copy), lines);
      await assertVerifies(store);
    }
  });
}
