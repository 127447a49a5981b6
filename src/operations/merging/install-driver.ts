// Writes the driver into a clone's config and info/attributes. It takes git's own lock on the config instead of
// running `git config`, so that the section appears in one step, and also where no git is on PATH.
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { createFile, ifPossible } from '../../store/files.ts';
import { realPath, type Store, type Worktree } from '../../store/locate.ts';
import { appendLines } from '../../store/write.ts';
import {
  attributeLine,
  attributesPath,
  configPath,
  configState,
  DRIVER_SECTION,
  driverState,
  hasAttribute,
  readIfThere,
} from './register.ts';

const LOCK_ATTEMPTS = 10;
const LOCK_PAUSE_MS = 10;

export async function installDriver(store: Store, worktree: Worktree): Promise<void> {
  const program = ownLauncher();
  if (program === undefined) return;
  const section = driverSection(process.execPath, program);
  for (let attempt = 0; attempt < LOCK_ATTEMPTS && driverState(store) !== 'registered'; attempt++) {
    const outcome = ifPossible(() => tryToInstall(store, worktree, section));
    if (outcome !== 'locked') return;
    await new Promise((resolve) => setTimeout(resolve, LOCK_PAUSE_MS));
  }
}

/** The config goes first: to git, an attribute that names an unknown driver means a text merge, which conflicts. */
function tryToInstall(store: Store, worktree: Worktree, section: string): 'locked' | 'done' {
  const config = realPath(configPath(worktree));
  const lock = `${config}.lock`;
  const { mode } = statSync(config);
  const whileLocked = (work: () => boolean): boolean => {
    if (!createFile(lock, '')) return false;
    let isRenamed = false;
    try {
      isRenamed = work();
    } finally {
      if (!isRenamed) rmSync(lock, { force: true });
    }
    return true;
  };
  const writeConfig = (): boolean => {
    if (configState(readIfThere(config)) === 'registered') return false;
    // Latin-1 carries the other sections through byte for byte, whatever their encoding.
    const others = readFileSync(config, 'latin1')
      .replace(DRIVER_SECTION, '')
      .replace(/(?<=[^\n])$/, '\n');
    ifPossible(() => chmodSync(lock, mode));
    writeFileSync(lock, Buffer.concat([Buffer.from(others, 'latin1'), Buffer.from(section)]), { flush: true });
    renameSync(lock, config);
    return true;
  };
  const writeAttribute = (): boolean => {
    const path = attributesPath(worktree);
    mkdirSync(dirname(path), { recursive: true });
    if (!hasAttribute(store, worktree)) appendLines(path, [attributeLine(store, worktree)], { durable: false });
    return false;
  };
  return whileLocked(writeConfig) && whileLocked(writeAttribute) ? 'done' : 'locked';
}

/**
 * The launcher of the package that this code is part of, whether it runs from a bundle or from source.
 * Undefined when the library was bundled into another program.
 */
function ownLauncher(): string | undefined {
  for (let folder = import.meta.dirname; folder !== dirname(folder); folder = dirname(folder)) {
    if (!existsSync(join(folder, 'package.json'))) continue;
    const launcher = join(folder, 'bin', 'selvedge.js');
    return existsSync(launcher) ? launcher : undefined;
  }
  return undefined;
}

/**
 * Git gives the command to `sh`, on Windows too. An exit status cannot tell a conflict from a crash, nor a merge from
 * a broken install that did nothing, so the command trusts only the first word that the driver prints.
 */
function driverSection(node: string, program: string): string {
  const command = [
    `node=${forShell(node)}; test -x "$node" || node=node;`,
    `case "$(test -f ${forShell(program)} && "$node" ${forShell(program)} merge-driver %O %A %B)" in`,
    'merged*) ;; conflict*) exit 1;;',
    "*) echo 'selvedge: the merge driver did not run, so both sides were kept' >&2; git merge-file --union %A %O %B;;",
    'esac',
  ].join(' ');
  const values = [
    ['name', 'Selvedge log'],
    ['driver', command],
    ['needs', node],
    ['needs', program],
  ] as const;
  return `[merge "selvedge"]\n${values.map(([key, value]) => `\t${key} = ${forConfig(value)}\n`).join('')}`;
}

const forShell = (path: string): string =>
  `'${path.replaceAll(sep, '/').replaceAll("'", "'\\''").replaceAll('%', '%%')}'`;

const forConfig = (value: string): string => `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
