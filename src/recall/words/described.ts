// Finding stories by what they were about.
import { remember } from '../../common/collections.ts';
import type { Records } from '../../record/records.ts';
import { newestFirst } from '../../record/sequence.ts';
import { type Story, Storyteller } from '../verdicts/stories.ts';
import type { Phrase } from './phrase.ts';
import { type Described, decisionIn, type FitOf, Search } from './search.ts';
import { commonnessOf, isSpecific } from './words.ts';

const MAX_QUERY_LENGTH = 4096;
const MAX_REQUEST_LENGTH = 16_384;
const MAX_CLAUSES = 100;
/** Decisions taken from each shelf of the word index, unless more rows are wanted. */
const CANDIDATES = 40;
const LEAST_CANDIDATES_FOR_A_CLAUSE = 4;
/** Nobody asked for an answer to a request, so it must be closer. */
const LEAST_FOR_A_REQUEST = 0.63;

/** The stories that a description fits, best first. */
export function describedBy(records: Records, teller: Storyteller, description: string, limit: number): Described[] {
  const search = new Search(records, teller);
  const query = search.phrase(description.slice(0, MAX_QUERY_LENGTH));
  if ([...query.words].every((word) => commonnessOf(word) === 'filler')) return [];
  const lowerCase = description.toLowerCase();
  const found = search.run(query, Math.max(CANDIDATES, 2 * limit), ({ isClose, isNamed, isCovered }, story) => {
    if (isNamed || (isCovered && query.terms.length === 1) || quotes(story, lowerCase)) return 'sure';
    return isClose || isCovered ? 'likely' : undefined;
  });
  return shareOut(byDecision(found), limit);
}

/** The standing verdicts that some clause of a request clearly matches, best first, one story for each decision. */
export function clearlyRequested(records: Records, request: string, limit: number): Described[] {
  const search = new Search(records, new Storyteller(records, { floor: 'exact', window: 0 }));
  const clauses = [...new Set(clausesOf(request))]
    .map((clause) => search.phrase(clause))
    .filter(({ words }) => [...words].some(isSpecific))
    .slice(0, MAX_CLAUSES);
  const each = Math.max(LEAST_CANDIDATES_FOR_A_CLAUSE, Math.ceil(CANDIDATES / clauses.length));
  const fitTo = ({ terms }: Phrase): FitOf => {
    // One word in a list of chores asks for nothing in particular.
    const saysEnough = terms.filter(({ term }) => commonnessOf(term.word) !== 'filler').length > 1;
    return ({ isNamed, similarity }, story) => {
      if (story.superseder) return undefined;
      return isNamed ? 'sure' : saysEnough && similarity >= LEAST_FOR_A_REQUEST ? 'likely' : undefined;
    };
  };
  return byDecision(clauses.flatMap((clause) => search.run(clause, each, fitTo(clause))))
    .slice(0, limit)
    .map(([best]) => best as Described);
}

/** Whether a story has the text letter for letter, whatever its case. */
const quotes = ({ subject, closer = subject }: Story, lowerCase: string): boolean =>
  [subject.record, closer.record].some(({ entity_path, reasoning, diff }) =>
    [entity_path, reasoning, diff].some((text) => text?.toLowerCase().includes(lowerCase)),
  );

/** Code and logs that are pasted between fences are not what is being asked for. */
function clausesOf(request: string): string[] {
  const prose = request.split('```').filter((_, at) => at % 2 === 0);
  return prose
    .join('\n')
    .slice(0, MAX_REQUEST_LENGTH)
    .split(/[.?!;,]\s|[\n。？！，]| (?:so|because|but|since|and then) /);
}

/** Groups and their rows come best first. */
function byDecision(found: Described[]): Described[][] {
  const groups = new Map<string, Described[]>();
  const bestFirst = (a: Described, b: Described): number =>
    b.similarity - a.similarity || newestFirst(a.story.subject, b.story.subject);
  for (const described of found.toSorted(bestFirst)) {
    remember(groups, decisionIn(described.story), () => []).push(described);
  }
  return [...groups.values()];
}

/** Every group gets a row before any gets a second. */
function shareOut(groups: Described[][], limit: number): Described[] {
  const turns = groups.flatMap((group) => group.map((described, turn) => ({ described, turn })));
  const kept = new Set(turns.toSorted((a, b) => a.turn - b.turn).slice(0, limit));
  return turns.filter((entry) => kept.has(entry)).map(({ described }) => described);
}
