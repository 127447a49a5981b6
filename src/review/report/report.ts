// The record as one HTML page that needs no other file and no network.
import { writeExport } from '../../exchange/export-file.ts';
import { SCRIPT, STYLE } from '../../generated/report-page.ts';
import type { Answer } from '../../operations/reading.ts';
import type { Store } from '../../store/locate.ts';
import type { ReportData } from './data.ts';
import { gather } from './gather.ts';

export interface Report {
  /** The page, in pieces: as one string a large log's would be too long for the engine. */
  parts: string[];
  events: number;
  entities: number;
  needs_review: number;
  /** Whether `verify` passes. */
  intact: boolean;
}

const ITEMS_PER_PART = 2000;

/** Every event, what stands, what needs review, and the result of `verify`. */
export async function report(store: Store): Promise<Answer<Report>> {
  const { result: data, warnings } = await gather(store);
  const counts = { events: data.events.length, entities: data.entities.length, needs_review: data.reviewTotal };
  return { result: { parts: pageOf(data), ...counts, intact: data.isIntact }, warnings };
}

/** Returns the absolute path. It follows no link, and writes nothing into the store's folder. */
export const writeReport = (store: Store, { parts }: Report, file: string): string =>
  writeExport(store, { parts }, file);

/** Recorded text is only ever inside JSON with no `<` in it, and the page's script makes text nodes of it. */
function pageOf({ events, ...rest }: ReportData): string[] {
  const block = (kind: string, value: unknown): string =>
    `<script type="application/json" class="${kind}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
  const parts = [head(), block('summary', rest)];
  for (let at = 0; at < events.length; at += ITEMS_PER_PART)
    parts.push(block('events', events.slice(at, at + ITEMS_PER_PART)));
  return [...parts, `<script>${SCRIPT}</script>\n</body>\n</html>\n`];
}

function head(): string {
  const source = (text: string): string =>
    `'sha256-${process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('base64')}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${source(SCRIPT)}`,
    `style-src ${source(STYLE)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Selvedge report</title>
<style>${STYLE}</style>
</head>
<body>
<p id="waiting">Loading the report. It needs JavaScript.</p>
`;
}
