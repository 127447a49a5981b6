// How well a description fits a story. It looks both ways: a description that says little must not match everything
// that has its words, and one that says much must still find a verdict of three words.
import type { Event } from '../record/record.ts';
import { remember } from '../record/sequence.ts';
import type { Story } from './stories.ts';
import { codeOf, proseOf, type WordIndex } from './word-index.ts';
import { commonnessOf, type Term, termsOf, wordsOf } from './words.ts';

const MAX_TERMS = 48;
const MAX_HEADLINE_LENGTH = 200;
/** What a word counts for, by where the story has it. In a headline it counts in full. */
const CREDITS = { prose: 0.8, path: 0.7, code: 0.45 };
/** An identifier that is found only in pieces. */
const PIECES_CREDIT = 0.9;

export interface Likeness {
  /** The share of the description's weight that the story has. */
  ofQuery: number;
  /** The share of the story's headline that the description has. */
  ofHeadline: number;
  /** How many of the description's words the story's prose and path have, fillers aside. */
  shared: number;
  /** How many of those are not common words. */
  specific: number;
}

/** Some terms, each weighed. */
export class Phrase {
  readonly terms: { term: Term; weight: number }[];
  readonly words: ReadonlySet<string>;
  readonly total: number;
  private readonly index: WordIndex;

  constructor(text: string, index: WordIndex) {
    const distinct = [...new Map(termsOf(text).map((term) => [term.word, term])).values()];
    const weighed = distinct.map((term) => ({ term, weight: weightOf(term, index) }));
    this.terms = weighed.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
    this.words = wordsOf(text);
    this.total = this.terms.reduce((sum, { weight }) => sum + weight, 0);
    this.index = index;
  }

  /** The share of this phrase that another text has, given the credit that it gives each word. */
  shareIn(credit: (word: string) => number): number {
    let found = 0;
    for (const { term, weight } of this.terms) {
      let ofPieces = 0;
      let pieces = 0;
      for (const part of term.parts) {
        pieces += this.index.weight(part);
        ofPieces += this.index.weight(part) * credit(part);
      }
      found += weight * Math.max(credit(term.word), pieces && PIECES_CREDIT * (ofPieces / pieces) ** 2);
    }
    return this.total && found / this.total;
  }
}

/** An identifier of several words says more than one word. */
function weightOf({ word, parts }: Term, index: WordIndex): number {
  const pieces = parts.reduce((sum, part) => sum + index.weight(part), 0);
  return Math.max(index.weight(word), Math.min(1.5, 0.8 * pieces));
}

/** Compares descriptions with stories. The rows of one commit share their text, which is read once. */
export class Comparer {
  private readonly index: WordIndex;
  private readonly phrases = new Map<string, Phrase>();
  private readonly wordSets = new Map<string, Set<string>>();

  constructor(index: WordIndex) {
    this.index = index;
  }

  phrase(text: string): Phrase {
    return remember(this.phrases, text, () => new Phrase(text, this.index));
  }

  compare(query: Phrase, { subject, closer }: Story): Likeness {
    const events = closer && closer !== subject ? [subject.record, closer.record] : [subject.record];
    const headlines = [...events.map(headlineOf), nameOf(subject.record)];
    const field = (texts: string[], credit: number): [Set<string>, number][] =>
      texts.map((text) => [remember(this.wordSets, text, () => wordsOf(text)), credit]);
    const fields = [
      ...field(headlines, 1),
      ...field(events.map(proseOf), CREDITS.prose),
      ...field([subject.record.entity_path], CREDITS.path),
      ...field(events.map(codeOf), CREDITS.code),
    ];
    const credit = (word: string): number => fields.find(([words]) => words.has(word))?.[1] ?? 0;
    const shared = query.terms
      .flatMap(({ term }) => (term.parts.length > 1 ? term.parts : term.word))
      .filter((word) => credit(word) > CREDITS.code)
      .map(commonnessOf);
    const inQuery = (word: string): number => Number(query.words.has(word));
    const telling = headlines.filter((headline) =>
      termsOf(headline).some(({ word }) => query.words.has(word) && commonnessOf(word) === 'specific'),
    );
    return {
      ofQuery: query.shareIn(credit),
      ofHeadline: Math.max(0, ...telling.map((headline) => this.phrase(headline).shareIn(inQuery))),
      shared: shared.filter((commonness) => commonness !== 'filler').length,
      specific: shared.filter((commonness) => commonness === 'specific').length,
    };
  }
}

/** What the reasoning is about: its first clause, less a commit's `Revert "area: ` and `(#123)`. */
function headlineOf({ reasoning = '' }: Event): string {
  const line = reasoning.slice(0, MAX_HEADLINE_LENGTH).replace(/^(?:Revert "|[\w,/()!-]+: )+|\(#\d+\)/g, '');
  return line.split(/[.;:](?:\s|$)|[\n。；：]| because | since | - /, 1)[0] ?? '';
}

/** The entity's own name, such as `redis` or `card_pan`. A file or a function is where things are tried, not what. */
function nameOf({ entity_path: path, entity_type: type = 'other' }: Event): string {
  if (/^(?:deps|env)\//.test(path)) return path.slice(path.indexOf('/') + 1);
  const isThing = type === 'dependency' || type === 'env_var' || type === 'column' || type === 'table';
  return isThing ? path.slice(type === 'column' ? path.lastIndexOf('.') + 1 : 0) : '';
}
