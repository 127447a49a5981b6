// A short text whose words are weighed, and how much of it another text has.
import { remember } from '../../common/collections.ts';
import { synonymsOf } from './synonyms.ts';
import { isSpecific, type Term, termsOf, wordsOf } from './words.ts';

const MAX_TERMS = 48;
const MIN_ABBREVIATION_LENGTH = 4;
const MAX_LETTERS_CUT = 3;
/** A paraphrase changes other words, but keeps names. */
const NAME_WEIGHT = 1.4;
/** Besides identifiers: a capital in the middle of a sentence, a word with a digit, a dotted name. */
const NAME = /\b(?:(?=[A-Z])(?<=\w )\w+|[a-zA-Z_]*\d\w*|\w+(?:\.\w+)+)/g;

/** For a synonym, an abbreviation, or an identifier that is found only in pieces. */
const NEAR_CREDIT = 0.9;

/** How much of a word a text has, from 0 to 1. */
export type Credit = (word: string) => number;

/** What a word is worth as evidence, from 0 to 1. */
export type Weight = (word: string) => number;

export class Phrase {
  readonly terms: { term: Term; weight: number }[];
  readonly total: number;
  readonly words: ReadonlySet<string>;
  private readonly weightOf: Weight;
  private readonly credits = new Map<string, number>();

  /** Each term weighs `fading` times what it would in the place before. */
  constructor(text: string, weightOf: Weight, fading = 1) {
    const names = wordsOf(text.match(NAME)?.join(' ') ?? '');
    const distinct = [...new Map(termsOf(text).map((term) => [term.word, term])).values()];
    const weighed = distinct.map((term, at) => {
      const isName = term.parts.length > 1 || names.has(term.word);
      return { term, weight: weightOf(term.word) * (isName ? NAME_WEIGHT : 1) * fading ** at };
    });
    this.terms = weighed.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
    this.total = this.terms.reduce((sum, { weight }) => sum + weight, 0);
    this.words = new Set(this.terms.flatMap(({ term }) => [term.word, ...term.parts]));
    this.weightOf = weightOf;
  }

  readonly credit: Credit = (word) => remember(this.credits, word, () => creditAmongFew(this.words, word));

  /** The share of this phrase's weight that another text has. */
  shareIn(credit: Credit): number {
    const found = this.terms.reduce((sum, { term, weight }) => sum + weight * this.creditOf(term, credit), 0);
    return this.total && found / this.total;
  }

  /** What each word that a text may have would add to its share. */
  searchWeights(): Map<string, number> {
    const weights = new Map<string, number>();
    for (const { term, weight } of this.terms) {
      for (const part of term.parts) weights.set(part, Math.max(weights.get(part) ?? 0, weight / term.parts.length));
      for (const word of [term.word, ...synonymsOf(term.word)]) weights.set(word, weight);
    }
    return weights;
  }

  /** Half of an identifier is worth much less than half. */
  creditOf({ word, parts }: Term, credit: Credit): number {
    let found = 0;
    let total = 0;
    for (const part of parts) {
      found += this.weightOf(part) * credit(part);
      total += this.weightOf(part);
    }
    return Math.max(credit(word), total && NEAR_CREDIT * (found / total) ** 2);
  }
}

export const creditIn = (words: ReadonlySet<string>, word: string): number =>
  words.has(word) ? 1 : synonymsOf(word).some((other) => words.has(other)) ? NEAR_CREDIT : 0;

/** Among a few words, one that is cut short counts too. */
export const creditAmongFew = (words: ReadonlySet<string>, word: string): number =>
  creditIn(words, word) ||
  ([...words].some((other) => abbreviates(other, word) || abbreviates(word, other)) ? NEAR_CREDIT : 0);

/** `cert` for `certificate`, but not `time` for `timer`, nor one number for another. */
const abbreviates = (short: string, long: string): boolean =>
  short.length >= MIN_ABBREVIATION_LENGTH &&
  long.length <= short.length + MAX_LETTERS_CUT &&
  long.startsWith(short) &&
  isSpecific(short) &&
  !/\d$/.test(short);
