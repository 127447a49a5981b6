// The versions of libraries in the working tree: the project's own, never those of the tool that is asking.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../common/collections.ts';
import { parseJson } from '../../common/json.ts';
import {
  asTable,
  dependenciesOf,
  isVersion,
  type Locked,
  type Lockfile,
  type LockfileKind,
  lockedVersions,
  lockfileKind,
  packageKey,
} from '../../recall/expiry/packages.ts';
import type { Sighting } from '../../recall/expiry/versions.ts';
import { textKey } from '../../record/keys.ts';
import { ifPossible } from '../../store/files.ts';
import type { Cache } from '../../store/index/cache.ts';
import { lookAt } from '../../store/locate.ts';
import { signatureOf } from '../../store/log-files.ts';
import { itemsIn, surveyProject } from './survey.ts';

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const NPM_NAME = /^(?:@[\w-][\w.-]*\/)?[\w-][\w.-]*$/;

export async function projectVersions(root: string, cache: Cache): Promise<(name: string) => Sighting[]> {
  const survey = surveyProject(root);
  const lockfiles = await Promise.all(survey.lockfiles.map((path) => loadLockfile(root, path, cache)));
  const unreadable = lockfiles.filter(({ packages }) => !packages).map(({ path }) => ({ version: '', source: path }));
  const distributions = survey.virtualEnvironments.flatMap((folder) => distributionsIn(root, folder));
  let dependencies: [string, unknown][] | undefined;
  const rangesOf = (name: string): unknown[] => {
    dependencies ??= survey.manifests.flatMap((folder) => dependenciesOf(readJson(join(root, folder, 'package.json'))));
    return dependencies.filter(([wanted]) => wanted === name).map(([, range]) => range);
  };
  const known = new Map<string, Sighting[]>();
  return (name) =>
    remember(known, name, () => {
      const key = packageKey('python', name);
      const installed = [
        ...survey.installs.flatMap((folder) => nodeModule(root, folder, name)),
        ...distributions.filter((distribution) => distribution.key === key),
      ];
      const sightings = [
        ...lockedVersions(lockfiles, name, rangesOf),
        ...installed.map(({ version, source }) => ({ version, source, installed: true as const })),
      ];
      return sightings.length > 0 ? sightings : unreadable;
    });
}

/** Parsed once for each state of the file. */
async function loadLockfile(root: string, path: string, cache: Cache): Promise<Lockfile> {
  const kind = lockfileKind(path) as LockfileKind;
  const stats = lookAt(join(root, path));
  const signature = `${path} ${stats && signatureOf(stats)}`;
  const name = `lockfile-1-${textKey(path)}`;
  const kept = cache.readJson<{ signature: string; packages?: Locked[] }>(name);
  if (kept?.signature === signature) return { path, kind, packages: kept.packages };
  const { readLockfile } = await import('../../recall/expiry/lockfiles.ts');
  const packages = await readLockfile(kind, readText(join(root, path)));
  cache.writeJson(name, { signature, packages });
  return { path, kind, packages };
}

function nodeModule(root: string, folder: string, name: string): Sighting[] {
  const source = `${folder}node_modules/${name}`;
  const { version } = asTable(NPM_NAME.test(name) ? readJson(join(root, source, 'package.json')) : undefined);
  return isVersion(version) ? [{ version, source }] : [];
}

/** An installed Python package has a folder `NAME-VERSION.dist-info`, with no hyphen in either part. */
function distributionsIn(root: string, environment: string): (Sighting & { key: string })[] {
  const pythons = itemsIn(join(root, environment, 'lib')).map(({ name }) => `lib/${name}`);
  return ['Lib', ...pythons]
    .flatMap((folder) => itemsIn(join(root, environment, folder, 'site-packages')))
    .flatMap(({ name: item }) => {
      const [, name, version] = /^([^-]+)-([^-]+)(?:-py[\d.]+)?\.(?:dist|egg)-info$/.exec(item) ?? [];
      return name && isVersion(version) ? { key: packageKey('python', name), version, source: environment } : [];
    });
}

/** Empty for what is not a plain file of a sane size. Links are followed, since pnpm installs by linking. */
function readText(path: string): string {
  const stats = lookAt(path, statSync);
  return (stats?.isFile() && stats.size <= MAX_FILE_BYTES && ifPossible(() => readFileSync(path, 'utf8'))) || '';
}

const readJson = (path: string): unknown => parseJson(readText(path).trim());
