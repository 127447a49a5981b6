import { join, resolve } from 'node:path';
import { lookAt, type Store } from '../store/locate.ts';

/** The path of the database that Python Selvedge kept for this project, if there is one. Pass it to `importFile`. */
export function findPythonDatabase({ dir, cwd, env }: Store): string | undefined {
  const paths = [join(dir, 'selvedge.db'), ...(env.SELVEDGE_DB ? [resolve(cwd, env.SELVEDGE_DB)] : [])];
  return paths.find((path) => lookAt(path)?.isFile());
}
