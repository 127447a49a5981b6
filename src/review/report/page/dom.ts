// Making elements. A string only ever becomes a text node.

export type Child = Node | string | false | undefined;

/** Characters that would reorder or hide the text around them. */
const DECEPTIVE = /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu;

export const visible = (text: string): string =>
  text.replace(DECEPTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** `props` is a class name, or properties. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: string | Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), typeof props === 'string' ? { className: props } : props);
  for (const child of children) if (child) element.append(typeof child === 'string' ? visible(child) : child);
  return element;
}

export const button = (className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement =>
  el('button', { type: 'button', className, onclick }, ...children);

export const panel = (id: string, title: string, ...children: Child[]): HTMLElement =>
  el('section', { id, className: 'panel', ariaLabel: title }, el('h2', {}, title), ...children);

/** Text with the sought words marked. */
export function marked(text: string, words: readonly string[]): Child[] {
  if (words.length === 0) return [text];
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'i');
  return text.split(pattern).map((piece, at) => (at % 2 === 1 ? el('mark', {}, piece) : piece));
}

export const number = (count: number): string => count.toLocaleString('en');

export const amount = (count: number, noun: string, plural = `${noun}s`): string =>
  `${number(count)} ${count === 1 ? noun : plural}`;

/** In UTC, as the command line shows it. */
export const date = (time: number): string => (time ? new Date(time).toISOString().slice(0, 10) : 'undated');
