// Which files of a project a client reads, and what they say now.
import { join, resolve } from 'node:path';
import { lookAt, realPath, type Store } from '../store/locate.ts';
import type { Client, ServerFile } from './clients.ts';
import { BYTE_ORDER_MARK, readBytes } from './edit.ts';

/** Whether a file that only this client reads names Selvedge. */
export const isSetUp = (store: Store, client: Client): boolean =>
  (client.hooks.length > 0 ? client.hooks : serversOf(store, client)).some(({ path }) =>
    mentions(store, path, /selvedge/),
  );

/** OpenCode's file may have either ending. */
export const serversOf = ({ root }: Store, { servers }: Client): ServerFile[] =>
  servers.map((spec) =>
    spec.isOneList && lookAt(join(root, `${spec.path}c`)) ? { ...spec, path: `${spec.path}c` } : spec,
  );

/** Claude Code reads AGENTS.md until there is a CLAUDE.md, so creating one would hide the project's instructions. */
export function instructionsOf(store: Store, { instructions }: Client): string {
  const has = (path: string): unknown => lookAt(join(store.root, path));
  if (instructions !== 'CLAUDE.md' || !has('AGENTS.md')) return instructions;
  const readsAgents = !has(instructions) || mentions(store, instructions, /^@(\.\/)?AGENTS\.md\s*$/m);
  return readsAgents && !mentions(store, instructions, /selvedge:start/) ? 'AGENTS.md' : instructions;
}

export const projectText = ({ root }: Store, path: string): string =>
  readBytes(realPath(resolve(root, path))).replace(BYTE_ORDER_MARK, '');

export function mentions(store: Store, path: string, pattern: RegExp): boolean {
  try {
    return pattern.test(projectText(store, path));
  } catch {
    return false;
  }
}
