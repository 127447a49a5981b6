// How well a description fits a story. It looks both ways: a description that says little must not match everything
// that has its words, and one that says much must still find a verdict of three words.
import { remember } from '../../common/collections.ts';
import type { Event } from '../../record/record.ts';
import type { Story } from '../verdicts/stories.ts';
import { aliasesOf } from './aliases.ts';
import { codeOf, proseOf, type WordIndex } from './word-index.ts';
import { commonnessOf, type Term, termsOf, wordsOf } from './words.ts';

const MAX_TERMS = 48;
const MAX_HEADLINE_LENGTH = 200;
/** What a word counts for, by where the story has it. In a headline it counts in full. */
const CREDITS = { prose: 0.8, path: 0.7, code: 0.45 };
/** For an alias, an abbreviation, or an identifier that is found only in pieces. */
const NEAR_CREDIT = 0.85;
const MIN_ABBREVIATION_LENGTH = 4;
const MAX_LETTERS_CUT = 3;
/** Two texts seldom have a whole identifier in common by chance. */
const IDENTIFIER_BOOST = 1.5;
const NAMED_SHARE = 0.8;
/** A commit's subject that weighs less, such as "revert workspace change", cannot be had in full. */
const LEAST_SUBJECT_WEIGHT = 1;
/** A capital in the middle of a sentence, or a dotted name such as `tsconfig.json`. */
const PROPER_NOUN = /\b(?:(?=[A-Z])(?<=\b[a-z]+ )\w+|\w+(?:\.\w+)+)/g;

/** A story that has less of a description than this is not compared further. */
export const LEAST_SHARE = 0.2;

/** How much of a word a text has, from 0 to 1. */
type Credit = (word: string) => number;

export interface Likeness {
  /** The share of the description's weight that the story has. */
  ofQuery: number;
  /** The share of the story's headline that the description has. */
  ofHeadline: number;
  /** The description has all of the entity's name, or of what a verdict that is no commit message names. */
  isNamed: boolean;
  /** How many of the description's words the story's prose and path have, fillers aside. */
  shared: number;
  /** How many of those are not common words. */
  specific: number;
  /** Two words stand side by side in both the description and a headline. */
  sharesPair: boolean;
  /** The description and a headline each have a name that the other side lacks, as with Linux and Windows. */
  namesDiffer: boolean;
}

/** A short text, with a weight on each term. */
export class Phrase {
  readonly terms: { term: Term; weight: number }[];
  readonly total: number;
  readonly words: readonly string[];
  /** Each two neighbouring words, stop words and fillers aside. */
  readonly pairs: readonly string[];
  /** Identifiers and proper nouns. A paraphrase changes other words, but keeps these. */
  readonly names: readonly Term[];
  private readonly index: WordIndex;
  private readonly credits = new Map<string, number>();

  constructor(text: string, index: WordIndex) {
    const inOrder = termsOf(text);
    const distinct = [...new Map(inOrder.map((term) => [term.word, term])).values()];
    const weighed = distinct.map((term) => ({ term, weight: weightOf(term, index) }));
    this.terms = weighed.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
    this.total = this.terms.reduce((sum, { weight }) => sum + weight, 0);
    this.words = this.terms.flatMap(({ term }) => [term.word, ...term.parts]);
    const telling = inOrder.map(({ word }) => word).filter((word) => commonnessOf(word) !== 'filler');
    this.pairs = telling.slice(1, MAX_TERMS).map((word, at) => `${telling[at]} ${word}`);
    const properNouns = wordsOf(text.match(PROPER_NOUN)?.join(' ') ?? '');
    this.names = distinct.filter(
      (term) => commonnessOf(term.word) === 'specific' && (term.parts.length > 1 || properNouns.has(term.word)),
    );
    this.index = index;
  }

  readonly credit: Credit = (word) => remember(this.credits, word, () => creditAmong(this.words, word));

  /** The share of this phrase that another text has. */
  shareIn(credit: Credit): number {
    let found = 0;
    let total = 0;
    for (const { term, weight } of this.terms) {
      const whole = credit(term.word);
      const boosted = term.parts.length > 1 && whole > CREDITS.code ? IDENTIFIER_BOOST * weight : weight;
      found += boosted * Math.max(whole, NEAR_CREDIT * this.shareOfParts(term, credit) ** 2);
      total += boosted;
    }
    return total && found / total;
  }

  /** Whether another text has no trace of one of this phrase's names. */
  hasNameBeyond(credit: Credit): boolean {
    return this.names.some((name) => credit(name.word) === 0 && this.shareOfParts(name, credit) < CREDITS.code);
  }

  private shareOfParts({ parts }: Term, credit: Credit): number {
    let found = 0;
    let total = 0;
    for (const part of parts) {
      found += this.index.weight(part) * credit(part);
      total += this.index.weight(part);
    }
    return total && found / total;
  }
}

/** An identifier of several words says more than one word. */
function weightOf({ word, parts }: Term, index: WordIndex): number {
  const pieces = parts.reduce((sum, part) => sum + index.weight(part), 0);
  return Math.max(index.weight(word), Math.min(1, 0.7 * pieces));
}

function creditAmong(words: readonly string[], word: string): number {
  if (words.includes(word)) return 1;
  const aliases = aliasesOf(word);
  const isNear = (other: string): boolean =>
    aliases.includes(other) || abbreviates(other, word) || abbreviates(word, other);
  return words.some(isNear) ? NEAR_CREDIT : 0;
}

/** `cert` for `certificate`, but not `time` for `timer`, nor one number for another. */
const abbreviates = (short: string, long: string): boolean =>
  short.length >= MIN_ABBREVIATION_LENGTH &&
  long.length <= short.length + MAX_LETTERS_CUT &&
  long.startsWith(short) &&
  commonnessOf(short) === 'specific' &&
  !/\d$/.test(short);

