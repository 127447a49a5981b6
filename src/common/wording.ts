// Small pieces of the sentences that Selvedge writes.

/** "a, b and 3 more": the first `limit` items, each as `show` gives it. */
export function someOf<T>(items: readonly T[], limit: number, show: (item: T) => string = String): string {
  const named = items.slice(0, limit).map((item) => show(item));
  return named.join(', ') + (items.length > limit ? ` and ${items.length - limit} more` : '');
}

/** What a caller typed, quoted and cut short, for the message that refuses it. */
export const quoteInput = (typed: string, limit = 80): string => JSON.stringify(typed.slice(0, limit));

/** Paragraphs that are about to share a line. A commit's subject has no full stop to part it from its body. */
export const joinParagraphs = (text: string): string => text.trim().replace(/(?<![.:!?\s])\r?\n\r?\n/g, '. ');

/** A command as it could be typed, for messages. It is only ever shown. */
export const showCommand = (argv: readonly string[]): string =>
  argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word))).join(' ');

/** Any text as one word of a POSIX shell. */
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes}B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)}KB` : `${(bytes / 1024 ** 2).toFixed(1)}MB`;
}
