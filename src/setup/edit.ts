// Changing someone else's file: every byte that is not ours stays as it was.
import { chmodSync, mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { ifPossible, replaceFile } from '../store/files.ts';
import { lookAt } from '../store/locate.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** From a file's text to its new text, both with LF line ends. Empty text means no file. */
export type Rewrite = (text: string) => string;

/** A file that cannot be changed safely. The message names the cause and the next step. */
export class LeftAlone extends Error {}

/** One character for each byte, so that text in any ASCII-based encoding is written back unchanged. */
export function readBytes(path: string): string {
  const stats = lookAt(path);
  if (!stats) return '';
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new LeftAlone('It is not a plain file of at most 4 MiB.');
  const bytes = readFileSync(path, 'latin1');
  if (bytes.includes('\0')) throw new LeftAlone('It is not UTF-8 text. Save it as UTF-8.');
  return bytes;
}

/** Applies a rewrite, keeping a byte order mark and CRLF line ends. */
export function rewritten(bytes: string, rewrite: Rewrite): string {
  const mark = BYTE_ORDER_MARK.exec(bytes)?.[0] ?? '';
  const isCrlf = bytes.includes('\r\n') && !/(?<!\r)\n/.test(bytes);
  const text = isCrlf ? bytes.slice(mark.length).replaceAll('\r\n', '\n') : bytes.slice(mark.length);
  const result = rewrite(text);
  if (result === text) return bytes;
  return result && mark + (isCrlf ? result.replaceAll('\n', '\r\n') : result);
}

/** Writes a file in one step, keeping its permissions. No bytes deletes it, and its folder if that is then empty. */
export function writeBytes(path: string, bytes: string): void {
  if (bytes === '') {
    rmSync(path);
    return void ifPossible(() => rmdirSync(dirname(path)));
  }
  const mode = lookAt(path)?.mode;
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, Buffer.from(bytes, 'latin1'));
  if (mode !== undefined) chmodSync(path, mode);
}

/** Text with a paragraph added at its end. */
export const withParagraph = (text: string, paragraph: string): string =>
  `${text}${text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'}${paragraph}`;

/** Text without a range of whole lines, and without the blank line that `withParagraph` put before them. */
export const withoutParagraph = (text: string, start: number, end: number): string =>
  text.slice(0, start).replace(/\n\r?\n$/, '\n') + text.slice(end);
