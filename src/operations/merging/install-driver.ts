// Writes the driver into a clone's config and info/attributes. It takes git's own lock on the config instead of
// running `git config`, so that the section appears in one step, and also where no git is on PATH.
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { errorCode, ifPossible, refuseLink, replaceFile, uniqueName } from '../../store/files.ts';
import { lookAt, realPath, type Store, type Worktree } from '../../store/locate.ts';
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
const ABANDONED_AFTER_MS = 5000;
const DRIVER_CALL = 'merge-driver %O %A %B';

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
  if (configState(readIfThere(config)) !== 'registered' && !putSection(config, section)) return 'locked';
  const path = attributesPath(worktree);
  mkdirSync(dirname(path), { recursive: true });
  refuseLink(path);
  // Replaced and not appended to, so that writers who do this at once leave one line.
  const before = lookAt(path) ? readFileSync(path, 'latin1') : '';
  if (!hasAttribute(store, worktree)) replaceFile(path, extended(before, `${attributeLine(store, worktree)}\n`));
  return 'done';
}

/**
 * A lock that outlives its process stops every `git config` after it. So the new config is written and synced beside the
 * old one, and is the lock only for a moment. Returns false if someone else holds the lock, or was quicker.
 */
function putSection(config: string, section: string): boolean {
  const lock = `${config}.lock`;
  const before = readFileSync(config, 'latin1');
  if (lookAt(lock) && !removeIfAbandoned(lock, before)) return false;
  const staged = `${config}.selvedge-${uniqueName()}`;
  try {
    const { mode } = statSync(config);
    writeFileSync(staged, extended(before.replace(DRIVER_SECTION, ''), section), { flag: 'wx', flush: true, mode });
    ifPossible(() => chmodSync(staged, mode));
    if (!takeLock(staged, lock)) return false;
    let isRenamed = false;
    try {
      if (readFileSync(config, 'latin1') !== before) return false;
      renameSync(lock, config);
      isRenamed = true;
    } finally {
      if (!isRenamed) rmSync(lock, { force: true });
    }
    return true;
  } finally {
    rmSync(staged, { force: true });
  }
}

function takeLock(staged: string, lock: string): boolean {
  try {
    // Some file systems have no hard links.
    if (!ifPossible(() => linkSync(staged, lock) ?? true)) copyFileSync(staged, lock, constants.COPYFILE_EXCL);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Only a lock of our own making: one that would change nothing but the driver's section, to ours. */
function removeIfAbandoned(lock: string, config: string): boolean {
  const others = (text: string): string => text.replace(DRIVER_SECTION, '').trimEnd();
  const text = ifPossible(() => readFileSync(lock, 'latin1')) ?? '';
  const isOurs = text !== config && text.includes(DRIVER_CALL) && others(text) === others(config);
  if (!isOurs || Date.now() - (lookAt(lock)?.mtimeMs ?? Infinity) < ABANDONED_AFTER_MS) return false;
  rmSync(lock, { force: true });
  return true;
}

/** Latin-1 carries a file's old text through byte for byte, whatever its encoding. */
const extended = (latin1: string, addition: string): Buffer =>
  Buffer.concat([Buffer.from(latin1.replace(/(?<=[^\n])$/, '\n'), 'latin1'), Buffer.from(addition)]);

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
    `case "$(test -f ${forShell(program)} && "$node" ${forShell(program)} ${DRIVER_CALL})" in`,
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
