// How well a description fits a story. It looks both ways: a description that says little must not match everything
// that has its words, and one that says much must still find a verdict of three words.
// The numbers here were fitted to test/bench/description-queries.tsv. Score any change with description-quality.ts.
import { remember } from '../../common/collections.ts';
import type { Event } from '../../record/record.ts';
import type { Story } from '../verdicts/stories.ts';
import { type Credit, creditAmongFew, creditIn, Phrase } from './phrase.ts';
import { codeOf, priorWeight, proseOf } from './word-index.ts';
import { isSpecific, wordsOf } from './words.ts';

const MAX_HEADLINE_LENGTH = 200;
/** What a word counts for outside a headline: in the rest of the reasoning, or in the path or the diff. */
const PROSE_CREDIT = 0.8;
const CODE_CREDIT = 0.5;
/** A reasoning of more words than this, such as a squash's, has many by chance, and each counts for less. */
const USUAL_PROSE_WORDS = 60;
/** Shared words of this weight, some four rare ones, are all the evidence that can be had. */
const FULL_EVIDENCE = 3;
const CLOSE = 0.6;
const NAMED_SHARE = 0.8;
const LEAST_SHARE_OF_A_NAME = 0.25;
/** A search for one word is answered wherever the story has it, the diff included. */
const LEAST_SHARE_OF_ONE_WORD = 0.4;

/**
 * `fading`: a written reason goes on from the idea to its consequences, so each word weighs less than the one before.
 * `covering`: how much of the description the headlines must have, for a match that is not close.
 */
const WRITTEN = { fading: 0.85, covering: 0.72 };
const COMMIT = { fading: 1, covering: 0.9 };

export interface Likeness {
  /** From 0 to 1. */
  similarity: number;
  isClose: boolean;
  /** The description has the entity's name, or all that a written verdict names. */
  isNamed: boolean;
  /** The story has what a search for a few words asks for, whatever it says besides. */
  isCovered: boolean;
}

/** Compares stories with descriptions. Each text is analysed once: the rows of one commit share theirs. */
export class Judge {
  private readonly headlines = new Map<string, Phrase>();
  private readonly wordSets = new Map<string, Set<string>>();

  compare(query: Phrase, { subject, closer = subject }: Story): Likeness {
    const events = closer === subject ? [subject.record] : [subject.record, closer.record];
    const { fading, covering } = isCommit(subject.record) ? COMMIT : WRITTEN;
    const name = nameOf(subject.record);
    const headlines = [name, ...events.map(headlineOf)].map((text) => this.words(text));
    const inHeadlines: Credit = (word) => Math.max(...headlines.map((words) => creditAmongFew(words, word)));
    const inProse = this.creditInAny(events.map(proseOf));
    const proseWords = events.reduce((sum, event) => sum + this.words(proseOf(event)).size, 0);
    const proseCredit = PROSE_CREDIT * Math.min(1, Math.sqrt(USUAL_PROSE_WORDS / proseWords));
    const inCode = this.creditInAny([subject.record.entity_path, ...events.map(codeOf)]);
    const creditAt =
      (prose: number): Credit =>
      (word) =>
        inHeadlines(word) || prose * inProse(word) || CODE_CREDIT * inCode(word);
    const [credit, undiluted] = [creditAt(proseCredit), creditAt(PROSE_CREDIT)];

    const ofName = Math.max(
      // `card` looks like `card_pan` cut short, but does not name that column.
      this.share(name, 1, (word) => creditIn(query.words, word)),
      // A commit's subject is often terse without being a name: "revert workspace change".
      ...events.map((event) => (isCommit(event) ? 0 : this.share(headlineOf(event), WRITTEN.fading, query.credit))),
    );
    const ofHeadline = Math.max(ofName, this.share(headlineOf(subject.record), fading, query.credit));
    const ofQuery = query.shareIn(credit);
    const similarity = (ofQuery + ofHeadline + Math.min(1, (ofQuery * query.total) / FULL_EVIDENCE)) / 3;
    const hasKeywords =
      query.terms.length === 1
        ? query.shareIn(undiluted) >= LEAST_SHARE_OF_ONE_WORD
        : query.terms.every(({ term }) => isSpecific(term.word) && query.creditOf(term, undiluted) >= PROSE_CREDIT);
    return {
      similarity,
      isClose: similarity >= CLOSE,
      isNamed: ofName > NAMED_SHARE && ofQuery >= LEAST_SHARE_OF_A_NAME,
      isCovered: hasKeywords || (ofHeadline > 0 && query.shareIn(inHeadlines) >= covering),
    };
  }

  private creditInAny(texts: string[]): Credit {
    return (word) => Math.max(...texts.map((text) => creditIn(this.words(text), word)));
  }

  /** How much of a headline a description has. One of common words, such as "It broke the build", says nothing. */
  private share(headline: string, fading: number, credit: Credit): number {
    if (![...this.words(headline)].some((word) => credit(word) > 0 && isSpecific(word))) return 0;
    // Asking the log how rare a headline's words are costs many reads, and ranks no better.
    const phrase = remember(this.headlines, `${fading} ${headline}`, () => new Phrase(headline, priorWeight, fading));
    return phrase.shareIn(credit);
  }

  private words(text: string): ReadonlySet<string> {
    return remember(this.wordSets, text, () => wordsOf(text));
  }
}

const isCommit = (event: Event): boolean => Boolean(event.git_commit) && event.change_type !== 'reject';

/** A commit's `Revert "`, `area, area: ` and references to issues, and the line that a host puts on a merge. */
const COMMIT_TAGS =
  /^(?:Merge pull request .*\n\s*|Revert "|\[[^\]]*\] |#\d+ |(?:[\w/()!.-]+, ?){0,4}[\w/()!.-]+: )+|\(?#\d+\)?/g;
const END_OF_SUBJECT = /\.\s|[\n。]| (?:because|since|instead of) /;
const END_OF_CLAUSE = /[;:,]\s|[；：，]| - /;

/** What the reasoning is about: a commit's subject, or the first clause of what someone wrote. */
function headlineOf(event: Event): string {
  const text = (event.reasoning ?? '').slice(0, MAX_HEADLINE_LENGTH).replace(COMMIT_TAGS, '');
  const [subject = ''] = text.split(END_OF_SUBJECT, 1);
  return isCommit(event) ? subject : (subject.split(END_OF_CLAUSE, 1)[0] as string);
}

/** The entity's own name, such as `redis` or `card_pan`. A file or a function is where things are tried, not what. */
function nameOf({ entity_path: path, entity_type: type = 'other' }: Event): string {
  if (/^(?:deps|env)\//.test(path)) return path.slice(path.indexOf('/') + 1);
  // Most events are logged with no type. No file's extension is an identifier of several words.
  if (type === 'other') return /^\w+\.(\w*(?:[a-z]_\w|[a-z][A-Z])\w*)$/.exec(path)?.[1] ?? '';
  const isThing = type === 'dependency' || type === 'env_var' || type === 'column' || type === 'table';
  return isThing ? path.slice(type === 'column' ? path.lastIndexOf('.') + 1 : 0) : '';
}
