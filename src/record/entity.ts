// Entity paths: their one spelling, and what lies under what.
import { SelvedgeError } from './error.ts';
import type { EntityType } from './record.ts';

export const MAX_PATH_LENGTH = 4096;
/** Each costs a key and a lookup. A deeper path lies under its first ones only. */
const MAX_ANCESTORS = 64;

/** The spelling under which a path is written and asked for. Case is kept. */
export function canonicalPath(input: string): string {
  if (input.length > MAX_PATH_LENGTH) {
    throw new SelvedgeError(
      'too_large',
      `An entity path has at most ${MAX_PATH_LENGTH} characters. Give a shorter one.`,
    );
  }
  if (/^[\w@-][\w.:@-]*(?:\/[\w@-][\w.:@-]*)*$/.test(input)) return input;
  let path = input.toWellFormed().normalize('NFC');
  for (let before = ''; before !== path; ) {
    before = path;
    path = path
      .trim()
      .replace(/[\\/]+/g, '/')
      .replace(/(^|\/)(?:\.\/)+/g, '$1')
      .replace(/(?<=.)\/$/s, '');
  }
  if (path === '') {
    throw new SelvedgeError('bad_input', 'The entity path is blank. Give one such as src/auth.ts or users.email.');
  }
  return path;
}

interface Entity {
  entity_path: string;
  entity_type?: EntityType;
}

/**
 * The lengths of the prefixes that an entity lies under, shortest first. `/` and `::` always divide.
 * A dot divides a table from its column and a class from its member, but not a file name or a package name.
 */
export function ancestorLengths({ entity_path: path, entity_type: type }: Entity): number[] {
  const lengths: number[] = [];
  const isColumn = type === 'column' || type === 'index';
  const isName = type === 'file' || type === 'dependency' || type === 'env_var';
  let dotDivides = isColumn || (!isName && !path.includes('/') && !path.includes('::'));
  for (let at = 1; at < path.length && lengths.length < MAX_ANCESTORS; at++) {
    const code = path.charCodeAt(at);
    if (code === 0x2f || (code === 0x2e && dotDivides)) lengths.push(at);
    else if (code === 0x3a && path.charCodeAt(at + 1) === 0x3a) {
      lengths.push(at++);
      dotDivides = true;
    }
  }
  return lengths;
}

/** Whether the entity is `scope` or lies under it. */
export function inScope(entity: Entity, scope: string): boolean {
  const path = entity.entity_path;
  return path === scope || (path.startsWith(scope) && ancestorLengths(entity).includes(scope.length));
}

/** `src/a.ts` for `src/a.ts::f`. */
export const fileOf = (path: string): string => path.split('::', 1)[0] ?? path;
