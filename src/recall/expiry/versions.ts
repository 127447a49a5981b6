// Whether a project has reached a version of a library.

/** A version of a library, and where the project shows it. */
export interface Sighting {
  /** Empty for a lockfile that cannot be read. */
  version: string;
  /** The lockfile or the installed package, relative to the project. */
  source: string;
  /** It is installed, and may have been left behind by another branch. */
  installed?: true;
}

export interface LibraryState {
  status: 'pending' | 'expired' | 'manual_review';
  detail: string;
}

const VERSION = /^v?(\d+(?:\.\d+)*)([-+._a-z][-+.\w]*)?$/i;
/** Build metadata and Python's post-releases come with or after the release. Any other suffix comes before it. */
const NOT_EARLIER = /^(?:$|\+|[._]?post\d*(?:$|\+))/i;
const MAX_NAMED = 4;

/** Undefined where the version cannot be read, or is a pre-release of the wanted one. */
export function hasReached(version: string, wanted: string): boolean | undefined {
  const [, numbers, suffix = ''] = VERSION.exec(version) ?? [];
  if (numbers === undefined) return undefined;
  const [own, other] = [numbers.split('.'), wanted.split('.')];
  for (let at = 0; at < Math.max(own.length, other.length); at++) {
    const difference = Number(own[at] ?? 0) - Number(other[at] ?? 0);
    if (difference !== 0) return difference > 0;
  }
  return NOT_EARLIER.test(suffix) || undefined;
}

/** Expired or pending only when every sighting agrees. An install that lags behind its lockfile does not count. */
export function libraryState(name: string, wanted: string, sightings: readonly Sighting[]): LibraryState {
  if (sightings.length === 0)
    return { status: 'manual_review', detail: `${name} is in none of this project's lockfiles or installed packages` };
  const unreadable = sightings.find(({ version }) => !version);
  if (unreadable)
    return { status: 'manual_review', detail: `${unreadable.source} is damaged or in conflict, and may hold ${name}` };
  const locked = sightings.filter(({ installed }) => !installed);
  const isLockedPast = locked.length > 0 && locked.every(({ version }) => hasReached(version, wanted));
  const counted = isLockedPast ? locked : sightings;
  const answers = new Set(counted.map(({ version }) => hasReached(version, wanted)));
  const versions = counted.filter(({ version }, at) => counted.findIndex((other) => other.version === version) === at);
  const named = versions.slice(0, MAX_NAMED).map(({ version, source }) => `${version} (${source})`);
  const state = `${name} is at ${named.join(', ')}${versions.length > MAX_NAMED ? ' and more' : ''}`;
  if (answers.size > 1 || answers.has(undefined))
    return { status: 'manual_review', detail: `${state}, which leaves open whether ${wanted} is reached` };
  return answers.has(true)
    ? { status: 'expired', detail: `${state}, which reaches ${wanted}` }
    : { status: 'pending', detail: `${state}, below ${wanted}` };
}
