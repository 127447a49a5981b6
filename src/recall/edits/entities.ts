// The tables, columns, packages and environment variables that a change brings in, alters or takes away.
import { remember } from '../../common/collections.ts';
import { addedCode, codeOf, isDocument, kindOf, nameOf, withoutSentences } from './code.ts';
import { type Change, type Edit, editFromTexts } from './edit.ts';

export interface EntityChange {
  /** `users`, `users.email`, `deps/NAME` or `env/NAME`. */
  entity: string;
  action: 'adds' | 'changes' | 'removes';
  /** Undefined for an install. Its path is empty for a statement sent to a database. */
  edit?: Edit;
}

// Lists of words, since compiling a pattern of them would take longer than all of the gate's lookups.
const MANIFESTS = [
  ...['package.json', 'composer.json', 'Cargo.toml', 'pyproject.toml', 'Pipfile', 'setup.py', 'go.mod', 'Gemfile'],
  ...['pom.xml', 'build.gradle', 'build.gradle.kts'],
];
const REQUIREMENTS = /requirements(?:[\w.-]{0,40}|\/[\w.-]{1,40})\.(?:txt|in)$/;
const IN_SCHEMA_PATHS = ['model', 'schema', 'entit', 'migrat', 'table'];
const IN_SCHEMA_CODE = ['table', 'column', 'field(', 'gorm:', 'db:"'];
/** Files in which a name in capitals is a variable of the environment, with no `getenv` to say so. */
const SETTINGS_KINDS = [
  'env',
  'sh',
  'bash',
  'zsh',
  'yml',
  'yaml',
  'toml',
  'dockerfile',
  'makefile',
  'properties',
  'tf',
];

const found = new WeakMap<Change, Promise<EntityChange[]>>();

/** The readers of manifests and schemas are loaded only for an edit that may be one. */
export function entitiesOf(change: Change): Promise<EntityChange[]> {
  return remember(found, change, () => findEntities(change));
}

async function findEntities({ edits, installs = [], sql = [] }: Change): Promise<EntityChange[]> {
  const lists = [installs.map((name): EntityChange => ({ entity: `deps/${name}`, action: 'adds' }))];
  for (const text of sql) lists.push(await inSchema(editFromTexts('', '', text)));
  for (const edit of edits) {
    const { path, added, removed } = edit;
    if (added.length + removed.length === 0 || isDocument(path)) continue;
    if (isManifest(path)) lists.push(await inManifest(edit));
    else if (mayBeSchema(edit)) lists.push(await inSchema(edit));
    lists.push(inEnvironment(edit));
  }
  return lists.flat();
}

const isManifest = (path: string): boolean =>
  MANIFESTS.includes(nameOf(path)) ||
  ['gemspec', 'csproj'].includes(kindOf(path)) ||
  (path.includes('requirements') && REQUIREMENTS.test(path));

function mayBeSchema({ path, added }: Edit): boolean {
  const [name, code] = [path.toLowerCase(), added.join('\n').toLowerCase()];
  if (IN_SCHEMA_PATHS.some((word) => name.includes(word)) || name.endsWith('.sql')) return true;
  if (name.includes('db') && /\bdb\b/.test(name)) return true;
  return IN_SCHEMA_CODE.some((word) => code.includes(word)) && /(?:table|column)[\s(]|field\(|gorm:|db:"/.test(code);
}

async function inManifest(edit: Edit): Promise<EntityChange[]> {
  const { declaredIn } = await import('./manifests.ts');
  const [before, after] = [declaredIn(edit.path, edit.before()), declaredIn(edit.path, edit.after())];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const action = !before.has(name) ? 'adds' : after.has(name) ? 'changes' : 'removes';
    return before.get(name) === after.get(name) ? [] : { entity: `deps/${name}`, action, edit };
  });
}

async function inSchema(edit: Edit): Promise<EntityChange[]> {
  const { schemaChanges } = await import('./models.ts');
  return schemaChanges(edit).map(({ entity, action }) => ({ entity, action, edit }));
}

function inEnvironment(edit: Edit): EntityChange[] {
  const isSettings = SETTINGS_KINDS.includes(kindOf(edit.path));
  const variablesIn = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => {
      if (!isSettings && !line.toLowerCase().includes('env')) return [];
      if (/^\s*(?:unset|delete|del)\b/.test(line)) return [];
      const expanded = isSettings ? (line.match(/(?<=\$\{?)\w+/g) ?? []) : [];
      return [...expanded, ...(withoutSentences(line).match(/\b[A-Z][A-Z\d_]+\b/g) ?? [])];
    });
  if (variablesIn(edit.added).length === 0) return [];
  const present = new Set(variablesIn(codeOf(edit.path, edit.before()).split('\n')));
  const names = new Set(variablesIn(addedCode(edit)).filter((name) => !present.has(name)));
  return [...names].map((name) => ({ entity: `env/${name}`, action: 'adds', edit }));
}
