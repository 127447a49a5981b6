// What a sed script would add to a text. Patterns are compared as plain text and never run, so none can be slow.
import { linesOf, withReplacement } from '../edits/edit.ts';
import { withEscapes } from './syntax.ts';

/** An address, then `s/…/…/`, or `a`, `i` or `c` with its text. */
const COMMAND =
  /(?:^|[;\n{]) *(?:(\d+|\$|\/(?:[^\\/\n]|\\.)*\/)(?:,(?:\d+|\$))? *)?(?:s([^\w\s\\])((?:(?!\2)[^\\\n]|\\.)*)\2((?:(?!\2)[^\\\n]|\\[\s\S])*)\2|([aic])(?:\\\n?| +)((?:[^\\\n]|\\[\s\S])*))/g;

/** Where a pattern is not plain text of the file, what it would put there is added at the end. */
export function afterSed(script: string, original: string): string {
  let text = original;
  for (const [, address = '', , pattern = '', replacement = '', verb, inserted = ''] of script.matchAll(COMMAND)) {
    if (verb) text = withLine(text, address, verb, withEscapes(inserted));
    else {
      const oldText = asLiteral(pattern);
      const newText = replacement.replace(/\\[\s\S]|&/g, (mark) => (mark === '&' ? oldText : withEscapes(mark)));
      text = withReplacement(text, { oldText, newText, all: true });
    }
  }
  return text;
}

const asLiteral = (pattern: string): string => withEscapes(pattern.replace(/^\^|\$$/g, ''));

function withLine(text: string, address: string, verb: string, line: string): string {
  const lines = linesOf(text);
  const sought = asLiteral(address.slice(1, -1));
  const found = address.startsWith('/') ? lines.findIndex((old) => old.includes(sought)) : Number(address) - 1;
  const at = found >= 0 ? found : lines.length - 1;
  lines.splice(verb === 'a' ? at + 1 : at, verb === 'c' && found >= 0 ? 1 : 0, line);
  return `${lines.join('\n')}\n`;
}
