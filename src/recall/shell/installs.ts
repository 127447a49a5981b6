// The packages that a package manager's command line adds to a project.
import { readArguments } from './syntax.ts';

/** The subcommands that add packages, for each program. */
const ADDING = new Map([
  ['npm', ['install', 'i', 'add']],
  ['pnpm', ['add', 'install', 'i']],
  ['bun', ['add', 'install', 'i', 'a']],
  ['pip', ['install']],
  ['pip3', ['install']],
  ['pipenv', ['install']],
  ['gem', ['install']],
  ['go', ['get']],
  ['composer', ['require']],
  ...['yarn', 'deno', 'uv', 'poetry', 'pdm', 'cargo', 'bundle'].map((name) => [name, ['add']] as const),
] as [string, string[]][]);

const VALUED = `-r -e -c -i -C -F -G -p -t -v --requirement --index-url --extra-index-url --target --workspace --filter
--prefix --cwd --dir --registry --features --package --rename --git --path --group --optional --extra --version`;

export function installedBy(program: string, args: readonly string[]): string[] {
  const subcommands = ADDING.get(program);
  if (!subcommands) return [];
  const { operands, has } = readArguments(args, [...VALUED.split(/\s/), ...(program === 'npm' ? ['-w'] : [])]);
  if (program === 'uv' && operands[0] === 'pip') return installedBy('pip', args.slice(args.indexOf('pip') + 1));
  const [subcommand = '', ...specs] = operands[0] === 'workspace' ? operands.slice(2) : operands;
  if (!subcommands.includes(subcommand) || has('-g', '--global', '--dry-run', '--help')) return [];
  // `go get x@none` removes x.
  return specs.flatMap((spec) => (spec.endsWith('@none') ? [] : (packageName(spec.replace(/^(npm|jsr):/, '')) ?? [])));
}

/** The name in `lodash@4`, `@scope/name@^1` or `requests[socks]>=2`. */
const packageName = (spec: string): string | undefined => /^@?\w[\w./-]*/.exec(spec)?.[0];
