// How much room text takes in a terminal.
import { eastAsianWidth } from 'get-east-asian-width';

/** Anything but Latin, Greek, Cyrillic and common punctuation, where a code unit is a column. */
const IRREGULAR = /[^\x20-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u21ff]/;
const EMOJI_OR_FLAG = /\ufe0f|[\u{1f1e6}-\u{1f1ff}]/u;
const INVISIBLE = /^[\u200b-\u200d\u2060\ufeff]+$/;

/** Text in which each code point is a character: also Chinese, Japanese, Korean and pictures, but nothing that joins. */
const UNJOINED =
  /^[\x20-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u27bf\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60\u{1f300}-\u{1f3fa}\u{1f400}-\u{1faff}]*$/u;

let segmenter: Intl.Segmenter | undefined;

function* cellsOf(text: string): Generator<[character: string, columns: number]> {
  // Starting the segmenter takes longer than most commands do.
  if (UNJOINED.test(text)) {
    for (const character of text) yield [character, eastAsianWidth(character.codePointAt(0) ?? 0)];
    return;
  }
  segmenter ??= new Intl.Segmenter();
  for (const { segment } of segmenter.segment(text)) {
    if (INVISIBLE.test(segment)) yield [segment, 0];
    else yield [segment, EMOJI_OR_FLAG.test(segment) ? 2 : eastAsianWidth(segment.codePointAt(0) ?? 0)];
  }
}

/** In columns. Colour codes take none. */
export function widthOf(text: string): number {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
  const visible = text.replace(/\x1b\[\d+m/g, '');
  if (!IRREGULAR.test(visible)) return visible.length;
  let width = 0;
  for (const [, columns] of cellsOf(visible)) width += columns;
  return width;
}

/** The longest start of uncoloured text that fits, in whole characters. */
export function startThatFits(text: string, width: number): string {
  if (!IRREGULAR.test(text)) return text.slice(0, width);
  let start = '';
  let room = width;
  for (const [character, columns] of cellsOf(text)) {
    room -= columns;
    if (room < 0) break;
    start += character;
  }
  return start;
}

/** One uncoloured line as several that fit, broken at spaces where there are any. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let rest = text;
  do {
    const start = startThatFits(rest.slice(0, 8 * width), width) || rest.slice(0, width);
    const space = start.length < rest.length ? rest.lastIndexOf(' ', start.length) : -1;
    const end = space > start.length / 2 ? space : start.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  } while (rest !== '');
  return lines;
}
