// Going through the word index for the stories that fit a phrase, reading no more of the log than need be.
import type { EventEntry } from '../../record/lookup.ts';
import { isVerdict } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { type Story, type Storyteller, storyKey } from '../verdicts/stories.ts';
import { Judge, type Likeness } from './likeness.ts';
import { Phrase } from './phrase.ts';
import { decisionOf, SHELVES, WordIndex } from './word-index.ts';

/** A story's words may be spread over the attempt and its ending, so one event need only have this share of them. */
const CANDIDATE_SHARE = { endings: 0.25, attempts: 0.4 };
/** The likeliest come first, so a shelf is left once this many decisions in a row have been no answer. */
const PATIENCE = 8;
/** A story that is further than this behind the best is most often its neighbour, and no other answer. */
const MARGIN = 0.05;
/** A story is no more alike than its share of the words, or not by more than this. */
const SLACK = 0.2;

export interface Described {
  story: Story;
  /** From 0 to 1. */
  similarity: number;
}

/** A `sure` story is an answer whatever else is found. A `likely` one gives way to a much better one. */
type Fit = 'sure' | 'likely' | undefined;
export type FitOf = (likeness: Likeness, story: Story) => Fit;

interface Judged extends Described {
  fit: Fit;
}

export class Search {
  private readonly index: WordIndex;
  private readonly judge = new Judge();
  private readonly teller: Storyteller;

  constructor(records: Records, teller: Storyteller) {
    this.index = new WordIndex(records);
    this.teller = teller;
  }

  phrase(text: string): Phrase {
    return new Phrase(text, (word) => this.index.weight(word));
  }

  /** The stories that are answers, from up to `limit` decisions of each shelf. */
  run(query: Phrase, limit: number, fitOf: FitOf): Described[] {
    const told = new Map<string, Judged>();
    let best = 0;
    const isAnswer = ({ fit, similarity }: Judged): boolean =>
      fit === 'sure' || (fit === 'likely' && similarity >= best - MARGIN);
    const judged = (story: Story): Judged => {
      const likeness = this.judge.compare(query, story);
      return { story, similarity: likeness.similarity, fit: fitOf(likeness, story) };
    };
    const tell = (entry: EventEntry): Judged[] =>
      this.teller.involving(entry, Math.max(1, limit - told.size)).flatMap((story) => {
        if (told.has(storyKey(story))) return [];
        const row = judged(story);
        told.set(storyKey(story), row);
        if (row.fit) best = Math.max(best, row.similarity);
        return row;
      });

    const weights = query.searchWeights();
    const costly: EventEntry[] = [];
    for (const shelf of SHELVES) {
      const misses = new Set<string>();
      const share = Math.max(CANDIDATE_SHARE[shelf], best - SLACK);
      for (const entry of this.index.heaviest(shelf, weights, share * query.total, limit)) {
        if (!isVerdict(entry.record) && this.index.isBusy(entry.record.entity_path)) {
          costly.push(entry);
          continue;
        }
        const rows = tell(entry);
        if (rows.some(isAnswer)) misses.clear();
        else if (rows.length > 0 && misses.add(decisionOf(entry.record)).size === PATIENCE) break;
      }
    }
    // Their stories are found by reading all that happened to the entity since, so they must be answers by themselves.
    for (const subject of costly)
      if (isAnswer(judged({ subject, outcome: 'active', confidence: 'proximity_low' }))) tell(subject);

    // The files of one commit differ in path and diff, but stand or fall together.
    const answers = new Set([...told.values()].filter(isAnswer).map(({ story }) => decisionIn(story)));
    return [...told.values()].filter(({ story, fit }) => fit && answers.has(decisionIn(story)));
  }
}

/** The same for the rows of one decision, such as the files of one reverted commit. */
export const decisionIn = ({ subject, closer = subject }: Story): string =>
  `${decisionOf(closer.record)} ${subject.record.reasoning}`;
