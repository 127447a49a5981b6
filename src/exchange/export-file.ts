// Writing an export to a file, and telling whether a file still is one.
import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { SelvedgeError } from '../record/error.ts';
import { isSystemError, refuseLink } from '../store/files.ts';
import { lookAt, realPath, type Store } from '../store/locate.ts';
import type { Exported } from './exporting.ts';

const MAX_DIFF_LINES = 2000;

/** Returns the absolute path. Of the store's own folder it writes only Markdown, so that it cannot replace the log. */
export function writeExport(store: Store, { parts }: Pick<Exported, 'parts'>, file: string): string {
  const path = resolve(store.cwd, file);
  refuseLink(path);
  if (realPath(path).startsWith(store.dir + sep) && !/\.md$/i.test(path)) {
    throw new SelvedgeError('bad_input', `${file} is in the store's own folder. Name a file outside it.`);
  }
  try {
    mkdirSync(dirname(path), { recursive: true });
    const fd = openSync(path, 'w');
    try {
      for (const part of parts) writeFileSync(fd, part);
    } finally {
      closeSync(fd);
    }
  } catch (cause) {
    if (!isSystemError(cause)) throw cause;
    throw new SelvedgeError('io', `Cannot write ${file} (${cause.code}). Name a file that you can write.`, { cause });
  }
  return path;
}

/**
 * How a file differs from an export, as the lines of a unified diff; none if it does not. Line ends and a BOM do not
 * count, since git and editors change them.
 */
export function exportDrift(store: Store, { parts }: Exported, file: string): string[] {
  const path = resolve(store.cwd, file);
  // The diff would print whatever the link points at.
  refuseLink(path);
  const old = lookAt(path, statSync)?.isFile()
    ? new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n')
    : '';
  const fresh = parts.join('');
  if (old === fresh) return [];
  const patch = createTwoFilesPatch(file, 'the log', old, fresh, undefined, undefined, {
    context: 2,
    maxEditLength: MAX_DIFF_LINES,
  });
  return patch ? patch.trimEnd().split('\n').slice(1) : [`Over ${MAX_DIFF_LINES} lines differ.`];
}
