// Selvedge as a user has it: on PATH, or in a project's node_modules.
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { PROJECT, tempDir } from '../helpers/sandbox.ts';

const bin = tempDir();
for (const name of ['selvedge', 'selvedge-hook', 'selvedge-server'])
  symlinkSync(join(PROJECT, 'bin', `${name}.js`), join(bin, name));

// Only node is taken from its own folder, which may also hold a global Selvedge or an agent client.
const nodeOnly = tempDir();
symlinkSync(process.execPath, join(nodeOnly, 'node'));
const others = process.env.PATH.split(delimiter).filter(
  (folder) => folder !== dirname(process.execPath) || folder === '/usr/bin',
);

export const PATH_WITHOUT = [nodeOnly, ...others].join(delimiter);
export const PATH_WITH = bin + delimiter + PATH_WITHOUT;

export function addAsDependency(repo) {
  repo.write({ 'package.json': '{"devDependencies":{"selvedge":"*"}}\n', '.gitignore': 'node_modules\n' });
  mkdirSync(join(repo.path, 'node_modules'));
  symlinkSync(PROJECT, join(repo.path, 'node_modules/selvedge'));
}
