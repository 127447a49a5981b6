// Selvedge's entry in a client's list of MCP servers.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';
import type { JsonObject } from '../common/json.ts';
import type { ServerFile } from './clients.ts';
import { LeftAlone, type Rewrite, withoutParagraph, withParagraph } from './edit.ts';
import { JsonFile } from './jsonc.ts';
import { type Install, serverCommand } from './launch.ts';

const NAME = 'selvedge';

/** The program and arguments of Selvedge's entry; undefined if the file has none. */
export function serverIn(spec: ServerFile, text: string): string[] | undefined {
  const entry = (
    isToml(spec) ? parseToml(text)[spec.key]?.[NAME] : new JsonFile(text).get([spec.key, NAME])
  ) as JsonObject;
  return entry ? [entry.command ?? [], entry.args ?? []].flat().map(String) : undefined;
}

/**
 * Adds the entry, or points one that Selvedge or Python Selvedge wrote at this install, keeping its other settings.
 * An entry that starts some other program is replaced only by `force`.
 */
export const withServer =
  (spec: ServerFile, install: Install, force: boolean): Rewrite =>
  (text) => {
    const words = serverCommand(install);
    const found = serverIn(spec, text);
    if (found && words.every((word, at) => found[at] === word)) return text;
    if (found && !force && !found.some((word) => /selvedge[-.]server/.test(word)))
      throw new LeftAlone(`Its ${NAME} server starts another program. To replace that, pass --force.`);
    const [command, ...args] = words;
    const launch = spec.isOneList ? { command: words } : { command, ...(args.length > 0 && { args }) };
    if (isToml(spec)) return withTable(text, spec.key, launch);
    const file = new JsonFile(text);
    if (!found) file.set([spec.key, NAME], { ...launch, ...spec.extra });
    else {
      for (const [key, value] of Object.entries({ ...launch, ...spec.extra })) file.set([spec.key, NAME, key], value);
      if (!('args' in launch)) file.remove([spec.key, NAME, 'args']);
    }
    return file.text;
  };

export const withoutServer =
  (spec: ServerFile): Rewrite =>
  (text) => {
    if (!serverIn(spec, text)) return text;
    if (isToml(spec)) return withTable(text, spec.key, undefined);
    const file = new JsonFile(text);
    file.remove([spec.key, NAME]);
    return file.holdsOnly([]) ? '' : file.text;
  };

const isToml = ({ path }: ServerFile): boolean => path.endsWith('.toml');

/** Sets how the server's table launches it, or removes the table. No TOML library keeps comments, so this edits lines. */
function withTable(text: string, key: string, launch: JsonObject | undefined): string {
  const header = String.raw`^[ \t]*\[ *${key} *\. *["']?${NAME}["']? *(\.[^\]\n]*)?\].*\n?`;
  // A table runs to its last line that is neither blank nor a comment: those belong to the next.
  const tables = [
    ...text.matchAll(new RegExp(String.raw`${header}(?:(?:[ \t\r]*(?:#.*)?\n)*[ \t]*[^\s#[].*\n?)*`, 'gm')),
  ];
  const own = tables.find(([, subtable]) => subtable === undefined);
  const lines = `${stringify(launch ?? {}).trim()}\n`;
  let result = text;
  if (!launch)
    for (const { index, 0: table } of tables.reverse()) result = withoutParagraph(result, index, index + table.length);
  else if (!own) result = withParagraph(text, `[${key}.${NAME}]\n${lines}`);
  else {
    const table = own[0]
      .replace(/^[ \t]*(command *=.*|args *= *\[[^\]]*\].*)\n?/gm, '')
      .replace('\n', () => `\n${lines}`);
    result = text.slice(0, own.index) + table + text.slice(own.index + own[0].length);
  }
  if (!hasOnlyChanged(text, result, key, launch))
    throw new LeftAlone(`Its servers are not written as [${key}.NAME] tables. Write them that way.`);
  return result;
}

function hasOnlyChanged(before: string, after: string, key: string, launch: JsonObject | undefined): boolean {
  const split = (text: string): [unknown, unknown] => {
    const { [key]: { [NAME]: own, ...servers } = {}, ...rest } = parseToml(text);
    return [(own as JsonObject | undefined)?.command, { servers, rest }];
  };
  try {
    return isDeepStrictEqual(split(after), [launch?.command, split(before)[1]]);
  } catch {
    return false;
  }
}

function parseToml(text: string): Record<string, JsonObject | undefined> {
  try {
    return parse(text) as Record<string, JsonObject>;
  } catch (error) {
    throw new LeftAlone(`Line ${(error as { line?: number }).line} is not valid TOML. Correct it.`);
  }
}
