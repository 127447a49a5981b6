import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { priorAttempts } from '../../src/index.ts';
import { readLockfile } from '../../src/recall/expiry/lockfiles.ts';
import { lockfileKind } from '../../src/recall/expiry/packages.ts';
import { hasReached } from '../../src/recall/expiry/versions.ts';
import { seeded } from '../helpers/random.ts';
import { project } from '../helpers/store.ts';

const json = (value) => JSON.stringify(value, null, 2);
const manifest = json({ dependencies: { '@acme/ui': '^2.0.0' } });
const pythonLock = '[[package]]\nname = "flask-login"\nversion = "2.1.0"\n';

/** In each the project uses 2.1.0. Where the format allows, a dependency brings 1.0.0 along. */
const PROJECTS = {
  'npm, in a workspace': [
    '@acme/ui',
    {
      'package-lock.json': json({
        packages: {
          '': { workspaces: ['apps/*'] },
          'apps/web': { dependencies: { '@acme/ui': '^2.0.0' } },
          'apps/web/node_modules/@acme/ui': { version: '2.1.0' },
          'node_modules/@acme/ui': { version: '1.0.0' },
        },
      }),
    },
  ],
  'npm, a linked workspace': [
    'ui',
    {
      'package-lock.json': json({
        packages: {
          'libs/ui': { version: '2.1.0' },
          'node_modules/ui': { link: true, resolved: 'libs/ui' },
        },
      }),
    },
  ],
  'npm 6': ['ui', { 'package-lock.json': json({ dependencies: { ui: { version: '2.1.0' } } }) }],
  'pnpm 9': [
    '@acme/ui',
    {
      'pnpm-lock.yaml': `lockfileVersion: '9.0'\n\nimporters:\n\n  apps/web:\n    dependencies:\n      '@acme/ui':\n        specifier: ^2.0.0\n        version: 2.1.0(react@19.0.0)\n\npackages:\n\n  '@acme/ui@1.0.0':\n    resolution: {}\n\n  '@acme/ui@2.1.0':\n    resolution: {}\n`,
    },
  ],
  'pnpm 5': [
    'ui',
    {
      'pnpm-lock.yaml':
        'lockfileVersion: 5.4\n\ndependencies:\n  ui: 2.1.0_react@18.0.0\n\npackages:\n\n  /ui/1.0.0:\n    dev: false\n',
    },
  ],
  'pnpm, only through a dependency': [
    '@acme/ui',
    { 'pnpm-lock.yaml': 'packages:\n\n  /@acme/ui@2.1.0(react@18.0.0):\n    dev: false\n' },
  ],
  'Yarn classic': [
    '@acme/ui',
    {
      'package.json': manifest,
      'yarn.lock':
        '# yarn lockfile v1\n\n"@acme/ui@^1.0.0":\n  version "1.0.0"\n\n"@acme/ui@*", "@acme/ui@^2.0.0":\n  version "2.1.0"\n',
    },
  ],
  'Yarn berry': [
    '@acme/ui',
    {
      'apps/web/package.json': manifest,
      'yarn.lock':
        '__metadata:\n  version: 8\n\n"@acme/ui@npm:^1.0.0":\n  version: 1.0.0\n\n"@acme/ui@npm:*, @acme/ui@npm:^2.0.0":\n  version: 2.1.0\n',
    },
  ],
  node_modules: ['@acme/ui', { 'apps/web/node_modules/@acme/ui/package.json': json({ version: '2.1.0' }) }],
  uv: ['Flask_Login', { 'backend/uv.lock': pythonLock }],
  Poetry: ['flask.login', { 'poetry.lock': pythonLock }],
  PDM: ['flask-login', { 'pdm.lock': pythonLock }],
  Pipenv: ['django', { 'Pipfile.lock': json({ _meta: {}, develop: { Django: { version: '==2.1.0' } } }) }],
  'pinned requirements': [
    'celery',
    { 'requirements/base.txt': 'Celery[redis] == 2.1.0 ; python_version > "3" \\\n  --hash=sha256:00\n# celery==9\n' },
  ],
  'a virtual environment': [
    'flask-login',
    { '.venv/pyvenv.cfg': '', '.venv/lib/python3.13/site-packages/Flask_Login-2.1.0.dist-info/METADATA': '' },
  ],
  'a virtual environment on Windows': [
    'django',
    { 'env/pyvenv.cfg': '', 'env/Lib/site-packages/django-2.1.0.dist-info/METADATA': '' },
  ],
  Cargo: [
    'serde-json',
    {
      'Cargo.lock':
        '[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = ["serde_json 2.1.0"]\n\n[[package]]\nname = "serde_json"\nversion = "1.0.0"\nsource = "registry"\n\n[[package]]\nname = "serde_json"\nversion = "2.1.0"\nsource = "registry"\n',
    },
  ],
  Go: [
    'example.com/ui',
    {
      'go.mod':
        'module app\n\nrequire (\n\texample.com/ui v1.0.0 // indirect\n\texample.com/ui/v2 v2.0.0\n)\n\nreplace example.com/ui/v2 => example.com/fork/v2 v2.1.0\n',
    },
  ],
};

