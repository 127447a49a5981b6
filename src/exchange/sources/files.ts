// The files that an import reads.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatSize } from '../../common/wording.ts';
import { SelvedgeError } from '../../record/error.ts';
import { compareText } from '../../record/record.ts';
import { isSystemError } from '../../store/files.ts';
import { type Store, slashPath } from '../../store/locate.ts';
import type { ImportItem } from '../importing.ts';

export const MiB = 1024 * 1024;
const MAX_FILES = 50_000;

/** What a reader of one format gives. */
export interface Source {
  items: ImportItem[];
  warnings?: string[];
}

export interface SourceFile {
  path: string;
  /** How it is named in places and records: from the project's root if it lies there, with forward slashes. */
  name: string;
}

export const isInProject = ({ root }: Store, path: string): boolean => path.startsWith(root + sep);

export function sourceFile(store: Store, path: string, outsideRoot = join(path, '..')): SourceFile {
  const from = isInProject(store, path) ? store.root : outsideRoot;
  return { path, name: slashPath(from, path) };
}

/** The files in a folder and below it. Links, hidden folders and installed packages are not entered. */
export function filesUnder(store: Store, top: string): SourceFile[] {
  const files: SourceFile[] = [];
  const folders = [top];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (/^(\.|(node_modules|site-packages|__pycache__)$)/.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFile()) files.push(sourceFile(store, join(folder, entry.name), top));
    }
    if (files.length + folders.length > MAX_FILES) {
      throw new SelvedgeError('too_large', `${top} holds over ${MAX_FILES} files. Name a folder further down.`);
    }
  }
  return files.sort((a, b) => inNameOrder(a.name, b.name));
}

/** `V2` comes before `V10`, and `V1__a` before `V1_1__b`. */
function inNameOrder(a: string, b: string): number {
  const [left, right] = [a, b].map((name) =>
    name
      .toLowerCase()
      .replaceAll('__', ' ')
      .replace(/\d+/g, (digits) => digits.padStart(20, '0')),
  ) as [string, string];
  return left === right ? compareText(a, b) : compareText(left, right);
}

export function refuseLarger({ path, name }: SourceFile, limit: number): void {
  if (statSync(path).size > limit) {
    throw new SelvedgeError('too_large', `${name} is over ${formatSize(limit)}. Split it and import the parts.`);
  }
}

export function readText(file: SourceFile, limit: number): string {
  refuseLarger(file, limit);
  const bytes = readFileSync(file.path);
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new SelvedgeError('bad_input', `${file.name} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

export const withNewlines = (text: string): string => text.replace(/\r\n?/g, '\n');

/** The texts of a folder's files. One that cannot be read is added to `omitted`, and stops nothing. */
export function* readEach(
  files: readonly SourceFile[],
  limit: number,
  omitted: ImportItem[],
): Generator<[SourceFile, string]> {
  for (const file of files) {
    try {
      yield [file, withNewlines(readText(file, limit))];
    } catch (error) {
      if (!(error instanceof SelvedgeError || isSystemError(error))) throw error;
      omitted.push({ place: file.name, skipped: error.message, invalid: true });
    }
  }
}
