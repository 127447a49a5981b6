// Which files say what a project depends on, and how their package names compare.
import type { Sighting } from './versions.ts';

export type LockfileKind = 'npm' | 'pnpm' | 'yarn' | 'python' | 'pipfile' | 'requirements' | 'cargo' | 'go';

/** One version of one package in a lockfile. */
export interface Locked {
  /** As `packageKey` spells it. */
  key: string;
  version: string;
  /** The project itself asks for it, and not only one of its dependencies. */
  direct?: true;
  /** Yarn: the ranges that resolve to it. */
  ranges?: string[];
}

const KINDS = new Map<string, LockfileKind>([
  ['package-lock.json', 'npm'],
  ['npm-shrinkwrap.json', 'npm'],
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['uv.lock', 'python'],
  ['poetry.lock', 'python'],
  ['pdm.lock', 'python'],
  ['pylock.toml', 'python'],
  ['Pipfile.lock', 'pipfile'],
  ['Cargo.lock', 'cargo'],
  ['go.mod', 'go'],
]);

/** By a file's path, with forward slashes. */
export function lockfileKind(path: string): LockfileKind | undefined {
  const isRequirements = path.endsWith('.txt') && /(?:^|[/_-])requirements(?:\/|\b|_)[^/]*$/.test(path);
  return isRequirements ? 'requirements' : KINDS.get(path.slice(path.lastIndexOf('/') + 1));
}

/** One spelling for the names that a package manager takes to be the same. */
export function packageKey(kind: LockfileKind, name: string): string {
  const lower = name.toLowerCase();
  if (kind === 'npm' || kind === 'pnpm' || kind === 'yarn') return lower;
  // A Go module's path ends in its major version; Python (PEP 503) and Cargo do not tell separators apart.
  return kind === 'go' ? lower.replace(/[/.]v\d+$/, '') : lower.replace(/[-_.]+/g, '-');
}

export const isVersion = (version: unknown): version is string =>
  typeof version === 'string' && /^v?\d[-+.!\w]{0,99}$/.test(version);

type Table = Record<string, unknown>;

/** A value of a parsed file as an object; an empty one if it is none. */
export const asTable = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {});
export const entriesOf = (value: unknown): [string, unknown][] => Object.entries(asTable(value));

/** The names and ranges that a package.json, or a lockfile's copy of one, asks for. */
export const dependenciesOf = (manifest: unknown): [string, unknown][] =>
  ['dependencies', 'devDependencies', 'optionalDependencies'].flatMap((field) => entriesOf(asTable(manifest)[field]));

export interface Lockfile {
  /** Relative to the project, with forward slashes. */
  path: string;
  kind: LockfileKind;
  /** Undefined if it cannot be read. */
  packages: Locked[] | undefined;
}

/**
 * The versions of a library in some lockfiles. Where the project asks for it by name, the copies that its dependencies
 * bring along do not count. `rangesOf` gives the ranges with which its package.json files ask for a name.
 */
export function lockedVersions(
  lockfiles: readonly Lockfile[],
  name: string,
  rangesOf: (name: string) => unknown[] = () => [],
): Sighting[] {
  return lockfiles.flatMap(({ path, kind, packages = [] }) => {
    const key = packageKey(kind, name);
    const all = packages.filter((locked) => locked.key === key);
    const asked = kind === 'yarn' && all.length > 1 ? rangesOf(name) : [];
    const own = all.filter(({ direct, ranges }) => direct || ranges?.some((range) => asked.includes(range)));
    return (own.length > 0 ? own : all).map(({ version }) => ({ version, source: path }));
  });
}
