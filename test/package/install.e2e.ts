// Installs the last commit in each way that a user can. It needs the npm registry, so `npm test` leaves it out.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { connect } from '../helpers/mcp.ts';
import { Folder, gitRepo, PROJECT } from '../helpers/sandbox.ts';

const USER_ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)));

function succeed(folder, program, args, env) {
  const { status, stdout, stderr } = folder.run(program, args, { env });
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

const npm = (folder, ...args) => succeed(folder, 'npm', args, USER_ENV);
const newProject = () => new Folder().write({ 'package.json': '{ "name": "consumer", "private": true }' });

async function assertRuns(t, bin) {
  const repo = gitRepo();
  assert.match(succeed(repo, join(bin, 'selvedge'), ['demo']), /re-opened/);
  succeed(repo, join(bin, 'selvedge'), ['log', 'deps/redis', 'reject']);
  assert.equal(repo.run(join(bin, 'selvedge-hook'), ['sessionstart'], { input: '{}' }).status, 0);
  const { rows } = await connect(t, repo.path, { args: [join(bin, 'selvedge-server')] });
  assert.equal((await rows('prior_attempts', { entity_path: 'deps' }))[0].outcome, 'rejected');
}

const clone = new Folder(PROJECT).clone();
let tarball;

test('a fresh clone plays the demo and packs', () => {
  assert.match(npm(clone, 'run', 'demo'), /re-opened/);
  tarball = join(clone.path, JSON.parse(npm(clone, 'pack', '--json'))[0].filename);
  assert.equal(clone.git('status', '--porcelain'), '');
});

for (const [source, spec] of Object.entries({
  tarball: () => tarball,
  'git URL': () => `git+${pathToFileURL(clone.path)}`,
})) {
  test(`a local install from a ${source} runs`, async (t) => {
    const project = newProject();
    npm(project, 'install', spec());
    await assertRuns(t, join(project.path, 'node_modules/.bin'));
  });

  test(`a global install from a ${source} runs`, async (t) => {
    const prefix = new Folder();
    npm(prefix, 'install', '--global', '--prefix', prefix.path, spec());
    await assertRuns(t, join(prefix.path, 'bin'));
  });
}

test('the library loads by import and by require, and its types hold under strict TypeScript', () => {
  const use = `
    const rows: Promise<{ result: { outcome: string }[] }> = priorAttempts(openStore(), { entity_path: 'a' });
    // @ts-expect-error: the types are real, and not any
    export const wrong = () => priorAttempts(openStore(), { entity_path: 1 });
    rows.then(({ result }) => console.log(result.length));`;
  const project = newProject().write({
    'imports.mts': `import { openStore, priorAttempts } from 'selvedge';${use}`,
    'requires.cts': `import { openStore, priorAttempts } from 'selvedge';${use}`,
  });
  npm(project, 'install', tarball, '@types/node@20');
  const tsc = [join(PROJECT, 'node_modules/typescript/bin/tsc'), '--strict', '--target', 'es2022', '--types', 'node'];
  for (const module of ['node16', 'nodenext']) {
    succeed(project, process.execPath, [...tsc, '--module', module, 'imports.mts', 'requires.cts']);
  }
  for (const file of ['imports.mjs', 'requires.cjs']) assert.equal(succeed(project, process.execPath, [file]), '0\n');
});
