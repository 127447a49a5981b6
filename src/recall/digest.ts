// The session digest: its order, and how it is fitted into a number of bytes. docs/hooks.md states both as a contract.
import { fileOf } from '../record/entity.ts';
import { compareText } from '../record/record.ts';
import { framed } from './briefing.ts';
import type { StandingEntity } from './standing.ts';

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

export interface Section {
  /** The foremost items. A line may stand for several. */
  items: { line: string; count: number }[];
  /** How many items there are in all. */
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
  const shown = new Map(NAMES.map((name) => [name, 0]));
  const fits = (text: string): boolean => Buffer.byteLength(text) <= maxBytes;
  let text = compose(sections, warnings, shown);
  for (const growing = new Set(NAMES); growing.size > 0; ) {
    for (const name of growing) {
      const count = (shown.get(name) ?? 0) + 1;
      const longer =
        count <= sections[name].items.length && compose(sections, warnings, new Map(shown).set(name, count));
      if (longer && fits(longer)) [text] = [longer, shown.set(name, count)];
      else growing.delete(name);
    }
  }
  const brief = `Selvedge: ${total} left out. ${warnings.length > 0 ? 'Run: selvedge verify' : 'Call prior_attempts.'}`;
  return [text, brief].find(fits) ?? '';
}

function compose(sections: DigestSections, warnings: readonly string[], shown: Map<SectionName, number>): string {
  const body: string[] = [];
  const leftOut: string[] = [];
  for (const name of NAMES) {
    const [heading, noun] = SECTIONS[name];
    const items = sections[name].items.slice(0, shown.get(name));
    if (items.length > 0) body.push(`${heading}:`, ...items.map(({ line }) => line));
    const missing = items.reduce((rest, { count }) => rest - count, sections[name].total);
    if (missing > 0) leftOut.push(`${missing} ${noun}`);
  }
  return [
    TITLE,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(body.length > 0 ? framed(body) : []),
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(', ')}.`] : []),
  ].join('\n');
}

/** The ids of standing verdicts: those on or above a changed file, then those beside one, then the rest; each newest first. */
export function* nearestFirst(entities: readonly StandingEntity[], changedFiles: readonly string[]): Generator<string> {
  const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  const folders = new Set(changedFiles.map(folderOf));
  const touched = new Set<string>();
  for (let path of changedFiles) for (; path !== ''; path = folderOf(path)) touched.add(path);
  folders.delete('');
  const ranks: [id: string, time: number][][] = [[], [], []];
  for (const { path, verdicts } of entities) {
    const file = touched.size > 0 ? fileOf(path) : '';
    const rank = ranks[touched.has(file) ? 0 : folders.has(folderOf(file)) ? 1 : 2];
    for (const verdict of verdicts) rank?.push(verdict);
  }
  for (const rank of ranks) for (const [id] of rank.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))) yield id;
}
