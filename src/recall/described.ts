// Finding stories by what they were about.
import type { Records } from '../record/records.ts';
import { newestFirst, remember } from '../record/sequence.ts';
import { Comparer, type Likeness, type Phrase } from './likeness.ts';
import { type Story, Storyteller, storyKey } from './stories.ts';
import { WordIndex } from './word-index.ts';

const MAX_QUERY_LENGTH = 4096;
const MAX_REQUEST_LENGTH = 16_384;
const MAX_SENTENCES = 60;
const MAX_LOOKED_UP_WORDS = 64;
/** Events read from each shelf of the word index, unless more rows are wanted. */
const CANDIDATES = 150;
/** A story's words may be spread over the attempt and its ending, so one event need not reach the threshold. */
const CANDIDATE_SHARE = 0.25;

export interface Described {
  story: Story;
  /** From 0 to 1. */
  similarity: number;
}

const similarityOf = ({ ofQuery, ofHeadline }: Likeness): number => 0.6 * ofQuery + 0.4 * ofHeadline;

function fitsDescription(likeness: Likeness, query: Phrase): boolean {
  const { ofQuery, ofHeadline, shared, specific } = likeness;
  if (query.terms.length === 1) return ofQuery >= 0.4;
  if (ofQuery >= 0.78 && shared > 0) return true;
  return specific > 0 && (shared > 1 || ofHeadline > 0.8) && ofQuery >= 0.3 && similarityOf(likeness) >= 0.48;
}

function fitsRequest({ ofQuery, ofHeadline, shared, specific }: Likeness): boolean {
  if (specific === 0) return false;
  if (shared === 1) return ofHeadline > 0.8 && ofQuery >= 0.35;
  return (ofHeadline >= 0.7 && ofQuery >= 0.2) || (ofHeadline >= 0.45 && ofQuery >= 0.6);
}

/** The stories that a description fits, best first. */
export function describedBy(records: Records, teller: Storyteller, description: string, limit: number): Described[] {
  const index = new WordIndex(records);
  const comparer = new Comparer(index);
  const query = comparer.phrase(description.slice(0, MAX_QUERY_LENGTH));
  const stories = candidates(index, teller, [query], CANDIDATE_SHARE * query.total, Math.max(CANDIDATES, 2 * limit));
  const fitting = stories.flatMap((story) => {
    const likeness = comparer.compare(query, story);
    return fitsDescription(likeness, query) ? { story, similarity: similarityOf(likeness) } : [];
  });
  return shareOut(byDecision(fitting), limit);
}

/** The standing verdicts that some sentence of a request clearly matches, best first, one story for each decision. */
export function clearlyRequested(records: Records, request: string, limit: number): Described[] {
  const index = new WordIndex(records);
  const comparer = new Comparer(index);
  // Pasted code and logs are not what is being asked for.
  const prose = request
    .split('```')
    .filter((_, at) => at % 2 === 0)
    .join('\n')
    .slice(0, MAX_REQUEST_LENGTH);
  const sentences = prose
    .split(/[.?!;]\s|[\n。？！]/)
    .map((sentence) => comparer.phrase(sentence))
    .filter(({ total }) => total > 0)
    .slice(0, MAX_SENTENCES);
  const teller = new Storyteller(records, { floor: 'exact', window: 0 });
  const minimum = CANDIDATE_SHARE * Math.min(...sentences.map(({ total }) => total));
  const standing = candidates(index, teller, sentences, minimum, CANDIDATES).filter(({ superseder }) => !superseder);
  const fitting = standing.flatMap((story) => {
    const fits = sentences.map((sentence) => comparer.compare(sentence, story)).filter(fitsRequest);
    return fits.length > 0 ? { story, similarity: Math.max(...fits.map(similarityOf)) } : [];
  });
  return byDecision(fitting)
    .slice(0, limit)
    .map(([best]) => best as Described);
}

function candidates(index: WordIndex, teller: Storyteller, phrases: Phrase[], minimum: number, limit: number): Story[] {
  const weights = new Map<string, number>();
  for (const { term, weight } of phrases.flatMap(({ terms }) => terms)) {
    for (const part of term.parts) weights.set(part, Math.max(weights.get(part) ?? 0, weight / term.parts.length));
    weights.set(term.word, weight);
  }
  const heaviest = new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_LOOKED_UP_WORDS));
  const stories = new Map<string, Story>();
  for (const entry of weights.size > 0 ? index.heaviest(heaviest, minimum, limit) : []) {
    for (const story of teller.involving(entry, Math.max(1, limit - stories.size))) stories.set(storyKey(story), story);
  }
  return [...stories.values()];
}

/** Groups the rows of one decision, such as the files of one reverted commit. Groups and rows come best first. */
function byDecision(found: Described[]): Described[][] {
  const groups = new Map<string, Described[]>();
  for (const described of found.sort(
    (a, b) => b.similarity - a.similarity || newestFirst(a.story.subject, b.story.subject),
  )) {
    const { subject, closer = subject } = described.story;
    const { git_commit: commit = '', reasoning = '' } = closer.record;
    remember(groups, `${commit} ${reasoning} ${subject.record.reasoning}`, () => []).push(described);
  }
  return [...groups.values()];
}

/** Every group gets a row before any gets a second. */
function shareOut(groups: Described[][], limit: number): Described[] {
  const turns = groups.flatMap((group) => group.map((described, turn) => ({ described, turn })));
  const kept = new Set(turns.toSorted((a, b) => a.turn - b.turn).slice(0, limit));
  return turns.filter((entry) => kept.has(entry)).map(({ described }) => described);
}
