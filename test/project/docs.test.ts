// The manual's examples are run: each page's sh blocks in order in one new repository, then its js blocks.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { openStore } from '../../src/index.ts';
import { readSettings } from '../../src/store/settings.ts';
import { ENV, gitRepo, PROJECT, tempDir } from '../helpers/sandbox.ts';

const pages = [
  'README.md',
  ...readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(join(PROJECT, page), 'utf8');
const blocks = (page, language) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);

const bin = tempDir();
for (const name of ['selvedge', 'selvedge-hook', 'selvedge-server'])
  symlinkSync(join(PROJECT, `bin/${name}.js`), join(bin, name));
const env = { PATH: bin + delimiter + ENV.PATH };

function assertRuns(repo, program, args) {
  const { status, stdout, stderr } = repo.run(program, args, { env, input: '', timeout: 120_000 });
  assert.equal(status, 0, `${stdout.slice(-1500)}${stderr.slice(-1500)}`);
}

for (const page of pages) {
  test(`the examples in ${page} run, and its links lead somewhere`, async () => {
    const repo = gitRepo();
    repo.commit('Start', { 'README.md': 'A project.\n' });
    assertRuns(repo, 'bash', ['-exc', blocks(page, 'sh').join('\n')]);
    for (const script of blocks(page, 'js')) {
      mkdirSync(join(repo.path, 'node_modules'), { recursive: true });
      if (!existsSync(join(repo.path, 'node_modules/selvedge')))
        symlinkSync(PROJECT, join(repo.path, 'node_modules/selvedge'));
      assertRuns(repo, process.execPath, ['--input-type=module', '-e', script]);
    }
    for (const toml of blocks(page, 'toml').filter((text) => !text.includes('mcp_servers'))) {
      const cwd = gitRepo().write({ '.selvedge/config.toml': toml }).path;
      assert.deepEqual((await readSettings(openStore({ cwd, env: {} }))).problems, []);
    }
    for (const [, target] of textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(join(PROJECT, dirname(page), target)), `${page} links to ${target}`);
    }
  });
}

test("the format page's record verifies", () => {
  const repo = gitRepo().write({ '.selvedge/log.jsonl': blocks('docs/format.md', 'json').join('') });
  assert.equal(repo.cli('verify').status, 0);
  assert.equal(repo.json('blame', 'deps/redis').labels, undefined);
});

test('the configuration page names every setting', () => {
  const { properties } = JSON.parse(textOf('schema/config.json'));
  assert.deepEqual(
    Object.keys(properties).filter((key) => !textOf('docs/configuration.md').includes(`| \`${key}`)),
    [],
  );
});
