// The session digest: its order, and how it is fitted into a number of bytes. docs/hooks.md states both as a contract.
import { fileOf } from '../../record/entity.ts';
import { compareText } from '../../record/record.ts';
import type { StandingEntity } from '../verdicts/standing.ts';
import { framed } from './briefing.ts';

/** In the order of the digest: the heading, and what the items are called where some are left out. */
const SECTIONS = {
  task: ['This task (call resume to check the facts against the working tree)', 'claims (resume)'],
  review: ['Needs review (it stands until it is superseded)', 'to review (stale_decisions)'],
  contested: ['Contested (added in spite of a verdict: supersede it, or log the removal)', 'contested'],
  standing: ['Standing verdicts', 'standing verdicts (prior_attempts)'],
  unpublished: [
    'Verdicts that no branch holds any more (to publish one, run selvedge recover --apply ID and commit)',
    'on no branch',
  ],
  changesets: ['Recent changesets', 'recent changesets (history)'],
} as const;

type SectionName = keyof typeof SECTIONS;

/** A line may stand for several things. */
export interface Item {
  line: string;
  count: number;
}

export interface Section {
  /** The foremost first. They are read only as far as they fit. */
  items: Iterable<Item>;
  /** How many things there are in all. */
  total: number;
}

export type DigestSections = Record<SectionName, Section>;

const NAMES = Object.keys(SECTIONS) as SectionName[];
const TITLE = 'Selvedge: what this project tried and decided. Call prior_attempts on an entity before you edit it.';

/**
 * At most `maxBytes` of UTF-8, or empty when there is nothing to say. The sections take turns to add a whole line, so a
 * long one starves no other. Warnings are the product's own text, and come first.
 */
export function renderDigest(sections: DigestSections, warnings: readonly string[], maxBytes: number): string {
  const total = NAMES.reduce((sum, name) => sum + sections[name].total, 0);
  if (total === 0 && warnings.length === 0) return '';
  const parts = NAMES.map((name): Part => ({ name, total: sections[name].total, shown: [] }));
  const fits = (text: string): boolean => Buffer.byteLength(text) <= maxBytes;
  const growing = new Map(parts.map((part) => [part, sections[part.name].items[Symbol.iterator]()]));
  while (growing.size > 0) {
    for (const [part, items] of growing) {
      const next = items.next();
      if (!next.done) part.shown.push(next.value);
      if (!next.done && fits(compose(parts, warnings))) continue;
      if (!next.done) part.shown.pop();
      growing.delete(part);
    }
  }
  const brief = `Selvedge: ${total} left out. ${warnings.length > 0 ? 'Run: selvedge verify' : 'Call prior_attempts.'}`;
  return [compose(parts, warnings), brief].find(fits) ?? '';
}

interface Part {
  name: SectionName;
  total: number;
  shown: Item[];
}

function compose(parts: readonly Part[], warnings: readonly string[]): string {
  const body: string[] = [];
  const leftOut: string[] = [];
  for (const { name, total, shown } of parts) {
    const [heading, noun] = SECTIONS[name];
    if (shown.length > 0) body.push(`${heading}:`, ...shown.map(({ line }) => line));
    const missing = shown.reduce((rest, { count }) => rest - count, total);
    if (missing > 0) leftOut.push(`${missing} ${noun}`);
  }
  return [
    TITLE,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(body.length > 0 ? framed(body) : []),
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(', ')}.`] : []),
  ].join('\n');
}

type Verdict = StandingEntity['verdicts'][number];

/** The ids of standing verdicts: those on or above a changed file, then those beside one, then the rest; each newest first. */
export function* nearestFirst(entities: readonly StandingEntity[], changedFiles: readonly string[]): Generator<string> {
  const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  const folders = new Set(changedFiles.map(folderOf));
  folders.delete('');
  const touched = new Set<string>();
  for (let path of changedFiles) for (; path !== ''; path = folderOf(path)) touched.add(path);
  const rankOf = (file: string): number => (touched.has(file) ? 0 : folders.has(folderOf(file)) ? 1 : 2);
  const ranks: Verdict[][] = [[], [], []];
  entities.forEach(({ path, verdicts }) => {
    const rank = ranks[touched.size > 0 ? rankOf(fileOf(path)) : 2] as Verdict[];
    for (let at = 0; at < verdicts.length; at++) rank.push(verdicts[at] as Verdict);
  });
  for (const rank of ranks) yield* newestIds(rank);
}

const FIRST_BATCH = 32;

/** Few of thousands are ever shown, so the newest are picked by their times alone, which sort natively. */
function* newestIds(verdicts: Verdict[]): Generator<string> {
  const cutoff = new Float64Array(verdicts.map((verdict) => verdict[1])).sort().at(-FIRST_BATCH) ?? -Infinity;
  for (const isNewest of [true, false]) {
    const batch = verdicts.filter((verdict) => verdict[1] >= cutoff === isNewest);
    for (const [id] of batch.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))) yield id;
  }
}
