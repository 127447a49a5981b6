// How tracked settings start Selvedge: quickly, with no absolute path, and from any folder of the project.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Environment, lookAt, type Store } from '../store/locate.ts';

/** `global`: the programs are on PATH. `dependency`: the project's package.json installs them. */
export type Install = 'global' | 'dependency';

export function installOf({ root }: Store): Install {
  try {
    const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8').trimStart());
    return (manifest.devDependencies?.selvedge ?? manifest.dependencies?.selvedge) ? 'dependency' : 'global';
  } catch {
    return 'global';
  }
}

export const serverCommand = (install: Install): [string, ...string[]] =>
  install === 'global' ? ['selvedge-server'] : ['node', '-e', "require('selvedge/bin/selvedge-server.js')"];

/** Node looks for the package from the working directory upward. The word after the script stands in for its name. */
const DEPENDENCY_HOOK = `node -e "try{require('selvedge/bin/selvedge-hook.js')}catch{}" selvedge-hook`;

export const hookProgram = (install: Install): string => (install === 'global' ? 'selvedge-hook' : DEPENDENCY_HOOK);

/** The hook that a command runs, and whether it does nothing else, as Selvedge and Python Selvedge write it. */
export function readHookCommand(command: string): { hook: string; isPlain: boolean } | undefined {
  const [, before = '', hook, after = ''] =
    /^(.*)selvedge(?:-hook(?:\.exe)?["']?| hook) (\w+)(.*)$/s.exec(command.replace(DEPENDENCY_HOOK, 'selvedge-hook')) ??
    [];
  const isPlain =
    /^(["'][^"']*[\\/]|\S*[\\/])?$/.test(before) && /^( --agent [\w-]+)?( ?(\|\||;) exit 0)?$/.test(after);
  return hook === undefined ? undefined : { hook, isPlain };
}

export const isOnPath = (program: string, env: Environment): boolean =>
  (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .some((folder) => folder && ['', '.exe', '.cmd'].some((ending) => lookAt(join(folder, program + ending))));
