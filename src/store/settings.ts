// Settings: the environment, then config.toml, then the defaults in the schema.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import schema from '../../schema/config.json' with { type: 'json' };
import type { Settings as SettingsFile } from '../generated/config.ts';
import { lookAt, type Store } from './locate.ts';

export const CONFIG_NAME = 'config.toml';
const MAX_CONFIG_BYTES = 64 * 1024;

export type Settings = { [Key in keyof SettingsFile]-?: Required<NonNullable<SettingsFile[Key]>> } & {
  /** What was ignored, and why. A bad value falls through to the next source. */
  problems: string[];
};

const KEYS = Object.keys(schema.properties) as (keyof SettingsFile)[];

export async function readSettings(store: Store): Promise<Settings> {
  const path = join(store.dir, CONFIG_NAME);
  const stats = lookAt(path);
  const isReadable = stats?.isFile() && stats.size <= MAX_CONFIG_BYTES;
  const variables = KEYS.flatMap((key): [string, string][] => {
    const value = store.env[`SELVEDGE_${key.toUpperCase()}`];
    return value ? [[key, value]] : [];
  });
  const settings = await settingsFrom(isReadable ? readFileSync(path, 'utf8') : '', variables);
  if (stats && !isReadable)
    settings.problems.push(`Ignored ${CONFIG_NAME}: it must be a plain file of at most 64 KiB.`);
  return settings;
}

/** The settings that the text of a config.toml gives, under any variables. */
export async function settingsFrom(toml: string, variables: [key: string, value: string][] = []): Promise<Settings> {
  const settings = { problems: [] } as unknown as Settings;
  for (const key of KEYS) Object.assign(settings, { [key]: schema.properties[key].default });
  if (variables.length > 0 || /^[ \t\ufeff]*[^#\s]/m.test(toml)) {
    (await import('./settings-sources.ts')).applySources(settings, toml, variables);
  }
  return settings;
}
