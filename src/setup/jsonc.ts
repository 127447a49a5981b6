// Editing JSON with comments. Only the bytes of the entry itself change: jsonc-parser's own `modify` reformats
// neighbouring entries and drops the comments before one that it removes.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { LeftAlone } from './edit.ts';

export type JsonPath = readonly (string | number)[];

export class JsonFile {
  text: string;
  private root: Node;
  private readonly unit: string;

  /** `text` has LF line ends. Blank text is an empty object. */
  constructor(text: string) {
    this.text = text.trim() === '' ? '{}\n' : text;
    this.root = parse(this.text);
    this.unit = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  }

  get(path: JsonPath): unknown {
    const node = this.find(path);
    return node && getNodeValue(node);
  }

  /** Sets a property, creating the objects above it. */
  set(path: readonly string[], value: unknown): void {
    const node = this.find(path);
    const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
    if (node) this.splice(node.offset, endOf(node), this.format(value, node.parent?.parent as Node));
    else if (this.find(above)) this.insert(this.container(above, 'object'), value, `${JSON.stringify(key)}: `);
    else this.set(above, { [key]: value });
  }

  /** Appends to an array, creating it if need be. */
  push(path: readonly string[], value: unknown): void {
    if (this.find(path)) this.insert(this.container(path, 'array'), value, '');
    else this.set(path, [value]);
  }

  /** Removes a property or an item, and each container that this leaves empty. */
  remove(path: JsonPath): void {
    const value = this.find(path);
    if (!value?.parent) return;
    const node = value.parent.type === 'property' ? value.parent : value;
    const siblings = node.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const comma = this.commaAfter(node) ?? (previous && this.commaAfter(previous));
    // The comma becomes a mark first, so that no offset moves.
    const text = comma === undefined ? this.text : `${this.text.slice(0, comma)}\0${this.text.slice(comma + 1)}`;
    const [before, after] = [text.slice(0, node.offset), text.slice(endOf(node))];
    const sharesLine = /\n[ \t]*$/.test(before) && !/^\0?[ \t]*\n/.test(after);
    this.replace(((sharesLine ? before : before.trimEnd()) + after).replace('\0', ''));
    const container = this.find(path.slice(0, -1)) as Node;
    if (this.text.slice(container.offset + 1, endOf(container) - 1).trim() === '') this.remove(path.slice(0, -1));
  }

  /** Whether the file holds no comment, and no property but these. */
  holdsOnly(keys: readonly string[]): boolean {
    return !/\/[/*]/.test(this.text) && Object.keys(this.get([]) as object).every((key) => keys.includes(key));
  }

  private find(path: JsonPath): Node | undefined {
    // Of two properties with one name, clients read the last.
    const step = (node: Node | undefined, key: string | number): Node | undefined =>
      typeof key === 'number'
        ? node?.children?.[key]
        : node?.children?.findLast(({ type, children }) => type === 'property' && children?.[0]?.value === key)
            ?.children?.[1];
    return path.reduce(step, this.root);
  }

  private container(path: JsonPath, type: 'object' | 'array'): Node {
    const node = this.find(path);
    if (node?.type !== type) throw new LeftAlone(`"${path.join('.')}" is not an ${type}. Correct it.`);
    return node;
  }

  private insert(container: Node, value: unknown, label: string): void {
    const last = container.children?.at(-1);
    const close = endOf(container) - 1;
    const hasTrailingComma = last !== undefined && this.commaAfter(last) !== undefined;
    const from = last ? endOf(last) : container.offset + 1;
    const between = this.text.slice(from, close).trimEnd();
    const gap = this.text.slice(from + between.length, close);
    const isInline = this.isInline(container);
    const entry = `${isInline ? ' ' : `\n${this.indentIn(container)}`}${label}${this.format(value, container)}`;
    const closing = isInline || last || gap.includes('\n') ? gap : `\n${this.indentAt(container.offset)}`;
    const commas = hasTrailingComma ? ['', ','] : [last ? ',' : '', ''];
    this.splice(from, close, commas[0] + between + entry + commas[1] + closing);
  }

  private format(value: unknown, container: Node): string {
    if (this.isInline(container)) return JSON.stringify(value);
    return JSON.stringify(value, null, this.unit).replaceAll('\n', `\n${this.indentIn(container)}`);
  }

  private isInline(container: Node): boolean {
    return Boolean(container.children?.length) && !this.text.slice(container.offset, endOf(container)).includes('\n');
  }

  private indentIn(container: Node): string {
    return this.indentAt(container.offset) + this.unit;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private splice(start: number, end: number, text: string): void {
    this.replace(this.text.slice(0, start) + text + this.text.slice(end));
  }

  private replace(text: string): void {
    this.root = parse(text);
    this.text = text;
  }
}

const endOf = ({ offset, length }: Node): number => offset + length;

function parse(text: string): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    throw new LeftAlone('It is nested too deeply to be read. Correct it.');
  }
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new LeftAlone(`Line ${line} is not valid JSON (${printParseErrorCode(error.error)}). Correct it.`);
  }
  if (root?.type !== 'object') throw new LeftAlone('It does not hold a JSON object. Correct it.');
  return root;
}
