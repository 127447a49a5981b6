// Writing to the terminal or a pipe. It bypasses process.stdout, whose set-up costs more than most commands do.
import { fstatSync, writeSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { escapeCodeUnit } from '../record/line.ts';
import { errorCode } from '../store/files.ts';
import { INCOMING_NAME } from '../store/locate.ts';
import type { Call } from './command.ts';

const STDOUT = 1;
const STDERR = 2;

/** Nobody reads the output any more. The program ends quietly. */
export class OutputClosed extends Error {}

/** Writes all of it, waiting for a slow reader. */
export function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      const code = errorCode(error);
      if (code === 'EAGAIN') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      else if (code !== 'EPIPE' && code !== 'EOF' && code !== 'ECONNRESET') throw error;
      else if (fd === STDOUT) throw new OutputClosed();
      else return;
    }
  }
}

export const isTerminal = (fd: number): boolean =>
  fstatSync(fd).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(fd);

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach a terminal
const ACTIVE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Recorded text made harmless for a terminal. Newlines and tabs stay. */
export const plain = (text: string): string => text.replaceAll('\r\n', '\n').replace(ACTIVE, escapeCodeUnit);

let printed = false;
export const hasPrinted = (): boolean => printed;

export function print(lines: readonly string[]): void {
  clearProgress();
  if (lines.length === 0) return;
  printed = true;
  writeAll(STDOUT, `${lines.join('\n')}\n`);
}

export const toJson = (value: unknown): string => plain(JSON.stringify(value ?? null, null, 2));
export const printJson = (value: unknown): void => print([toJson(value)]);

/** To standard error. The text is escaped here. */
export function printNote(text: string): void {
  clearProgress();
  writeAll(STDERR, `${plain(text)}\n`);
}

export function printWarnings(warnings: readonly string[]): void {
  if (!process.env.SELVEDGE_QUIET) for (const warning of warnings) printNote(`warning: ${warning}`);
}

const PROGRESS_INTERVAL_MS = 150;
let nextProgress = Date.now() + 2 * PROGRESS_INTERVAL_MS;
let isProgressShown = false;

/** One line that rewrites itself, on a terminal, once work has taken a while. */
export function showProgress(task: string, done: number, total: number): void {
  if (Date.now() < nextProgress) return;
  nextProgress = Date.now() + PROGRESS_INTERVAL_MS;
  if (!isTerminal(STDERR)) return;
  writeAll(STDERR, `\r\x1b[K${task}… ${total > 0 ? `${Math.floor((100 * done) / total)}%` : done}`);
  isProgressShown = true;
}

export function clearProgress(): void {
  if (isProgressShown) writeAll(STDERR, '\r\x1b[K');
  isProgressShown = false;
}

/** `git commit -a` misses the new files of hosted mode. */
export function stagingHint({ store }: Call, file: string): string[] {
  return basename(dirname(file)) === INCOMING_NAME
    ? [plain(`Stage ${relative(store.cwd, file)} with your change.`)]
    : [];
}
