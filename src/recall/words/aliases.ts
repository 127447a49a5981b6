// Different names for one thing. An abbreviation that only cuts a word short, such as `config`, needs no entry.
import { wordsOf } from './words.ts';

const ALIASES = `macos darwin osx mac, windows win win32, postgres postgresql pg, kubernetes k8s, database db, javascript js,
typescript ts, python py, directory dir folder, environment env, dependency dep deps, filesystem fs, descriptor fd fds,
argument arg, message msg, package pkg, library lib, error err, variable var, documentation doc docs, ssl tls, ipv6 ip6,
ipv4 ip4, terminal tty console, cache memoize, callback handler callable, fast faster speed performance perf`;

let groups: Map<string, string[]> | undefined;

/** The other comparable words for what a comparable word names. */
export function aliasesOf(word: string): readonly string[] {
  groups ??= new Map(
    ALIASES.split(',').flatMap((group) => {
      const words = [...wordsOf(group)];
      return words.map((own): [string, string[]] => [own, words.filter((other) => other !== own)]);
    }),
  );
  return groups.get(word) ?? [];
}
