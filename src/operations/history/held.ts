import { isIntact, sameContent } from '../../record/hash.ts';
import { idKey } from '../../record/keys.ts';
import { parseLine } from '../../record/line.ts';
import type { Lines } from '../../record/lines.ts';
import { type ChainedRecord, isChained, type LogRecord } from '../../record/record.ts';
import { removes } from '../../record/served.ts';

/** The record on a line of an older log, unless it was damaged, edited or unchained even then. */
export function soundRecord(text: string): ChainedRecord | undefined {
  const record = parseLine(text);
  return typeof record !== 'string' && isChained(record) && isIntact(record) ? record : undefined;
}

/** Whether a log has a record, unedited and however chained, or a tombstone for it. */
export function isHeld(lines: Lines, wanted: LogRecord): boolean {
  for (const { record } of lines.find([idKey(wanted.id)])) {
    if (removes(record, wanted.id)) return true;
    if (isChained(record) && sameContent(record, wanted) && isIntact(record)) return true;
  }
  return false;
}
