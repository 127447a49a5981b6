// The packages that a manifest declares. It is read line by line, because an edit may show only a piece of it.
import { codeOf, kindOf, nameOf } from './code.ts';

/** Each package with the text that declares it, so that a new version shows. */
export type Declared = Map<string, string>;

const JSON_SECTION = /"(?:\w*[dD]ependencies|require|require-dev)"\s*:\s*\{[^{}]*/g;
const JSON_MEMBER = /"([^"\s]+)"\s*:\s*"[^"]*"/g;
const JSON_VERSIONED = /"(?!version"|node")([^"\s]+)"\s*:\s*"(?:[\^~<>=*\d]|latest|workspace:)[^"]*"/g;
const PYTHON_LIST = /(?:dependencies|install_requires) ?= ?\[(?:[^\]"']|"[^"]*"|'[^']*')*/g;
const REQUIREMENT = /["']([a-z][\w.-]*)[^"\n,]*/gi;

const LINE_PATTERNS = new Map([
  ['mod', /^(?:require)?[ \t]+([\w-]+\.[\w./~-]+) v\S+$/gm],
  ['gemfile', /^[ \t]*gem[ (]["']([\w.-]+).*/gm],
  ['gemspec', /\.add_\w*dependency[ (]["']([\w.-]+).*/g],
  ['xml', /<dependency>\s*(?:<groupId>[^<]*<\/groupId>\s*)?<artifactId>([^<]+)/g],
  ['gradle', /["'][\w.-]+:([\w.-]+)(?::[^"'\n]*)?["']/g],
  ['csproj', /<PackageReference Include="([^"]+).*/g],
  ['txt', /^([a-z][\w.-]*).*/gim],
]);
const SAME_AS = new Map([
  ['kts', 'gradle'],
  ['in', 'txt'],
]);

export function declaredIn(path: string, text: string): Declared {
  const kind = kindOf(path);
  // What go.mod marks as indirect, nobody chose.
  const code = codeOf(path, text.replace(/^.*\/\/ indirect$/gm, ''));
  const find = (where: string, pattern: RegExp): [string, string][] =>
    [...where.matchAll(pattern)].map(([whole, name = '']) => [name, whole]);
  if (kind === 'json') {
    const sections = code.match(JSON_SECTION);
    const isPiece = !sections && !code.includes('{');
    return new Map(isPiece ? find(code, JSON_VERSIONED) : find(sections?.join('\n') ?? '', JSON_MEMBER));
  }
  const pattern = LINE_PATTERNS.get(SAME_AS.get(kind) ?? kind);
  if (pattern) return new Map(find(code, pattern));
  const listed = nameOf(path) === 'Cargo.toml' ? [] : (code.match(PYTHON_LIST) ?? []);
  const declared = new Map(find(listed.join('\n'), REQUIREMENT));
  let table = '';
  for (const line of code.split('\n')) {
    const header = /^\[{1,2}([^\]]*)\]/.exec(line)?.[1];
    table = header ?? table;
    const own = /dependencies\.([\w-]+)$/.exec(table)?.[1];
    if (/optional-dependencies$|^dependency-groups$/.test(table)) {
      for (const [name, whole] of find(line, REQUIREMENT)) declared.set(name, whole);
    } else if (own) declared.set(own, (declared.get(own) ?? '') + line.trim());
    else if (/(?:dependencies|packages)$/.test(table)) {
      for (const [name, whole] of find(line, /^"?([\w-]+)"?(?:\.workspace)? *=.*/g)) declared.set(name, whole);
    }
  }
  return declared;
}
