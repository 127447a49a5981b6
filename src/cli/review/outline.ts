// What a review says, in words. The terminal, the comment and the annotations each lay this out in their own way.
import { groupBy, remember } from '../../common/collections.ts';
import { counted, someOf } from '../../common/wording.ts';
import type { EventRow } from '../../recall/rows.ts';
import { shortId } from '../../record/record.ts';
import { dateIn } from '../../record/time.ts';
import type { Clash } from '../../review/clashes.ts';
import type { Loss } from '../../review/losses.ts';
import type { Reopening, Review } from '../../review/review.ts';
import { PATH_WIDTH, reasonOf, shortCommit } from '../record/event-lines.ts';
import { oneLine } from '../style.ts';
import { supersedeCommands } from './supersede-commands.ts';

export interface Section {
  kind: 'lost' | 'defied' | 'reopened' | 'fired' | 'added' | 'imported' | 'tombstoned' | 'nearby' | 'unlogged';
  title: string;
  count: number;
  /** Only those that are asked for are put into words: an import may add a hundred thousand. */
  items(limit?: number): Item[];
  /** The next step. */
  advice?: string;
}

export interface Item {
  head: string;
  details: [name: string, text: string][];
  /** Commands that settle it. They hold recorded text, and no control character. */
  commands?: string[];
}

/** Sets off one line of recorded text. Everything that is not Selvedge's own wording passes through it. */
export type Quote = (line: string) => string;

export const BASE_OPTION = { '--base <rev>': 'What the branch is to be merged into (default: the default branch)' };

const REASON_WIDTH = 600;
const MAX_NAMED = 6;
const OUTCOMES: Record<string, string> = { reject: 'Rejected', revert: 'Reverted' };
const BY_REVERT = ' (by a revert, which passes)';

/** The sections that have something to say, the gravest first. */
export function outline(review: Partial<Review>, quote: Quote): Section[] {
  const { lost = [], defied = [], reopened = [], fired = [], added = [], nearby = [] } = review;
  const { tombstoned = [], unlogged = [], imported = 0 } = review;
  const words = new Wording(quote);
  const listing = (names: string[]): Item => ({ head: words.names(names), details: [] });
  const reopenings = alike(reopened, ({ supersede, verdict }) => [supersede.reasoning, verdict?.reasoning]);
  const decisions = alike(added, (row) => [row.change_type, row.reasoning, ...termsOf(row)]);
  return [
    {
      ...section('lost', 'Records lost or altered', lost, (loss) => words.loss(loss)),
      advice: lost.every(({ by_revert }) => by_revert) ? 'The next write restores them.' : 'Run: selvedge repair',
    },
    {
      ...section('defied', 'Goes against a standing verdict', defied, (clash) => words.clash(clash, defied)),
      advice: 'Change the code or, if the reason no longer holds, supersede the verdict and commit the record.',
    },
    section('reopened', 'Re-opened', reopenings, (group) => words.reopening(group)),
    section('fired', 'Conditions that this change fires', fired, (row) =>
      words.decision([row], [['now', words.reason(row.stale_reason)]]),
    ),
    section('added', 'Decisions', decisions, (rows) => words.decision(rows)),
    section('imported', 'Imported', imported > 0 ? [imported] : [], (count) => ({
      head: `${counted(count, 'record')} from git's history`,
      details: [],
    })),
    section('tombstoned', 'Pruned or redacted', tombstoned, (id) => listing([shortId(id)])),
    section('nearby', 'Verdicts on what it touches', nearby, (clash) => words.clash(clash, defied)),
    {
      ...section('unlogged', 'Changed with no record', unlogged, (path) => listing([path])),
      advice: 'Record why with: selvedge log PATH modify -r "why"',
    },
  ].filter(({ count }) => count > 0);
}

function section<T>(kind: Section['kind'], title: string, things: readonly T[], word: (thing: T) => Item): Section {
  const worded = new Map<T, Item>();
  const items = (limit?: number) => things.slice(0, limit).map((thing) => remember(worded, thing, () => word(thing)));
  return { kind, title, count: things.length, items };
}

class Wording {
  private readonly quote: Quote;

  constructor(quote: Quote) {
    this.quote = quote;
  }

