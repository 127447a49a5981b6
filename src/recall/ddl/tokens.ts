// SQL as a stream of words, quoted names and marks, in any common dialect. It never fails: text may be a fragment.

export interface Token {
  kind: 'word' | 'quoted' | 'string' | 'mark' | 'end';
  /** A word in lower case, what stands between quotes, or one mark. */
  value: string;
  start: number;
  end: number;
}

const SKIPPED = /(?:\s+|--.*|#(?![\w#>-]).*|\/\*[\s\S]*?(?:\*\/|$))?/y;
const WORD = /[\w\u00a1-\ufefe][\w$\u00a1-\ufefe]*/y;
const DOLLAR_TAG = /\$[A-Za-z_]{0,63}\$/y;
const BRACKETED = /\[([^\][\n',]{1,128})\]/y;

export class Tokens {
  readonly text: string;
  /** Where the last token that was taken ends. */
  taken = 0;
  private readonly ahead: Token[] = [];
  private at = 0;
  /** Backticks are MySQL's, and there a backslash escapes a quote. */
  private isMySql = false;

  constructor(text: string) {
    this.text = text;
  }

  peek(offset = 0): Token {
    while (this.ahead.length <= offset) this.ahead.push(this.scan());
    return this.ahead[offset] as Token;
  }

  next(): Token {
    const token = this.ahead.shift() ?? this.scan();
    if (token.kind !== 'end') this.taken = token.end;
    return token;
  }

  /** The keyword or mark at an offset. Quoted text is neither. */
  keyword(offset = 0): string {
    const { kind, value } = this.peek(offset);
    return kind === 'word' || kind === 'mark' ? value : '';
  }

  /** Takes these keywords or marks if they all come next. */
  accept(...keywords: string[]): boolean {
    if (!keywords.every((keyword, offset) => this.keyword(offset) === keyword)) return false;
    for (const _ of keywords) this.next();
    return true;
  }

  /** Goes on after the next line that holds only `\.`, which ends the rows of a COPY. */
  skipRows(): void {
    const end = this.text.indexOf('\n\\.', this.taken);
    this.at = end < 0 ? this.text.length : end + 3;
    this.ahead.length = 0;
  }

  private scan(): Token {
    for (let gap = this.match(SKIPPED); gap?.[0]; gap = this.match(SKIPPED)) this.at += gap[0].length;
    const { text, at: start } = this;
    const token = (kind: Token['kind'], value: string, end: number): Token => {
      this.at = Math.min(end, text.length);
      return { kind, value, start, end: this.at };
    };
    const char = text[start];
    if (char === undefined) return token('end', '', start);
    if (char === "'" || char === '"' || char === '`') {
      this.isMySql ||= char === '`';
      const end = this.closingQuote(char, start);
      return token(
        char === "'" ? 'string' : 'quoted',
        text.slice(start + 1, end).replaceAll(char + char, char),
        end + 1,
      );
    }
    const tag = char === '$' && this.match(DOLLAR_TAG)?.[0];
    if (tag) {
      const end = indexOrEnd(text, tag, start + tag.length);
      return token('string', text.slice(start + tag.length, end), end + tag.length);
    }
    const bracketed = char === '[' && this.match(BRACKETED)?.[1];
    if (bracketed) return token('quoted', bracketed, start + bracketed.length + 2);
    const word = this.match(WORD)?.[0];
    return word ? token('word', word.toLowerCase(), start + word.length) : token('mark', char, start + 1);
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private closingQuote(quote: string, start: number): number {
    const { text } = this;
    const escapes = quote === "'" && (this.isMySql || /^\W?e$/i.test(text.slice(Math.max(0, start - 2), start)));
    for (let at = start + 1; at < text.length; at++) {
      const char = text[at];
      // In standard SQL 'C:\' is whole, but no string is followed at once by a letter.
      if (char === '\\' && (escapes || /^'[a-z]/i.test(text.slice(at + 1, at + 3)))) at++;
      else if (char === quote && text[++at] !== quote) return at - 1;
    }
    return text.length;
  }
}

export function indexOrEnd(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}
