// The files in which repair keeps the lines that it took out of the log.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type LazyLine, Version } from '../../chain/version.ts';
import { toTimestamp } from '../../record/time.ts';
import { localFolder, replaceFile, uniqueName } from '../../store/files.ts';
import { lookAt, type Store } from '../../store/locate.ts';

const FOLDER = 'repair';

/** Returns the new file's path once it is on the disk. */
export function keepTakenOut(store: Store, lines: readonly LazyLine[]): string {
  const name = `${toTimestamp(store.now()).replace(/[-:]|\.\d+/g, '')}-${uniqueName()}.txt`;
  const path = join(localFolder(store.dir, FOLDER), name);
  save(path, lines);
  return path;
}

/** Drops the copies of a record that was redacted. */
export function forgetTakenOut(store: Store, id: string): void {
  const folder = localFolder(store.dir, FOLDER);
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const lines = lookAt(path)?.isFile() ? new Version(readFileSync(path)).lines : [];
    const kept = lines.filter(({ record, text }) => (record ? record.id !== id : !text.includes(id)));
    if (kept.length < lines.length) save(path, kept);
  }
}

function save(path: string, lines: readonly LazyLine[]): void {
  const content = lines.flatMap(({ raw }) => [raw, '\n']);
  replaceFile(path, content, { durable: true });
}
