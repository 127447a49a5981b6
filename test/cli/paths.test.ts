import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { diff, logChange, openStore } from '../../src/index.ts';
import { project } from '../helpers/store.ts';

test('in a subfolder, a path that is meant from there names the same entity as from the root', async () => {
  const { repo, store, log } = project();
  repo.write({ 'src/unix/process.c': '', 'src/unix/Makefile': '', 'src/unix/users/a.c': '', Makefile: '' });
  await log('src/unix/process.c', 'reject');
  const below = openStore({ ...store, dir: undefined, cwd: join(repo.path, 'src/unix') });
  for (const entity_path of ['.', '..', 'process.c', './process.c', '../unix/process.c', 'src/unix/process.c']) {
    assert.equal((await diff(below, { entity_path })).result.length, 1, entity_path);
  }
  for (const [entity_path, expected] of [
    ['process.c::spawn', 'src/unix/process.c::spawn'],
    ['./new.c', 'src/unix/new.c'],
    ['./Makefile', 'src/unix/Makefile'],
    ['./src/unix/process.c', 'src/unix/process.c'],
    ['Makefile', 'Makefile'],
    ['users', 'users'],
    ['deps/redis', 'deps/redis'],
  ]) {
    assert.equal((await logChange(below, { entity_path, change_type: 'add' })).result.event.entity_path, expected);
  }
  await assert.rejects(diff(store, { entity_path: '.' }), /whole project/);
});