/** What a story says. */
export class Account {
  private readonly headlines: string[];
  private readonly names: string[];
  private readonly fields: { words: ReadonlySet<string>; credit: number }[];
  private readonly texts: Texts;

  constructor({ subject, closer }: Story, texts: Texts) {
    const events = closer && closer !== subject ? [subject.record, closer.record] : [subject.record];
    const field = (text: string, credit: number) => ({ words: texts.words(text), credit });
    // A commit's subject is often terse without being a name: "revert workspace change".
    const isCommit = (event: Event): boolean => Boolean(event.git_commit) && event.change_type !== 'reject';
    this.names = [nameOf(subject.record), ...events.filter((event) => !isCommit(event)).map(headlineOf)];
    this.headlines = [...this.names, ...events.filter(isCommit).map(headlineOf)];
    this.fields = [
      ...events.map((event) => field(proseOf(event), CREDITS.prose)),
      field(subject.record.entity_path, CREDITS.path),
      ...events.map((event) => field(codeOf(event), CREDITS.code)),
    ];
    this.texts = texts;
  }

  compare(query: Phrase): Likeness {
    const headlineWords = this.headlines.flatMap((headline) => [...this.texts.words(headline)]);
    const credits = new Map<string, number>();
    const credit: Credit = (word) =>
      remember(credits, word, () => Math.max(creditAmong(headlineWords, word), this.creditInFields(word)));
    const shared = query.terms
      .flatMap(({ term }) => (term.parts.length > 1 && aliasesOf(term.word).length === 0 ? term.parts : term.word))
      .filter((word) => credit(word) > CREDITS.code)
      .map(commonnessOf);
    const ofQuery = query.shareIn(credit);
    const headlines = ofQuery >= LEAST_SHARE ? this.headlines.filter((text) => this.tells(text, query)) : [];
    const phrases = headlines.map((text) => this.texts.phrase(text));
    let ofHeadline = 0;
    let isNamed = false;
    for (const [at, phrase] of phrases.entries()) {
      const share = phrase.shareIn(query.credit);
      const isName = this.names.includes(headlines[at] as string);
      ofHeadline = Math.max(ofHeadline, isName ? share : share * Math.min(1, phrase.total / LEAST_SUBJECT_WEIGHT));
      isNamed ||= isName && share > NAMED_SHARE;
    }
    return {
      ofQuery,
      ofHeadline,
      isNamed,
      shared: shared.filter((commonness) => commonness !== 'filler').length,
      specific: shared.filter((commonness) => commonness === 'specific').length,
      sharesPair: phrases.some(({ pairs }) => pairs.some((pair) => query.pairs.includes(pair))),
      namesDiffer: query.hasNameBeyond(credit) && phrases.some((phrase) => phrase.hasNameBeyond(query.credit)),
    };
  }

  private creditInFields(word: string): number {
    const aliases = aliasesOf(word);
    for (const { words, credit } of this.fields) {
      if (words.has(word)) return credit;
      if (aliases.some((alias) => words.has(alias))) return NEAR_CREDIT * credit;
    }
    return 0;
  }

  /** A headline such as "It broke the build" is had in full by many a query, and says nothing. */
  private tells(headline: string, query: Phrase): boolean {
    // `card` looks like `card_pan` cut short, but does not name that column.
    const [name] = headline === this.names[0] && /^\w+$/.test(headline) ? termsOf(headline) : [];
    const has = (word: string): boolean => query.words.includes(word);
    if (name && name.parts.length > 1 && !has(name.word) && !name.parts.every(has)) return false;
    const isTelling = (word: string): boolean => query.credit(word) > 0 && commonnessOf(word) === 'specific';
    return [...this.texts.words(headline)].some(isTelling);
  }
}

/** The texts of one search, each analysed once: the rows of one commit share theirs. */
export class Texts {
  private readonly index: WordIndex;
  private readonly phrases = new Map<string, Phrase>();
  private readonly wordSets = new Map<string, Set<string>>();

  constructor(index: WordIndex) {
    this.index = index;
  }

  phrase(text: string): Phrase {
    return remember(this.phrases, text, () => new Phrase(text, this.index));
  }

  words(text: string): ReadonlySet<string> {
    return remember(this.wordSets, text, () => wordsOf(text));
  }
}

/** A commit's `Revert "`, `area, area: ` and references to issues. */
const COMMIT_TAGS = /^(?:Revert "|\[[^\]]*\] |#\d+ |(?:[\w/()!-]+, ?){0,4}[\w/()!-]+: )+|\(?#\d+\)?/g;

/** What the reasoning is about: its first clause. */
function headlineOf({ reasoning = '' }: Event): string {
  const line = reasoning.slice(0, MAX_HEADLINE_LENGTH).replace(COMMIT_TAGS, '');
  return line.split(/[.;:,](?:\s|$)|[\n。；：，]| because | since | instead of | - /, 1)[0] ?? '';
}

/** The entity's own name, such as `redis` or `card_pan`. A file or a function is where things are tried, not what. */
function nameOf({ entity_path: path, entity_type: type = 'other' }: Event): string {
  if (/^(?:deps|env)\//.test(path)) return path.slice(path.indexOf('/') + 1);
  // Most events are logged with no type. No file's extension is an identifier of several words.
  if (type === 'other') return /^\w+\.(\w*(?:[a-z]_\w|[a-z][A-Z])\w*)$/.exec(path)?.[1] ?? '';
  const isThing = type === 'dependency' || type === 'env_var' || type === 'column' || type === 'table';
  return isThing ? path.slice(type === 'column' ? path.lastIndexOf('.') + 1 : 0) : '';
}
