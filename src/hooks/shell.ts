// Shell commands: what they write, and whether they throw work away.
import { Session } from '../operations/agents/session.ts';
import { isGenerated } from '../recall/edits/code.ts';
import type { Change } from '../recall/edits/edit.ts';
import { parseShell, readArguments } from '../recall/shell/syntax.ts';
import type { Store } from '../store/locate.ts';

export { changeFromShell } from '../recall/shell/shell.ts';

/** Notes a command that undoes commits, or that resets files which have changes to lose. */
export async function noteDiscard(
  store: Store,
  session: string | undefined,
  script: string,
  change: Change,
): Promise<void> {
  const undone = parseShell(script).map((step) =>
    typeof step !== 'string' && step.words[0] === 'git' ? undoneBy(step.words.slice(1)) : undefined,
  );
  if (undone.includes('commits') || (undone.includes('files') && (await hasChangesToLose(store, change))))
    new Session(store, { session }).note({ kind: 'discard' });
}

function undoneBy(args: string[]): 'commits' | 'files' | undefined {
  const { operands, has } = readArguments(args, ['-C', '-c', '-s', '--source']);
  const [subcommand, target = ''] = operands;
  if (subcommand === 'revert') return has('--abort', '--quit') ? undefined : 'commits';
  if (subcommand === 'stash') return target === 'drop' || target === 'clear' ? 'commits' : undefined;
  if (subcommand === 'reset' && has('--hard')) return /^(HEAD|@)[~^]/.test(target) ? 'commits' : 'files';
  if (subcommand === 'restore') return has('--staged', '-S') && !has('--worktree', '-W') ? undefined : 'files';
  return subcommand === 'checkout' && (args.includes('--') || target === '.' || has('-f', '--force'))
    ? 'files'
    : undefined;
}

async function hasChangesToLose(store: Store, { edits }: Change): Promise<boolean> {
  const { uncommittedFiles } = await import('../operations/agents/changed-files.ts');
  const isReset = (path: string): boolean => edits.length === 0 || edits.some((edit) => edit.path === path);
  return (await uncommittedFiles(store)).some(({ path, lines }) => lines && !isGenerated(path) && isReset(path));
}
