// Untracked files of JSON lines, which many processes append to without a lock.
import { appendFileSync, readFileSync } from 'node:fs';
import { ifPossible, localFolder, refuseLink } from '../../store/files.ts';
import { hasLog, lookAt, realPath, type Store, under } from '../../store/locate.ts';

/** Returns whether it could. It never fails, and does nothing where there is no log. */
export function appendLocal(store: Store, folder: string, name: string, values: readonly object[]): boolean {
  const append = (): true => {
    const path = under(store.dir, 'local', folder, name);
    // Usually the file is there and no link leads to it, which is quick to see.
    if (!lookAt(path)?.isFile() || realPath(path) !== path) refuseLink(under(localFolder(store.dir, folder), name));
    appendFileSync(path, values.map((value) => `${JSON.stringify(value)}\n`).join(''));
    return true;
  };
  return hasLog(store.dir) && ifPossible(append) === true;
}

/** The objects in such a file. A torn line is skipped. */
export function readLocal<T>(store: Store, folder: string, name: string): T[] {
  const path = under(store.dir, 'local', folder, name);
  if (!lookAt(path)?.isFile()) return [];
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        return line.startsWith('{') ? [JSON.parse(line)] : [];
      } catch {
        return [];
      }
    });
}
