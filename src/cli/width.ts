// How much room text takes in a terminal.
import { eastAsianWidth } from 'get-east-asian-width';

/** Latin, Greek, Cyrillic and common punctuation, where a code unit is a column. */
const NARROW = String.raw`\x20-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u21ff`;
/** Chinese, Japanese and Korean, where a code unit is two. */
const WIDE = String.raw`\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60`;
const IRREGULAR = new RegExp(`[^${NARROW}]`);
/** Runs of the two, and single pictures that join nothing. */
const PLAIN_RUN = new RegExp(`([${NARROW}]+)|([${WIDE}]+)|\ud83c[\udf00-\udffa]|[\ud83d\ud83e][\udc00-\udfff]`, 'g');
const EMOJI_OR_FLAG = /\ufe0f|[\u{1f1e6}-\u{1f1ff}]/u;
const INVISIBLE = /^[\u200b-\u200d\u2060\ufeff]+$/;

/** Text that may be cut after any code unit, or else one character. */
type Run = { text: string; columns: number; isDivisible: boolean };

let segmenter: Intl.Segmenter | undefined;

function runsOf(whole: string): Run[] {
  const runs = Array.from(whole.matchAll(PLAIN_RUN), ([text, narrow, wide]): Run => {
    const columns = narrow ? text.length : wide ? 2 * text.length : eastAsianWidth(text.codePointAt(0) ?? 0);
    return { text, columns, isDivisible: Boolean(narrow || wide) };
  });
  // Starting the segmenter takes longer than most commands do, so it is kept for text that needs it.
  if (runs.reduce((length, { text }) => length + text.length, 0) === whole.length) return runs;
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(whole), ({ segment: text }): Run => {
    const columns = INVISIBLE.test(text) ? 0 : EMOJI_OR_FLAG.test(text) ? 2 : eastAsianWidth(text.codePointAt(0) ?? 0);
    return { text, columns, isDivisible: false };
  });
}

/** In columns. Colour codes take none. */
export function widthOf(text: string): number {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
  const visible = text.replace(/\x1b\[\d+m/g, '');
  return IRREGULAR.test(visible) ? runsOf(visible).reduce((width, { columns }) => width + columns, 0) : visible.length;
}

/** The longest start of uncoloured text that fits, in whole characters. */
export function startThatFits(whole: string, width: number): string {
  if (!IRREGULAR.test(whole)) return whole.slice(0, width);
  if (2 * whole.length <= width) return whole;
  let [length, room] = [0, width];
  for (const { text, columns, isDivisible } of runsOf(whole)) {
    if (columns > room) return whole.slice(0, length + (isDivisible ? Math.floor((room * text.length) / columns) : 0));
    length += text.length;
    room -= columns;
  }
  return whole;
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
