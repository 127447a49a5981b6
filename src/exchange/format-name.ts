import { SelvedgeError } from '../record/error.ts';
import { didYouMean } from '../record/suggest.ts';

export function parseFormat<Format extends string>(typed: string, formats: readonly Format[]): Format {
  const format = formats.find((known) => known === typed.trim().toLowerCase());
  if (format) return format;
  throw new SelvedgeError(
    'bad_input',
    `Unknown format ${JSON.stringify(typed.slice(0, 40))}.${didYouMean(typed, [...formats])} Use one of: ${formats.join(', ')}.`,
  );
}
