// The store's files as lines that can be written back byte for byte, damaged or not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type LazyLine, Version } from '../../chain/version.ts';
import { formatLine } from '../../record/line.ts';
import type { ChainedRecord, LogRecord } from '../../record/record.ts';
import type { LogFiles } from '../../store/log-files.ts';

export type FileLines = Map<string, LazyLine[]>;

/** If a file has changed since `log` saw it, rewriteLog finds that out. */
export const readFileLines = (log: LogFiles): FileLines =>
  new Map(log.files.map(({ name }) => [name, new Version(readFileSync(join(log.dir, name))).lines]));

export const toLine = (record: ChainedRecord | string): LazyLine =>
  new Version(Buffer.from(typeof record === 'string' ? record : formatLine(record))).lines[0] as LazyLine;

export const recordsOf = (lines: readonly LazyLine[]): LogRecord[] => lines.flatMap(({ record }) => record ?? []);

export function* bytesOf(lines: readonly LazyLine[]): Generator<Buffer> {
  for (const line of lines) yield line.raw;
}
