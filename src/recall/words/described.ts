// Finding stories by what they were about.
import { remember } from '../../common/collections.ts';
import { type Event, isDeletion } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { newestFirst } from '../../record/sequence.ts';
import { type Story, Storyteller, storyKey } from '../verdicts/stories.ts';
import { aliasesOf } from './aliases.ts';
import { Account, LEAST_SHARE, type Likeness, type Phrase, Texts } from './likeness.ts';
import { decisionOf, proseOf, WordIndex } from './word-index.ts';
import { commonnessOf, wordsOf } from './words.ts';

const MAX_QUERY_LENGTH = 4096;
const MAX_REQUEST_LENGTH = 16_384;
const MAX_CLAUSES = 100;
/** Decisions taken from each shelf of the word index, unless more rows are wanted. */
const CANDIDATES = 40;
const LEAST_CANDIDATES_FOR_A_CLAUSE = 4;
/** A story's words may be spread over the attempt and its ending, so one event need not reach the threshold. */
const CANDIDATE_SHARE = 0.25;
/** Finding what a deletion ended reads its entity's later events. On a busy one, its prose must have this much of the query. */
const DELETION_SHARE = 0.75;
const NEAR_THE_BEST = 0.88;

export interface Described {
  story: Story;
  /** From 0 to 1. */
  similarity: number;
}

const similarityOf = ({ ofQuery, ofHeadline }: Likeness): number => 0.6 * ofQuery + 0.4 * ofHeadline;

// The thresholds below were set on the tuning part of test/bench/description-queries.tsv.

function fitsDescription(likeness: Likeness, query: Phrase): boolean {
  const { ofQuery, isNamed, shared, specific } = likeness;
  if (query.terms.length === 1) return ofQuery >= 0.4;
  if (ofQuery >= 0.95) return true;
  if (specific === 0 || ofQuery < 0.3) return false;
  if (ofQuery >= 0.75 && query.total >= 0.95 && !likeness.namesDiffer) return true;
  return shared === 1 ? isNamed : similarityOf(likeness) >= leastSimilarity(likeness);
}

/** Neighbouring decisions share words too. The more a story looks like a neighbour, the closer it must be. */
function leastSimilarity({ isNamed, specific, sharesPair, namesDiffer }: Likeness): number {
  if (isNamed) return 0.5;
  if (namesDiffer) return 0.7;
  return specific > 1 || sharesPair ? 0.52 : 0.6;
}

/** Beside a better match, a story is most often its neighbour. These are the signs that it is another answer. */
const rivals = (likeness: Likeness, best: Likeness): boolean =>
  likeness.isNamed ||
  similarityOf(likeness) >= NEAR_THE_BEST * similarityOf(best) ||
  (likeness.ofQuery >= NEAR_THE_BEST * best.ofQuery && likeness.ofHeadline >= 0.5);

function fitsRequest(likeness: Likeness): boolean {
  const { ofQuery, ofHeadline, isNamed, shared, specific } = likeness;
  if (specific === 0) return false;
  if (shared === 1) return isNamed && ofQuery >= 0.3;
  if (ofHeadline >= 0.8 && ofQuery >= LEAST_SHARE) return true;
  return ofHeadline >= 0.4 && similarityOf(likeness) >= Math.max(0.58, leastSimilarity(likeness));
}

/** Whether a story has the text letter for letter, whatever its case. */
const quotes = ({ subject, closer = subject }: Story, lowerCase: string): boolean =>
  [subject.record, closer.record].some(({ entity_path, reasoning, diff }) =>
    [entity_path, reasoning, diff].some((text) => text?.toLowerCase().includes(lowerCase)),
  );