  loss({ status, id, change_type, entity_path, reasoning, by_revert }: Loss): Item {
    if (status === 'damaged') return { head: reasoning, details: [] };
    const what = this.names([[change_type, entity_path].join(' '), shortId(id)]);
    return {
      head: `${status === 'lost' ? 'Lost' : 'Altered'}${by_revert ? BY_REVERT : ''}: ${what}`,
      details: reasoning ? [['why', this.reason(reasoning)]] : [],
    };
  }

  clash({ hits, tried, stale_reason, only_on, reopened_by, by_revert }: Clash, defied: readonly Clash[]): Item {
    const [{ verdict, denies }] = hits;
    const acts = hits.filter((hit) => hit.denies).map(({ path, why }) => (why.includes(path) ? why : `${path} ${why}`));
    const details: Item['details'] = [
      ...this.grounds(verdict),
      ['tried for', tried && this.reason(tried)],
      ['this change', this.names(acts)],
      [
        're-opened',
        reopened_by && `by commit ${this.quote(shortCommit(reopened_by))} alone: nobody has said what changed`,
      ],
      ['due', stale_reason && this.reason(stale_reason)],
      ['first', denies && only_on ? `merge or rebase on ${this.names([only_on])}, which holds this verdict` : ''],
    ];
    return {
      head: `${this.verdict(verdict)}${by_revert ? BY_REVERT : ''}: ${this.paths(hits.map((hit) => hit.verdict))}`,
      details: details.filter(([, text]) => text),
      ...(denies && !by_revert && { commands: supersedeCommands(hits, defied) }),
    };
  }

  reopening(group: [Reopening, ...Reopening[]]): Item {
    const [{ supersede, verdict }] = group;
    const then = verdict ? `${this.verdict(verdict)}: ${this.reason(verdict.reasoning)}` : 'The log does not hold it.';
    return {
      head: this.paths(group.map((reopening) => reopening.supersede).reverse()),
      details: [
        ['then', then],
        ['now', this.reason(supersede.reasoning)],
      ],
    };
  }

  decision(rows: [EventRow, ...EventRow[]], more: Item['details'] = []): Item {
    const [row] = rows;
    const type = /^[a-z_]{1,20}$/.test(row.change_type) ? row.change_type : this.names([row.change_type]);
    return { head: `${type} ${this.paths(rows.toReversed())}`, details: [...this.grounds(row), ...more] };
  }

  names(names: readonly string[]): string {
    return someOf([...new Set(names)], MAX_NAMED, (name) => this.quote(oneLine(name, PATH_WIDTH)));
  }

  reason(text: string): string {
    return text.trim() ? this.quote(reasonOf(text, REASON_WIDTH)) : 'No reason was recorded.';
  }

  private paths(rows: readonly EventRow[]): string {
    const labels = [...new Set(rows.flatMap((row) => row.labels ?? []))];
    return this.names(rows.map((row) => row.entity_path)) + (labels.length > 0 ? ` (${labels.join(', ')})` : '');
  }

  private verdict({ change_type, timestamp, git_commit }: EventRow): string {
    const outcome = Object.hasOwn(OUTCOMES, change_type) ? OUTCOMES[change_type] : 'Decided';
    const day = dateIn(timestamp);
    return [outcome, day, git_commit && `in ${this.quote(shortCommit(git_commit))}`].filter(Boolean).join(' ');
  }

  private grounds(row: EventRow): Item['details'] {
    const terms = termsOf(row).map(([name, text]): [string, string] => [name, this.reason(text)]);
    return [['why', this.reason(row.reasoning)], ...terms];
  }
}

function termsOf(row: EventRow): Item['details'] {
  const terms: Item['details'] = [
    ['constraint', row.constraint],
    ['expires when', row.expires_when],
    ['stale when', row.stale_when],
  ];
  return terms.filter(([, text]) => text);
}

/** Puts together what says the same. */
function alike<T>(items: readonly T[], saying: (item: T) => unknown[]): [T, ...T[]][] {
  return [...groupBy(items, (item) => JSON.stringify(saying(item))).values()];
}

export const andMore = (count: number): string[] => (count > 0 ? [`and ${count} more`] : []);
