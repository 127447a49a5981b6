// Parsing and checking settings. Apart from settings.ts so that a project with none never loads a TOML parser.
import { parse } from 'smol-toml';
import { validate } from '../generated/config.check.js';
import { CONFIG_NAME, type Settings } from './settings.ts';

export function applySources(settings: Settings, toml: string, variables: [key: string, value: string][]): void {
  const apply = (key: string, value: unknown, source: string): void => {
    if (key === 'problems' || !Object.hasOwn(settings, key)) {
      settings.problems.push(`Ignored ${source}: there is no such setting.`);
    } else if (!validate({ [key]: value })) {
      const [error] = validate.errors ?? [];
      const allowed: string[] | undefined = error?.params.allowedValues;
      const rule = allowed ? `must be one of ${allowed.map((word) => `"${word}"`).join(', ')}` : error?.message;
      settings.problems.push(`Ignored ${source}: it ${rule}. See docs/configuration.md.`);
    } else {
      const isTable = typeof value === 'object' && !Array.isArray(value);
      const current = settings[key as keyof Settings];
      Object.assign(settings, { [key]: isTable ? { ...(current as object), ...value } : value });
    }
  };
  try {
    for (const [key, value] of Object.entries(parse(toml.replace(/^\ufeff/, ''))))
      apply(key, value, `${key} in ${CONFIG_NAME}`);
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    settings.problems.push(`Ignored ${CONFIG_NAME}: fix line ${line} (${message.split('\n')[0]}).`);
  }
  for (const [key, text] of variables) apply(key, readVariable(text), `SELVEDGE_${key.toUpperCase()}`);
}

/** A variable holds a TOML value, or a bare word. */
function readVariable(text: string): unknown {
  try {
    return parse(`value = ${text}`).value;
  } catch {
    return text;
  }
}
