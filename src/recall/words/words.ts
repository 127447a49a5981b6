// Text as words that can be compared: folded, stemmed, identifiers split, and without the words that say nothing.
import { stemmer } from 'stemmer';
import { memoized } from '../../common/collections.ts';
import { COMMON_WORDS, FILLER_WORDS, isStopWord } from './vocabulary.ts';

/** One word or identifier of a text. */
export interface Term {
  /** As it was written, in lower case. */
  readonly text: string;
  /** Its comparable form. `posix_spawn`, `posixSpawn` and `posixspawn` have the same one. */
  readonly word: string;
  /** For an identifier of several words, their comparable forms. */
  readonly parts: readonly string[];
}

const MAX_TOKEN_LENGTH = 80;
const MAX_REMEMBERED_TOKENS = 100_000;

// Unicode classes take milliseconds to compile, so text that is all ASCII never meets them.
const ASCII_TOKEN = /\w+(?:'[a-z]{1,2}\b)?/g;
const NOT_ASCII = /[\u0080-\uffff]/;
/** The blocks of Thai, Lao, Burmese, Khmer, Hangul, kana and Han. Script classes would take longer than a search. */
const UNSPACED_RUN =
  /([\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u31ff\u3400-\u9fff\uac00-\ud7ff\uf900-\ufaff\u{20000}-\u{3ffff}]+)/u;
const LATIN_MARKS = /(?<=[a-zA-Z])[\u0300-\u036f]+/g;
const IDENTIFIER_JOINT = /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

let unicodeToken: RegExp | undefined;
const stemOf = memoized(MAX_REMEMBERED_TOKENS, stemmer);
const termOf = memoized(MAX_REMEMBERED_TOKENS, toTerm);

/** The terms of a text, in order and with repeats. A script without spaces gives each pair of neighbouring characters. */
export function termsOf(text: string): Term[] {
  const terms: Term[] = [];
  for (const token of tokensOf(text)) {
    const term = termOf(token);
    if (term) terms.push(term);
  }
  return terms;
}

/** The distinct comparable words of a text. An identifier gives itself and its parts. */
export function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  for (const { word, parts } of termsOf(text)) {
    words.add(word);
    for (const part of parts) words.add(part);
  }
  return words;
}

export type Commonness = 'filler' | 'common' | 'specific';

/** How little a comparable word says, in any project. */
export const commonnessOf = memoized(MAX_REMEMBERED_TOKENS, (word: string): Commonness => {
  // Stemming both lists would take longer than the rest of a short read. A stem keeps its first letters.
  const isIn = (list: readonly string[]): boolean =>
    list.some((listed) => listed[0] === word[0] && listed[1] === word[1] && stem(listed) === word);
  return isIn(FILLER_WORDS) ? 'filler' : isIn(COMMON_WORDS) ? 'common' : 'specific';
});

export const isSpecific = (word: string): boolean => commonnessOf(word) === 'specific';

function tokensOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_TOKEN) ?? [];
  // biome-ignore lint/complexity/useRegexLiterals: a literal is parsed whenever the file is loaded.
  unicodeToken ??= new RegExp("[\\p{L}\\p{M}\\p{N}_]+(?:'[a-z]{1,2}\\b)?", 'gu');
  const folded = text.normalize('NFKD').replace(LATIN_MARKS, '').normalize('NFC').replaceAll('’', "'");
  return (folded.match(unicodeToken) ?? []).flatMap((token) => (NOT_ASCII.test(token) ? splitUnspaced(token) : token));
}

const splitUnspaced = (token: string): string[] =>
  token.split(UNSPACED_RUN).flatMap((run, at) => (at % 2 ? pairsOf([...run]) : run || []));

const pairsOf = (characters: string[]): string[] =>
  characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);

function toTerm(token: string): Term | null {
  if (token.length > MAX_TOKEN_LENGTH || token.endsWith("n't")) return null;
  const name = token.split("'", 1)[0] as string;
  const pieces = name.split(IDENTIFIER_JOINT).flatMap((piece) => piece.toLowerCase() || []);
  const whole = pieces.join('');
  const isCompound = pieces.length > 1;
  if (!isCompound && !isWord(whole)) return null;
  return { text: name.toLowerCase(), word: stem(whole), parts: isCompound ? pieces.filter(isWord).map(stem) : [] };
}

const isWord = (piece: string): boolean => (piece.length > 1 || NOT_ASCII.test(piece)) && !isStopWord(piece);

/** Short words are kept whole: the stemmer would make one word of `ios` and `io`, or `dns` and `dn`. */
export function stem(word: string): string {
  if (word.length <= 3 || /\d$/.test(word)) return word;
  return stemOf(word);
}
