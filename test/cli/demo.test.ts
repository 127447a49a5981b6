import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, Folder, gitRepo, PROJECT, tempDir } from '../helpers/sandbox.ts';

function example() {
  const repo = gitRepo();
  cpSync(join(PROJECT, '.selvedge-example/log.jsonl'), join(repo.path, '.selvedge/log.jsonl'));
  repo.commit('Add the example');
  return repo;
}

const runDemo = (folder, env, ...flags) => folder.run(process.execPath, [CLI, 'demo', ...flags], { env });

test('the example verifies', () => {
  assert.equal(example().json('verify', '--strict').exit_code, 0);
});

test('the demo writes the story of the example', () => {
  const { stdout } = runDemo(new Folder(), { TMPDIR: tempDir() }, '--keep', '--json');
  const played = new Folder(JSON.parse(stdout).kept);
  const told = (repo) => repo.json('history').map(({ id: _id, closes: _closes, supersedes: _lifts, ...row }) => row);
  assert.deepEqual(told(played), told(example()));
  assert.equal(played.git('status', '--porcelain'), '');
});

test("the demo tells its story, heeds none of the user's settings, and leaves nothing behind", () => {
  const repo = example();
  const home = new Folder().write({ '.gitconfig': '[commit]\ngpgsign = true\n[gpg]\nprogram = false\n' });
  const env = {
    TMPDIR: tempDir(),
    HOME: home.path,
    GIT_DIR: join(repo.path, '.git'),
    SELVEDGE_DIR: repo.path,
    SELVEDGE_HOSTED: 'true',
  };
  const { status, stdout, stderr } = runDemo(repo, env);
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(stdout, /users\.card_pan {2}rejected.*\[expired\][\s\S]*tried.*\n.*reverted.*\n.*re-opened/);
  assert.deepEqual([readdirSync(env.TMPDIR), repo.git('status', '--porcelain')], [[], '']);
  assert.equal(repo.git('rev-list', '--all', '--count'), '1');
});

test('with --mcp, a second server recalls what the first recorded', () => {
  const env = { TMPDIR: tempDir() };
  const { status, stdout, stderr } = runDemo(new Folder(), env, '--mcp', '--json');
  assert.deepEqual([status, stderr, readdirSync(env.TMPDIR)], [0, '', []]);
  const [saved, recalled] = JSON.parse(stdout).scenes.map(({ steps }) => steps[0].result);
  assert.deepEqual([recalled.result[0].id, recalled.result[0].outcome], [saved.id, 'rejected']);
});

test('index says why it takes no model', () => {
  const { status, stderr } = example().cli('index', '--model', 'potion');
  assert.equal(status, 2);
  assert.match(stderr, /runs no model/);
});
