// The log as a page to commit. The same events give the same bytes: it holds no clock, commit or version.

import { groupBy } from '../../common/collections.ts';
import { joinParagraphs } from '../../common/wording.ts';
import { standingVerdicts, statusOf } from '../../recall/verdicts/standing.ts';
import { sha256 } from '../../record/hash.ts';
import { escapeCodeUnit } from '../../record/line.ts';
import { compareRecords, compareText, type Event } from '../../record/record.ts';
import type { Records } from '../../record/records.ts';
import { dateIn } from '../../record/time.ts';

const SECTIONS = ['Tried and reverted', 'Considered and rejected', 'Re-opened', 'Active decisions'] as const;
type SectionName = (typeof SECTIONS)[number];

/** `records` is the whole log, so that a filter changes which events are listed and never what stands. */
export function* toMarkdown(events: readonly Event[], records: Records): Generator<string> {
  const byPath = groupBy(events, (event) => event.entity_path);
  const sections = new Map<SectionName, string[]>(SECTIONS.map((name) => [name, []]));
  for (const path of [...byPath.keys()].sort(compareText)) sections.get(sectionOf(records, path))?.push(path);

  yield '# Decisions\n\nWritten by `selvedge export --format markdown`. To change it, record a decision and export again.\n';
  if (events.length === 0) yield '\nNothing is recorded yet.\n';
  for (const [name, paths] of sections) {
    if (paths.length > 0) yield `\n## ${name}\n`;
    for (const path of paths) yield describe(path, (byPath.get(path) ?? []).sort(compareRecords));
  }
}

function sectionOf(records: Records, path: string): SectionName {
  const status = statusOf(records, path);
  if (status !== 'reverted') return status === 'reopened' ? 'Re-opened' : 'Active decisions';
  const verdicts = [...standingVerdicts(records, path, 'exact')];
  const isOnlyRejected = verdicts.length > 0 && verdicts.every(({ record }) => record.change_type === 'reject');
  return isOnlyRejected ? 'Considered and rejected' : 'Tried and reverted';
}

const CONDITIONS = [
  ['constraint', 'Constraint'],
  ['stale_when', 'Stale when'],
  ['expires_when', 'Expires when'],
] as const;

function describe(path: string, events: readonly Event[]): string {
  // The hash keeps `a.b` and `a/b` apart, whatever else the log comes to hold.
  const anchor = `${
    path
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 60) ?? 'entity'
  }-${sha256(path).slice(0, 8)}`;
  const conditions = CONDITIONS.flatMap(([field, label]) => {
    const text = events.findLast((event) => event[field])?.[field];
    return text ? [`**${label}:** ${inline(text)}\n\n`] : [];
  });
  const lines = events.map(({ change_type, timestamp = '', agent, reasoning }) => {
    const date = dateIn(timestamp) ?? 'undated';
    return `- **${change_type}**, ${date}${agent ? `, ${inline(agent)}` : ''}${reasoning ? `: ${inline(joinParagraphs(reasoning))}` : ''}\n`;
  });
  return `\n<a id="${anchor}"></a>\n\n### ${inline(path)}\n\n${conditions.join('')}${lines.join('')}`;
}

/** Recorded text as one line that Markdown shows as it is. An underscore inside a word has no meaning there. */
const inline = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, escapeCodeUnit)
    .replace(/[\\`*[\]#|~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g, '\\$&')
    .replace(/[&<>]/g, (char) => ENTITIES[char] as string);

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
