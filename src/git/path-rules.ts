// What the user's ignore and attribute rules make of a path. Only the git program knows them all.
import type { Store } from '../store/locate.ts';
import { askGit, gitText } from './run.ts';

export interface IgnoreRule {
  path: string;
  /** The file that holds the rule. */
  source: string;
  line: number;
}

/** The rules that hide any of these paths. A tracked file is hidden by none. */
export async function ignoreRules(store: Store, paths: readonly string[]): Promise<IgnoreRule[]> {
  const text = await askGit(store, ['check-ignore', '--verbose', '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
  return [...(text ?? '').matchAll(/([^\0]*)\0(\d+)\0([^\0]*)\0([^\0]*)\0/g)].flatMap(
    ([, source = '', line, pattern = '', path = '']) =>
      pattern.startsWith('!') ? [] : { path, source, line: Number(line) },
  );
}

/** An attribute's value for a path, or `set`, `unset` or `unspecified`. */
export const attributeOf = async (store: Store, name: string, path: string): Promise<string | undefined> =>
  (await gitText(store, ['check-attr', '-z', name, '--', path])).split('\0')[2];
