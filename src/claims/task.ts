// Which task and which session a command belongs to.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { readHead } from '../git/head.ts';
import { sha256 } from '../record/hash.ts';
import { ifPossible } from '../store/files.ts';
import type { Store } from '../store/locate.ts';

/** The task that was named, else the branch, else the worktree's name. */
export async function currentTask(store: Store, named?: string): Promise<string> {
  return named?.trim() || (await readHead(store)).branch || basename(store.worktree?.root ?? store.root);
}

const SESSION_VARIABLES = ['SELVEDGE_SESSION', 'CLAUDE_CODE_SESSION_ID', 'CODEX_THREAD_ID'];

/** The session that was named, else the environment's or the agent client's, else one for the terminal. */
export function currentSession({ env }: Store, named?: string): string {
  const given = [named, ...SESSION_VARIABLES.map((name) => env[name]?.trim())].find((value) => value?.trim());
  if (given) return given.trim();
  const window = env.TERM_SESSION_ID ?? env.WT_SESSION;
  const terminal = ifPossible(kernelSession) ?? (window ? `${window} ${env.TMUX_PANE}` : process.ppid);
  return `terminal-${sha256(`${process.getBuiltinModule('node:os').hostname()} ${terminal}`).slice(0, 12)}`;
}

/** On Linux, everything that one terminal starts shares a session id, subshells and scripts included. */
function kernelSession(): string {
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')} ${session}`;
}
