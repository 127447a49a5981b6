// What setup would change in the project's files, as data; and making those changes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { openGit } from '../git/git.ts';
import { isSystemError, localFolder, uniqueName } from '../store/files.ts';
import { hasLog, realPath, type Store, slashPath } from '../store/locate.ts';
import { instructionsOf, isSetUp, mentions, serversOf } from './client-files.ts';
import { CLIENTS, type Client } from './clients.ts';
import { LeftAlone, type Rewrite, readBytes, rewritten, writeBytes } from './edit.ts';
import { withHooks, withoutHooks } from './hook-entries.ts';
import { withInstructions, withoutInstructions } from './instructions.ts';
import { installOf } from './launch.ts';
import { withoutPostCommitBlock } from './post-commit.ts';
import { withoutServer, withServer } from './server-entries.ts';

export interface PlanOptions {
  clients: readonly Client[];
  remove?: boolean;
  /** Replace a server named selvedge that starts some other program. */
  force?: boolean;
  skipAgentHooks?: boolean;
  skipGitHook?: boolean;
}

export interface PlannedFile {
  /** Relative to the project's root, with links resolved. */
  path: string;
  action: 'create' | 'update' | 'delete' | 'unchanged' | 'left alone';
  /** What changes in it, or why it is left alone. */
  details: string[];
  before: string;
  after: string;
}

interface Step {
  path: string;
  what: string;
  rewrite: Rewrite;
}

/** Reads files and changes none. */
export async function planFiles(store: Store, options: PlanOptions): Promise<PlannedFile[]> {
  const changes = new Map<string, PlannedFile>();
  const plan = ({ path: named, what, rewrite }: Step, isTrusted = false): void => {
    const path = slashPath(store.root, realPath(resolve(store.root, named)));
    const change = changes.get(path) ?? { path, action: 'unchanged', details: [], before: '', after: '' };
    if (change.action === 'left alone') return;
    try {
      // A cloned repository decides where its links lead.
      if (!isTrusted && (isAbsolute(path) || /(^|\/)(\.\.|\.git)(\/|$)/i.test(path)))
        throw new LeftAlone('A link leads it out of the project. Replace the link with a real file or folder.');
      if (!changes.has(path)) change.before = change.after = readBytes(resolve(store.root, path));
      const after = rewritten(change.after, rewrite);
      if (after !== change.after) change.details.push(what);
      change.after = after;
      change.action = actionOf(change);
    } catch (error) {
      if (!(error instanceof LeftAlone || isSystemError(error))) throw error;
      Object.assign(change, { path: named, action: 'left alone', details: [error.message], after: change.before });
    }
    changes.set(path, change);
  };
  const steps = options.remove
    ? removalSteps(store, options.clients)
    : options.clients.flatMap((client) => installSteps(store, client, options));
  for (const step of steps) plan(step);
  for (const path of options.skipGitHook ? [] : await postCommitHooks(store))
    plan({ path, what: "remove Python Selvedge's block", rewrite: withoutPostCommitBlock }, true);
  return [...changes.values()];
}

export const isPending = ({ before, after }: PlannedFile): boolean => before !== after;

const actionOf = ({ before, after }: PlannedFile): PlannedFile['action'] =>
  before === after ? 'unchanged' : after === '' ? 'delete' : before === '' ? 'create' : 'update';

/** Makes the changes, and marks any that cannot be made. Returns the folder that holds the files as they were, if any. */
export function applyFiles(store: Store, changes: PlannedFile[]): string | undefined {
  let backups: string | undefined;
  for (const change of changes.filter(isPending)) {
    const path = resolve(store.root, change.path);
    try {
      if (readBytes(path) !== change.before) throw new LeftAlone('It changed while setup was waiting.');
      if (change.before !== '' && hasLog(store.dir)) {
        backups ??= join(localFolder(store.dir, 'backups'), uniqueName());
        const backup = join(backups, `${change.path.replace(/\.\.\/|:/g, '')}.bak`);
        mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
        writeFileSync(backup, change.before, 'latin1');
      }
      writeBytes(path, change.after);
    } catch (error) {
      if (!(error instanceof LeftAlone || isSystemError(error))) throw error;
      Object.assign(change, { action: 'left alone', details: [error.message], after: change.before });
    }
  }
  return backups;
}

function installSteps(store: Store, client: Client, options: PlanOptions): Step[] {
  const install = installOf(store);
  return [
    ...serversOf(store, client).map((spec) => ({
      path: spec.path,
      what: 'MCP server',
      rewrite: withServer(spec, install, options.force === true),
    })),
    ...(options.skipAgentHooks ? [] : client.hooks).map((spec) => ({
      path: spec.path,
      what: 'hooks',
      rewrite: withHooks(spec, client.name, install),
    })),
    { path: instructionsOf(store, client), what: 'instructions', rewrite: withInstructions },
    ...formerSteps(store, client),
  ];
}

/** A file that another client shares stays as it is while that client is set up. */
function removalSteps(store: Store, leaving: readonly Client[]): Step[] {
  const stepsOf = (client: Client): Step[] => [
    ...client.hooks.map((spec) => ({ path: spec.path, what: 'remove hooks', rewrite: withoutHooks(spec) })),
    ...serversOf(store, client).map((spec) => ({
      path: spec.path,
      what: 'remove MCP server',
      rewrite: withoutServer(spec),
    })),
    ...[client.instructions, instructionsOf(store, client)].map((path) => ({
      path,
      what: 'remove instructions',
      rewrite: withoutInstructions,
    })),
    ...formerSteps(store, client),
  ];
  const staying = CLIENTS.filter((client) => !leaving.includes(client) && isSetUp(store, client));
  const target = ({ path }: Step): string => realPath(join(store.root, path));
  const shared = new Set(staying.flatMap(stepsOf).map(target));
  return leaving.flatMap(stepsOf).filter((step) => !shared.has(target(step)) && mentions(store, step.path, /selvedge/));
}

const formerSteps = (store: Store, { formerly = [] }: Client): Step[] =>
  formerly
    .filter((path) => mentions(store, path, /selvedge/))
    .map((path) => ({
      path,
      what: "remove Python Selvedge's entries",
      rewrite: path.endsWith('.json') ? withoutHooks({ under: ['hooks'] }) : withoutInstructions,
    }));

/** The post-commit hooks that hold Python Selvedge's block. A hooks folder outside the clone serves other projects too. */
async function postCommitHooks(store: Store): Promise<string[]> {
  const { worktree } = store;
  if (!worktree) return [];
  const configured = (await (await openGit(store))?.getConfig('core.hooksPath')) ?? '';
  const isInClone = (path: string): boolean =>
    [worktree.root, worktree.commonDir].some((top) => path.startsWith(top + sep));
  return [join(worktree.commonDir, 'hooks'), ...(configured ? [resolve(worktree.root, configured)] : [])]
    .map((folder) => realPath(join(folder, 'post-commit')))
    .filter((path) => isInClone(path) && mentions(store, path, /Selvedge post-commit hook/));
}
