// Taking the history out: this branch's records, newest first, in a format that other tools read.
import { take } from '../common/collections.ts';
import { commitsOf } from '../operations/history/commits.ts';
import { toFilter } from '../operations/input.ts';
import { type Answer, read } from '../operations/reading.ts';
import { type EventFilter, filterEvents } from '../recall/filter.ts';
import { alteredWarnings, labelsOf } from '../recall/rows.ts';
import { refuse } from '../record/error.ts';
import { isEvent, type LogRecord, timeOf } from '../record/record.ts';
import type { Entry, Records } from '../record/records.ts';
import { parseChoice } from '../record/suggest.ts';
import type { Store } from '../store/locate.ts';
import { everyRecord } from './contents.ts';
import type { TraceOptions } from './formats/agent-trace.ts';
import { jsonArray, jsonLines, toData } from './formats/json.ts';

const EXPORT_FORMATS = ['json', 'jsonl', 'csv', 'markdown', 'agent-trace'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportInput extends TraceOptions {
  /** json (the default), jsonl, csv, markdown or agent-trace. */
  format?: string;
  since?: string;
  entity_path?: string;
  project?: string;
  /** The newest so many. 0, the default, is all. */
  limit?: number;
}

export interface Exported {
  format: ExportFormat;
  count: number;
  /** The text, in parts to be joined or written one after another. */
  parts: string[];
}

/** JSON and JSON Lines hold claims and records of other kinds too, unless an entity or a project is named. */
export async function exportHistory(store: Store, input: ExportInput = {}): Promise<Answer<Exported>> {
  const format = formatFor(input);
  const filter = toFilter(store, input);
  return read(store, 'branch', async ({ records, warnings }) => {
    const entries = take(select(records, filter, format), input.limit || Infinity);
    warnings.push(...alteredWarnings(entries.map((entry) => ({ labels: labelsOf(entry) }))));
    // A page that named commits would be out of date as soon as it was committed.
    const commits = await commitsOf(store, format === 'markdown' ? [] : entries);
    const selected = entries.map(({ record }) =>
      isEvent(record) && commits.has(record.id)
        ? { ...record, id: record.id, git_commit: commits.get(record.id) }
        : record,
    );
    return { format, count: entries.length, parts: [...(await render(format, selected, records, input))] };
  });
}

function formatFor({ format: typed = 'json', ndjson, collapse_by_session, limit = 0 }: ExportInput): ExportFormat {
  const format = parseChoice('format', typed, EXPORT_FORMATS);

  if (!Number.isInteger(limit) || limit < 0) refuse('The limit is a whole number. Give 0 for all.');
  if (collapse_by_session && format !== 'agent-trace')
    refuse('Only agent-trace collapses by session. Use that format.');
  if (ndjson && (format === 'csv' || format === 'markdown'))
    refuse(`${format} has no NDJSON form. Use json or agent-trace.`);
  return ndjson && format === 'json' ? 'jsonl' : format;
}

function select(records: Records, filter: EventFilter, format: ExportFormat): Iterable<Entry> {
  const { since = -Infinity, path, project } = filter;
  return format.startsWith('json') && !path && !project
    ? everyRecord(records).filter(({ record }) => timeOf(record) >= since)
    : filterEvents(records, filter);
}

async function render(
  format: ExportFormat,
  selected: LogRecord[],
  records: Records,
  options: TraceOptions,
): Promise<Iterable<string>> {
  if (format === 'json') return jsonArray(selected, toData);
  if (format === 'jsonl') return jsonLines(selected, toData);
  const events = selected.filter(isEvent);
  if (format === 'csv') return (await import('./formats/csv.ts')).toCsv(events);
  if (format === 'markdown') return (await import('./formats/markdown.ts')).toMarkdown(events, records);
  return (await import('./formats/agent-trace.ts')).toAgentTrace(events, options);
}
