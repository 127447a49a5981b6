// Builds dist/ from a bare clone, first installing the build tools if they are missing. npm runs this for an install
// from git, and gives it no devDependencies when that install is global. So it may use nothing but Node.
const { spawnSync } = require('node:child_process');
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
const { basename, join } = require('node:path');

const root = join(__dirname, '..', '..');
const BUILD_TOOLS = ['tsx', 'rolldown', 'typescript'];

/** Runs Node. Its output goes to standard error, because `npm pack` prints its result on standard output. */
function node(...args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone. Under `-g` that inherits the flag, and so puts a
 * link to the clone where the package is about to be unpacked. The link would dangle once the clone is deleted.
 */
function undoGlobalLink({ npm_config_global_prefix: prefix, npm_package_resolved: packed, npm_package_name: name }) {
  if (!prefix || !packed || !basename(root).startsWith('git-clone')) return;
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(target) || realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}

undoGlobalLink(process.env);
if (!BUILD_TOOLS.every((name) => existsSync(join(root, 'node_modules', name)))) {
  const here = ['--prefix', root, '--global=false', '--location=project', '--dry-run=false'];
  node(process.env.npm_execpath, 'ci', ...here, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
node('--import', 'tsx', 'src/build/build.ts');
