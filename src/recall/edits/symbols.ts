// Finding a definition in code of any language, by its opening line and its indentation.

const KEYWORDS = 'function|def|defp|fn|func|fun|sub|class|struct|interface|enum|trait|impl|type|module|object|define';
const NOT_A_TYPE = /\b(?:return|await|new|throw|yield|if|else|while|for|switch|match|case|in|of|not|and|or)\b/;
/** A longer line is generated, and defines nothing that a person named. */
const MAX_LINE_LENGTH = 500;

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The line at `start` and those that belong to it: indented further, or closing what it opened. */
export function blockAt(lines: readonly string[], start: number): string[] {
  const indent = indentOf(lines[start] ?? '');
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] as string;
    if (line.trim() === '' || indentOf(line) > indent || /^(?:#|\w+:$)/.test(line)) continue;
    if (indentOf(line) < indent || !/^\s*(?:[{})\]]|end\b|where\b)/.test(line)) break;
  }
  return lines.slice(start, end);
}

/** The trimmed lines of every definition of `name`, or of `Owner.name`. Empty when there is none. */
export function definitionOf(code: readonly string[], symbol: string): string[] {
  const names = symbol.replace(/\(.*/s, '').split(/::|[.#]/);
  const name = names.pop() ?? '';
  const owner = names.pop();
  const owned = owner ? blocksDefining(code, owner, true) : [];
  // An owner in lower case may be the module that the file is.
  return blocksDefining(owned.length > 0 || /^[A-Z]/.test(owner ?? '') ? owned : code, name, false).flatMap(
    (line) => line.trim() || [],
  );
}

function blocksDefining(lines: readonly string[], name: string, asOwner: boolean): string[] {
  const found: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [head, tail] = around(lines[at] as string, name) ?? [];
    if (head === undefined || tail === undefined) continue;
    // A Go receiver, a Rust `impl … for`, and a C++ `Owner::name`.
    const isMethod =
      asOwner && (/^func \([^)]*$|^impl\b/.test(head) || (/^[\w *&]*$/.test(head) && tail.startsWith('::')));
    if (!isMethod && !defines(head, tail, lines.slice(at + 1, at + 12))) continue;
    const block = blockAt(lines, at);
    for (const line of block) found.push(line);
    at += block.length - 1;
  }
  return found;
}

/** What stands before and after the name, where a line holds it as a whole word. */
function around(line: string, name: string): [string, string] | undefined {
  if (name === '' || line.length > MAX_LINE_LENGTH) return undefined;
  for (let at = line.indexOf(name); at >= 0; at = line.indexOf(name, at + 1)) {
    const end = at + name.length;
    if (!/[\w$]/.test(line.charAt(at - 1) + line.charAt(end))) return [line.slice(0, at), line.slice(end)];
  }
  return undefined;
}

function defines(head: string, tail: string, below: readonly string[]): boolean {
  if (/^\s*import\b/.test(head)) return false;
  const isNamed = new RegExp(String.raw`\b(?:${KEYWORDS})(?: ?\*)? +(?:self\.|\([^)]*\) *)?$`).test(head);
  // `struct point p;` only uses the type.
  if (isNamed) return !/^ +\**\w+ *[;,=)]|^ *\*/.test(tail);
  if (!/^[\w\s*&<>[\],:?]*$|^\s*(?:module\.)?exports\.$/.test(head) || NOT_A_TYPE.test(head)) return false;
  const isFunctionValue = /^ *[:=] *(?:async *)?(?:function\b|lambda\b|\(.*=>|\($|\w+ *=>)/.test(tail);
  const isTopLevelValue = indentOf(head) === 0 && /^ *(?::[^=]*)?=(?!=| *require\b)/.test(tail);
  // A call ends with its parentheses; a definition goes on to a body.
  const opensBody = /^ *(?:<[^(]*>)?\((?:[^(){};]|\([^()]*\)|\{[^{}]*\})*\)(?:[^\n;(){}=.]*|\s*)\{/;
  return isFunctionValue || isTopLevelValue || opensBody.test([tail, ...below].join('\n'));
}
