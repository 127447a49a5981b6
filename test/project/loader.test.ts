import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gitRepo, PROJECT, tempDir } from '../helpers/sandbox.ts';

test('V8 accepts the bytecode of every chunk', () => {
  const chunks = readdirSync(join(PROJECT, 'dist')).filter((name) => /^(?!index).*\.cjs$/.test(name));
  const script = `const { compile } = require(process.argv[1]);
    const names = process.argv.slice(2).filter((name) => compile(name).script.cachedDataRejected !== false);
    console.log(JSON.stringify(names))`;
  const { stdout } = gitRepo().run(process.execPath, ['-e', script, join(PROJECT, 'bin/selvedge-hook.js'), ...chunks]);
  assert.ok(chunks.includes('hook.cjs'));
  assert.deepEqual(JSON.parse(stdout), []);
});

test('a package that was built under another version of Node runs from its source', () => {
  const [repo, copy] = [gitRepo(), tempDir()];
  const filter = (path) => !path.includes('bytecode-') && !path.endsWith('types');
  for (const folder of ['bin', 'dist']) cpSync(join(PROJECT, folder), join(copy, folder), { recursive: true, filter });
  const run = (...args) => repo.run(process.execPath, [join(copy, 'bin/selvedge.js'), ...args]).stdout;
  run('log', 'deps/redis', 'reject', '-r', 'One more thing to run — too many');
  assert.match(run('prior-attempts', 'deps/redis'), /run — too many/);
});

test('the hook command that projects have committed runs the hook', () => {
  const repo = gitRepo();
  mkdirSync(join(repo.path, 'node_modules'));
  symlinkSync(PROJECT, join(repo.path, 'node_modules/selvedge'), 'junction');
  const args = ['-e', "try{require('selvedge/bin/selvedge-hook.js')}catch{}", 'selvedge-hook', 'sessionstart'];
  const { stdout } = repo.run(process.execPath, args, { input: '{}', env: { SELVEDGE_HOOK_DRY_RUN: '1' } });
  assert.equal(JSON.parse(stdout).hook, 'sessionstart');
});
