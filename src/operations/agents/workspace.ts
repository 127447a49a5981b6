// The project's files, as the gate sees them.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import type { Workspace } from '../../recall/edits/edit.ts';
import { lookAt, realPath, type Store, slashPath } from '../../store/locate.ts';

/** A larger file is taken to be empty. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_LISTED = 1000;

/** Links are resolved, so a path that leads out of the project is outside it. */
export function workspaceOf({ root, cwd: storeCwd }: Store, cwd: string = storeCwd): Workspace {
  const locate = (typed: string): string | undefined => {
    const path = slashPath(root, realPath(resolve(cwd, typed)));
    return path === '' || `${path}/`.startsWith('../') || isAbsolute(path) ? undefined : path.normalize('NFC');
  };
  const read = (path: string): string | undefined => {
    const file = join(root, path);
    const stats = lookAt(file, statSync);
    if (!stats?.isFile()) return undefined;
    return stats.size > MAX_FILE_BYTES ? '' : readFileSync(file, 'utf8');
  };
  const list = (typed: string): string[] | undefined => {
    const folder = resolve(cwd, typed);
    return lookAt(folder, statSync)?.isDirectory() ? readdirSync(folder).slice(0, MAX_LISTED) : undefined;
  };
  return { locate, list, read };
}