/** The stories that a description fits, best first. */
export function describedBy(records: Records, teller: Storyteller, description: string, limit: number): Described[] {
  const index = new WordIndex(records);
  const texts = new Texts(index);
  const query = texts.phrase(description.slice(0, MAX_QUERY_LENGTH));
  if (query.words.every((word) => commonnessOf(word) === 'filler')) return [];
  const words = description.toLowerCase();
  const stories = candidates(index, teller, query, Math.max(CANDIDATES, 2 * limit));
  const fitting = stories.flatMap((story) => {
    const likeness = new Account(story, texts).compare(query);
    const fits = fitsDescription(likeness, query) || quotes(story, words);
    return fits ? { story, likeness, similarity: similarityOf(likeness) } : [];
  });
  const groups = byDecision(fitting);
  const best = groups[0]?.[0];
  if (!best) return [];
  const kept = groups.filter((group) =>
    group.some(
      ({ story, likeness }) => query.terms.length === 1 || rivals(likeness, best.likeness) || quotes(story, words),
    ),
  );
  return shareOut(kept, limit).map(({ story, similarity }) => ({ story, similarity }));
}

/** The standing verdicts that some clause of a request clearly matches, best first, one story for each decision. */
export function clearlyRequested(records: Records, request: string, limit: number): Described[] {
  const index = new WordIndex(records);
  const texts = new Texts(index);
  const teller = new Storyteller(records, { floor: 'exact', window: 0 });
  const clauses = clausesOf(request)
    .map((clause) => texts.phrase(clause))
    .filter(({ words }) => words.some((word) => commonnessOf(word) === 'specific'))
    .slice(0, MAX_CLAUSES);
  const each = Math.max(LEAST_CANDIDATES_FOR_A_CLAUSE, Math.ceil(CANDIDATES / clauses.length));
  const fitting = [...new Set(clauses)].flatMap((clause) =>
    candidates(index, teller, clause, each).flatMap((story) => {
      const likeness = story.superseder ? undefined : new Account(story, texts).compare(clause);
      return likeness && fitsRequest(likeness) ? { story, similarity: similarityOf(likeness) } : [];
    }),
  );
  return byDecision(fitting)
    .slice(0, limit)
    .map(([best]) => best as Described);
}

/** Code and logs that are pasted between fences are not what is being asked for. */
function clausesOf(request: string): string[] {
  const prose = request.split('```').filter((_, at) => at % 2 === 0);
  return prose
    .join('\n')
    .slice(0, MAX_REQUEST_LENGTH)
    .split(/[.?!;,]\s|[\n。？！，]| (?:so|because|but|since|and then) /);
}

function candidates(index: WordIndex, teller: Storyteller, query: Phrase, limit: number): Story[] {
  const weights = new Map<string, number>();
  for (const { term, weight } of query.terms) {
    for (const part of term.parts) weights.set(part, Math.max(weights.get(part) ?? 0, weight / term.parts.length));
    for (const word of [term.word, ...aliasesOf(term.word)]) weights.set(word, weight);
  }
  const stories = new Map<string, Story>();
  for (const entry of index.heaviest(weights, CANDIDATE_SHARE * query.total, limit)) {
    const { record } = entry;
    if (isDeletion(record) && index.isBusy(record.entity_path) && ownShare(record, query) < DELETION_SHARE) continue;
    for (const story of teller.involving(entry, Math.max(1, limit - stories.size))) stories.set(storyKey(story), story);
  }
  return [...stories.values()];
}

function ownShare(event: Event, query: Phrase): number {
  const words = wordsOf(proseOf(event));
  return query.shareIn((word) => Number([word, ...aliasesOf(word)].some((name) => words.has(name))));
}

/** Groups the rows of one decision, such as the files of one reverted commit. Groups and rows come best first. */
function byDecision<T extends Described>(found: T[]): T[][] {
  const groups = new Map<string, T[]>();
  const bestFirst = (a: Described, b: Described): number =>
    b.similarity - a.similarity || newestFirst(a.story.subject, b.story.subject);
  for (const described of found.toSorted(bestFirst)) {
    const { subject, closer = subject } = described.story;
    remember(groups, `${decisionOf(closer.record)} ${subject.record.reasoning}`, () => []).push(described);
  }
  return [...groups.values()];
}

/** Every group gets a row before any gets a second. */
function shareOut(groups: Described[][], limit: number): Described[] {
  const turns = groups.flatMap((group) => group.map((described, turn) => ({ described, turn })));
  const kept = new Set(turns.toSorted((a, b) => a.turn - b.turn).slice(0, limit));
  return turns.filter((entry) => kept.has(entry)).map(({ described }) => described);
}
