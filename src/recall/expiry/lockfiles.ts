// Reading the packages out of a lockfile's text. It comes from a stranger, so no shape is taken for granted.
import { remember } from '../../common/collections.ts';
import {
  asTable,
  dependenciesOf,
  entriesOf,
  isVersion,
  type Locked,
  type LockfileKind,
  packageKey,
} from './packages.ts';

interface Found {
  name: unknown;
  version: unknown;
  direct?: boolean;
  ranges?: string[];
}

const READERS: Record<LockfileKind, (text: string) => Found[] | Promise<Found[]>> = {
  npm: readNpm,
  pnpm: readPnpm,
  yarn: readYarn,
  python: readTomlLock,
  pipfile: readPipfile,
  requirements: readRequirements,
  cargo: readTomlLock,
  go: readGoMod,
};

/** Undefined for a file that cannot be read, as in the middle of a merge. Links and git references have no version. */
export async function readLockfile(kind: LockfileKind, text: string): Promise<Locked[] | undefined> {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  if (/^<{7} /m.test(clean)) return undefined;
  let found: Found[];
  try {
    found = await READERS[kind](clean);
  } catch {
    return undefined;
  }
  return found.flatMap(({ name, version, direct, ranges }) =>
    typeof name === 'string' && isVersion(version)
      ? { key: packageKey(kind, name), version, ...(direct && { direct }), ...(ranges && { ranges }) }
      : [],
  );
}

function readNpm(text: string): Found[] {
  const lock = asTable(JSON.parse(text));
  if (!lock.packages)
    return entriesOf(lock.dependencies).map(([name, entry]) => ({ name, version: asTable(entry).version }));
  const packages = new Map(entriesOf(lock.packages));
  const direct = new Set<string>();
  for (const [folder, manifest] of packages) {
    if (folder.includes('node_modules/')) continue;
    for (const [name] of dependenciesOf(manifest)) {
      const own = `${folder}/node_modules/${name}`;
      direct.add(packages.has(own) ? own : `node_modules/${name}`);
    }
  }
  return [...packages].flatMap(([path, value]) => {
    const at = path.lastIndexOf('node_modules/');
    const entry = asTable(value);
    // A workspace is linked into node_modules, and has its version under its own folder.
    const { version } = entry.link ? asTable(packages.get(String(entry.resolved))) : entry;
    return at < 0 ? [] : { name: path.slice(at + 'node_modules/'.length), version, direct: direct.has(path) };
  });
}

async function readPnpm(text: string): Promise<Found[]> {
  const { parse } = await import('yaml');
  // The YAML parser is slow, and all that matters of the packages is in their keys: /name/1.0.0, or name@1.0.0.
  const sections = text.split(/^(?=\S)/m);
  const packages = sections.filter((section) => section.startsWith('packages:')).join('');
  const keys = [...packages.matchAll(/^ {2}['"]?\/?((?:@[^\s/@]+\/)?[^\s/@'"]+)[/@](\d[-+.a-zA-Z\d]*)/gm)];
  const importers = sections
    .filter((section) => /^(?:importers|(?:d|devD|optionalD)ependencies):/.test(section))
    .map((section) => asTable(parse(section, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' })))
    .flatMap((section) => (section.importers ? Object.values(asTable(section.importers)) : [section]));
  const direct = importers.flatMap(dependenciesOf).map(([name, entry]) => {
    const version = String(typeof entry === 'string' ? entry : asTable(entry).version);
    return { name, version: version.split(/[(_]/, 1)[0], direct: true };
  });
  return [...direct, ...keys.map(([, name, version]) => ({ name, version }))];
}

/** Classic and berry alike: a line of `name@range` descriptors, and under it the version that they resolve to. */
function readYarn(text: string): Found[] {
  return text.split(/^(?=\S)/m).flatMap((block) => {
    const head = block.split('\n', 1)[0]?.trimEnd() ?? '';
    const version = /^[ \t]+version:? +"?([^"\s]+)/m.exec(block)?.[1];
    if (!head.endsWith(':') || version === '0.0.0-use.local') return [];
    const descriptors = head.slice(0, -1).replaceAll('"', '').split(', ');
    const ranges = new Map<string, string[]>();
    for (const descriptor of descriptors) {
      const at = descriptor.indexOf('@', 1);
      if (at > 0)
        remember(ranges, descriptor.slice(0, at), () => []).push(descriptor.slice(at + 1).replace(/^npm:/, ''));
    }
    return [...ranges].map(([name, own]) => ({ name, version, ranges: own }));
  });
}

/** Cargo, uv, Poetry, PDM and PEP 751. Cargo names a version beside a dependency only when it locks several. */
async function readTomlLock(text: string): Promise<Found[]> {
  const lock = (await import('smol-toml')).parse(text);
  const packages = Object.values(asTable(lock.package ?? lock.packages)).map(asTable);
  const wanted = packages
    .filter(({ source }) => !source)
    .flatMap(({ dependencies }) => Object.values(asTable(dependencies)));
  const direct = new Set(wanted.filter((entry) => typeof entry === 'string').map((entry) => entry.split(' (', 1)[0]));
  return packages.map(({ name, version }) => ({ name, version, direct: direct.has(`${name} ${version}`) }));
}

function readPipfile(text: string): Found[] {
  const groups = entriesOf(JSON.parse(text)).filter(([group]) => group !== '_meta');
  return groups.flatMap(([, packages]) =>
    entriesOf(packages).map(([name, entry]) => ({ name, version: String(asTable(entry).version).replace(/^=+/, '') })),
  );
}

/** Only `==` pins: a range does not say what is in use. */
function readRequirements(text: string): Found[] {
  const pins = text.matchAll(/^[ \t]*([\w.-]+)[ \t]*(?:\[[^\]\n]*\][ \t]*)?===?[ \t]*([^\s;#,\\]+)/gm);
  return [...pins].map(([, name, version]) => ({ name, version }));
}

/** `go` itself counts as a module. A `replace` by another version wins, and one by a folder leaves no version. */
function readGoMod(text: string): Found[] {
  const required: (Found & { name: string })[] = [];
  const replaced = new Map<string, string | undefined>();
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const words: string[] = line.split('//', 1)[0]?.match(/[()]|[^\s"()]+/g) ?? [];
    if (words.includes('(') || words.includes(')')) {
      block = words.includes(')') ? undefined : words[0];
      continue;
    }
    const [verb, name = '', ...rest] = block ? [block, ...words] : words;
    if (verb === 'go') required.push({ name: 'go', version: name });
    if (verb === 'require') required.push({ name, version: rest[0], direct: !/\/\/ *indirect/.test(line) });
    if (verb === 'replace') {
      const arrow = rest.indexOf('=>');
      replaced.set(`${name} ${arrow > 0 ? rest[0] : ''}`, rest[arrow + 2]);
    }
  }
  return required.map((module) => {
    const key = [`${module.name} ${module.version}`, `${module.name} `].find((candidate) => replaced.has(candidate));
    return key === undefined ? module : { ...module, version: replaced.get(key) };
  });
}