function asking(files) {
  const { repo, store, log } = project();
  repo.write(files);
  const row = async (condition) => {
    await log('a', 'reject', { expires_when: `library:${condition}` });
    return (await priorAttempts(store, { entity_path: 'a', limit: 1 })).result[0];
  };
  return { repo, row, status: async (condition) => (await row(condition)).expires_status };
}

for (const [title, [name, files]] of Object.entries(PROJECTS)) {
  test(`${title}: the project's own version decides, also as Windows saves the file`, async () => {
    const { repo, status } = asking(files);
    assert.deepEqual([await status(`${name}>=2.1`), await status(`${name}>=2.1.1`)], ['expired', 'pending']);
    for (const [path, text] of Object.entries(files)) repo.write({ [path]: `\uFEFF${text.replaceAll('\n', '\r\n')}` });
    assert.equal(await status(`${name}>=2`), 'expired');
  });
}

test('versions compare by number, and a pre-release is never its final release', () => {
  for (const version of ['5', '5.0.0', 'v5.0.0+incompatible', '5.0.post1', '5.1.0-rc.1', '10.0'])
    assert.equal(hasReached(version, '5.0'), true, version);
  for (const version of ['4.99', '4.9rc1', 'v0.0.0-20240101000000-abcdef'])
    assert.equal(hasReached(version, '5.0'), false, version);
  for (const version of ['5.0.0-rc.1', '5.0rc1', '5.0.dev3', '5.0.0-0', '5.0a1.post1', '1!6.0'])
    assert.equal(hasReached(version, '5.0'), undefined, version);
});

test('an upgrade is seen at once, and is explained', async () => {
  const { repo, row, status } = asking({ 'requirements.txt': 'django==4.2\n' });
  assert.equal(await status('django>=5'), 'pending');
  repo.write({ 'requirements.txt': 'django==5.0rc1\n' });
  assert.equal(await status('django>=5'), 'manual_review');
  repo.write({ 'requirements.txt': 'django==5.1\n' });
  assert.equal((await row('django>=5')).stale_reason, 'Expired: django is at 5.1 (requirements.txt), which reaches 5.');
});

test('a lockfile is believed over an install that lags, and any other disagreement needs a look', async () => {
  const { status } = asking({
    'package-lock.json': json({ dependencies: { ahead: { version: '2.0.0' }, behind: { version: '1.0.0' } } }),
    'node_modules/ahead/package.json': json({ version: '1.0.0' }),
    'node_modules/behind/package.json': json({ version: '2.0.0' }),
    'api/requirements.txt': 'split==1.0',
    'worker/requirements.txt': 'split==2.0',
  });
  assert.equal(await status('ahead>=2'), 'expired');
  for (const name of ['behind', 'split']) assert.equal(await status(`${name}>=2`), 'manual_review');
});

test('ranges, examples, conflicts, local replacements and paths show no version', async () => {
  const { status } = asking({
    'requirements.txt': 'ranged>=9\nstarred==9.*\n',
    'examples/demo/requirements.txt': 'example==9\n',
    'yarn.lock': '<<<<<<< ours\nmerging@^9:\n  version "9.0.0"\n',
    'Cargo.lock': '[[package',
    'go.mod': 'require example.com/local v9.0.0\nreplace example.com/local => ../local\n',
    'node_modules/.keep': '',
    'outside/package.json': json({ version: '9.0.0' }),
  });
  for (const name of ['ranged', 'starred', 'example', 'merging', 'example.com/local', '../outside', '__proto__'])
    assert.equal(await status(`${name}>=1`), 'manual_review', name);
});

test('a lockfile that cannot be read is named', async () => {
  const { row } = asking({ 'package-lock.json': '{ "packages": ' });
  assert.match((await row('ui>=1')).stale_reason, /package-lock\.json is damaged/);
});

test('a package that is installed by a link is seen', async () => {
  const { repo, status } = asking({ '.store/ui/package.json': json({ version: '2.0.0' }) });
  mkdirSync(join(repo.path, 'node_modules'));
  symlinkSync(join(repo.path, '.store/ui'), join(repo.path, 'node_modules/ui'), 'junction');
  assert.equal(await status('ui>=2'), 'expired');
});

test('a mangled lockfile gives plain versions or nothing', async () => {
  const random = seeded(1);
  const samples = Object.values(PROJECTS).flatMap(([, files]) =>
    Object.entries(files).filter(([path]) => lockfileKind(path)),
  );
  for (let round = 0; round < 1500; round++) {
    const [path, text] = random.pick(samples);
    const at = random.below(text.length);
    const mangled =
      text.slice(0, at) + random.pick(['', '"', '\n', '@', '(', 'null', '\x1b']) + text.slice(at + random.below(9));
    for (const { version } of (await readLockfile(lockfileKind(path), mangled)) ?? [])
      assert.match(version, /^v?\d[\w.+!-]*$/);
  }
});
