// Settings: the environment, then config.toml, then the defaults in the schema.
import { readFileSync } from 'node:fs';
import { version } from '../../package.json' with { type: 'json' };
import schema from '../../schema/config.json' with { type: 'json' };
import type { Settings as SettingsFile } from '../generated/config.ts';
import { Cache } from './index/cache.ts';
import { hasLog, lookAt, type Store, under } from './locate.ts';

export const CONFIG_NAME = 'config.toml';
const CACHE_NAME = 'settings';
const MAX_CONFIG_BYTES = 64 * 1024;

export type Settings = { [Key in keyof SettingsFile]-?: Required<NonNullable<SettingsFile[Key]>> } & {
  /** What was ignored, and why. A bad value falls through to the next source. */
  problems: string[];
};

const KEYS = Object.keys(schema.properties) as (keyof SettingsFile)[];

export async function readSettings(store: Store): Promise<Settings> {
  const path = under(store.dir, CONFIG_NAME);
  const stats = lookAt(path);
  const isReadable = stats?.isFile() && stats.size <= MAX_CONFIG_BYTES;
  const variables = KEYS.flatMap((key): [string, string][] => {
    const value = store.env[`SELVEDGE_${key.toUpperCase()}`];
    return value ? [[key, value]] : [];
  });
  const settings = await settingsFrom(
    isReadable ? readFileSync(path, 'utf8') : '',
    variables,
    hasLog(store.dir) ? new Cache(store.dir) : undefined,
  );
  if (stats && !isReadable)
    settings.problems.push(`Ignored ${CONFIG_NAME}: it must be a plain file of at most 64 KiB.`);
  return settings;
}

/** The settings that the text of a config.toml gives, under any variables. `cache` spares loading a parser. */
export async function settingsFrom(
  toml: string,
  variables: [key: string, value: string][] = [],
  cache?: Cache,
): Promise<Settings> {
  const settings = { problems: [] } as unknown as Settings;
  for (const key of KEYS) Object.assign(settings, { [key]: schema.properties[key].default });
  if (toml === '' && variables.length === 0) return settings;
  const sources = JSON.stringify([version, settings, toml, variables]);
  const cached = cache?.readJson<{ sources: string; settings: Settings }>(CACHE_NAME);
  if (cached?.sources === sources) return cached.settings;
  (await import('./settings-sources.ts')).applySources(settings, toml, variables);
  cache?.writeJson(CACHE_NAME, { sources, settings });
  return settings;
}
