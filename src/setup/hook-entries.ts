// Selvedge's entries in a client's hook file.
import type { JsonObject } from '../common/json.ts';
import type { HookFile } from './clients.ts';
import { LeftAlone, type Rewrite } from './edit.ts';
import { JsonFile, type JsonPath } from './jsonc.ts';
import { hookProgram, type Install, readHookCommand } from './launch.ts';

/** Each removal reads the file again. */
const MAX_ENTRIES = 50;

export interface HookEntry {
  event: string;
  hook: string;
  command: string;
  matcher: unknown;
  /** False for a command that someone wrapped or extended. Those are theirs. */
  isPlain: boolean;
  /** What to remove: the entry, or its group if it is alone there. */
  path: JsonPath;
}

const listOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map((item) => item ?? {}) : []);

/** Every entry that runs one of Selvedge's hooks, in the order of the file. */
export function hookEntries(file: JsonFile, under: readonly string[]): HookEntry[] {
  return Object.entries(file.get(under) ?? {}).flatMap(([event, items]) =>
    listOf(items).flatMap((item, at) => {
      const entries = item.hooks ? listOf(item.hooks) : [item];
      return entries.flatMap((entry, inner) => {
        const command = String(entry.command ?? entry.bash);
        const read = readHookCommand(command);
        const path = [...under, event, at, ...(entries.length > 1 ? ['hooks', inner] : [])];
        return read ? [{ ...read, event, command, matcher: item.matcher, path }] : [];
      });
    }),
  );
}

/** Adds what is missing, and replaces what an earlier setup or Python Selvedge wrote. */
export const withHooks =
  (spec: HookFile, agent: string, install: Install): Rewrite =>
  (text) => {
    const file = new JsonFile(text);
    const wanted = Object.entries(spec.events).map(([event, [hook, matcher]]) => {
      return { event, hook, matcher, entry: spec.entry(`${hookProgram(install)} ${hook} --agent ${agent}`) };
    });
    const isCurrent = (found: HookEntry): boolean =>
      wanted.some(
        ({ event, matcher, entry }) =>
          event === found.event && matcher === found.matcher && entry.command === found.command,
      );
    for (const [key, value] of Object.entries(spec.header ?? {})) if (!file.get([key])) file.set([key], value);
    const kept = hookEntries(file, spec.under).filter((found) => !found.isPlain || isCurrent(found));
    for (const { event, hook, matcher, entry } of wanted) {
      if (kept.some((found) => found.event === event && found.hook === hook)) continue;
      file.push([...spec.under, event], spec.isGrouped ? { matcher, hooks: [entry] } : { ...entry, matcher });
    }
    // Last, so that an event keeps its place in the file.
    removeEntries(file, spec.under, (found) => !isCurrent(found));
    return file.text;
  };

export const withoutHooks =
  ({ under, header = {} }: Pick<HookFile, 'under' | 'header'>): Rewrite =>
  (text) => {
    const file = new JsonFile(text);
    if (!removeEntries(file, under, () => true)) return text;
    return file.holdsOnly(Object.keys(header)) ? '' : file.text;
  };

/** Returns whether there were any. */
function removeEntries(file: JsonFile, under: readonly string[], isUnwanted: (entry: HookEntry) => boolean): boolean {
  const entries = hookEntries(file, under);
  if (entries.length > MAX_ENTRIES)
    throw new LeftAlone(`It runs Selvedge's hooks over ${MAX_ENTRIES} times. Delete the repeats.`);
  const unwanted = entries.find((entry) => entry.isPlain && isUnwanted(entry));
  if (!unwanted) return false;
  file.remove(unwanted.path);
  removeEntries(file, under, isUnwanted);
  return true;
}
