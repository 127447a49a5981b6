// What setup cannot do for the user.

import { relative } from 'node:path';
import { openGit } from '../git/git.ts';
import { hostWithoutDrivers } from '../git/hosts.ts';
import { isPlainWord } from '../recall/agents/briefing.ts';
import type { Store } from '../store/locate.ts';
import type { Client } from './clients.ts';
import { installOf, isOnPath } from './launch.ts';
import { isPending, type PlannedFile } from './plan.ts';

/** Advice to take hosted mode, where a remote's merge button ignores merge drivers. */
export async function hostedAdvice(store: Store): Promise<string | undefined> {
  const host = await hostWithoutDrivers(await openGit(store));
  return (
    host &&
    `${host} runs no merge driver, so two pull requests that both add records conflict there. ` +
      'For a team with parallel pull requests, hosted mode avoids that: selvedge setup --hosted'
  );
}

/** `files` is undefined when nothing changed. */
export function stepsLeft(
  store: Store,
  clients: readonly Client[],
  files: readonly PlannedFile[] | undefined,
): string[] {
  const paths = (files ?? [])
    .filter((file) => isPending(file) && isPlainWord(file.path) && !/^\.(\.|git)\//.test(file.path))
    .map(({ path }) => path);
  const isGlobal = installOf(store) === 'global';
  const here = store.cwd === store.root ? '' : ` (in ${relative(store.cwd, store.root)})`;
  return [
    clients.length === 0 && 'No agent client was found. Name one: selvedge setup --agent claude-code',
    isGlobal &&
      !isOnPath('selvedge-hook', store.env) &&
      'selvedge-hook is not on PATH, so no hook will run. Install Selvedge globally, or add it to devDependencies and run setup again.',
    files && `Commit${here}: git add ${['.selvedge', ...paths].join(' ')}`,
    `Teammates ${isGlobal ? 'install Selvedge globally' : 'get Selvedge with npm install'}. Until they do, the hooks do nothing and git still merges the log.`,
    ...clients.map(({ lastStep }) => lastStep),
    clients[0] && `Check it: selvedge doctor --agent ${clients[0].name}`,
  ].filter((step) => typeof step === 'string');
}
