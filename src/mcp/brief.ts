// Rows for a model's context, where every character is paid for.
import { isEmpty } from '../common/json.ts';

const DIFF_CHARACTERS = 400;

/** A row without its empty fields, and with a long diff cut to its start. */
export function briefRow(row: object): object {
  const brief: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(row)) if (!isEmpty(value)) brief[field] = value;
  if (typeof brief.diff === 'string') brief.diff = shortened(brief.diff, brief.id);
  return brief;
}

function shortened(diff: string, id: unknown): string {
  const start = diff.slice(0, DIFF_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
  const short = `${start}…[shortened from ${diff.length} characters; for all of it run: selvedge show ${id}]`;
  return short.length < diff.length ? short : diff;
}
