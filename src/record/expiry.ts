// The grammar of `expires_when`.
import { quoteInput } from '../common/wording.ts';
import { canonicalPath, MAX_PATH_LENGTH } from './entity.ts';
import { SelvedgeError } from './error.ts';
import { readInstant, toTimestamp } from './time.ts';

export type Expiry =
  | { shape: 'date'; time: number }
  | { shape: 'entity'; path: string }
  | { shape: 'library'; name: string; version: string }
  | { shape: 'manual'; label: string };

export function readExpiry(text: string): Expiry | undefined {
  if (text.length > MAX_PATH_LENGTH) return undefined;
  const colon = text.indexOf(':');
  const rest = text.slice(colon + 1).trim();
  switch (text.slice(0, Math.max(colon, 0)).trim().toLowerCase()) {
    case 'date': {
      const time = readInstant(rest);
      return time === undefined ? undefined : { shape: 'date', time };
    }
    case 'entity': {
      const path = /^(.+):changes$/i.exec(rest)?.[1];
      return path && /[^\s./\\]/.test(path) ? { shape: 'entity', path: canonicalPath(path) } : undefined;
    }
    case 'library': {
      const [, name, version] = /^([^\s<>=]+) *>= *(\d+(?:\.\d+)*)$/.exec(rest) ?? [];
      return name && version ? { shape: 'library', name, version } : undefined;
    }
    case 'manual':
      return rest ? { shape: 'manual', label: rest } : undefined;
    default:
      return undefined;
  }
}

/** `expires_when` as it is stored. Anything outside the grammar is refused. */
export function normalizeExpiry(text: string): string {
  const expiry = readExpiry(text);
  switch (expiry?.shape) {
    case 'date':
      return `date:${toTimestamp(expiry.time)}`;
    case 'entity':
      return `entity:${expiry.path}:changes`;
    case 'library':
      return `library:${expiry.name}>=${expiry.version}`;
    case 'manual':
      return `manual:${expiry.label}`;
    default:
      throw new SelvedgeError(
        'bad_input',
        `Cannot read expires_when ${quoteInput(text)}. Write date:2027-06-01, entity:PATH:changes, ` +
          'library:NAME>=1.2.3 or manual:LABEL; a condition in words goes in stale_when.',
      );
  }
}
