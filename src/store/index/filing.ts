// Reads a stretch of the log and files each line's position under its keys, in the order of reads.
import { DAMAGED, type Key } from '../../record/keys.ts';
import { parseLineQuickly } from '../../record/line.ts';
import { compareText, type LogRecord, timeOf } from '../../record/record.ts';
import { remember } from '../../record/sequence.ts';
import { type Block, eachLine, type LogFiles } from '../log-files.ts';
import { buildPostings } from './postings.ts';

export interface Stretch {
  start: number;
  end: number;
}

export interface Filing {
  keysOf(record: LogRecord, position: number): Key[];
  afterBlock?(block: Block): void;
}

export function fileLines(log: LogFiles, { start, end }: Stretch, filing: Filing): Uint32Array {
  const positions: number[] = [];
  const times: number[] = [];
  const seqs: number[] = [];
  const firstKeys: number[] = [];
  let keys = new Uint32Array(1024 + ((end - start) >> 6));
  let keyCount = 0;

  const fileLine = (text: string, position: number): void => {
    const record = parseLineQuickly(text);
    const isDamaged = typeof record === 'string';
    const lineKeys = isDamaged ? [DAMAGED] : filing.keysOf(record, position);
    if (lineKeys.length === 0) return;
    positions.push(position);
    times.push(isDamaged ? 0 : timeOf(record));
    seqs.push(isDamaged ? -position : (record.seq ?? 0));
    firstKeys.push(keyCount);
    if (keyCount + lineKeys.length > keys.length) {
      const full = keys;
      keys = new Uint32Array(Math.ceil(1.5 * (keyCount + lineKeys.length)));
      keys.set(full);
    }
    for (const key of lineKeys) keys[keyCount++] = key;
  };
  for (const block of log.blocks(start, end)) {
    eachLine(block, fileLine);
    filing.afterBlock?.(block);
  }
  firstKeys.push(keyCount);

  // The same order as compareRecords. Its last step is seldom reached, so hashes are read again and not kept.
  const tieBreakers = new Map<number, string>();
  const tieBreaker = (row: number): string =>
    remember(tieBreakers, row, () => {
      const record = parseLineQuickly(log.lineAt(positions[row] as number));
      return typeof record === 'string' ? '' : (record.hash ?? record.id);
    });
  const rows = positions.map((_, row) => row);
  rows.sort(
    (a, b) =>
      (times[a] as number) - (times[b] as number) ||
      (seqs[a] as number) - (seqs[b] as number) ||
      compareText(tieBreaker(a), tieBreaker(b)),
  );

  const orderedKeys = new Uint32Array(keyCount);
  const values = new Uint32Array(keyCount);
  let next = 0;
  for (const row of rows) {
    for (let at = firstKeys[row] as number; at < (firstKeys[row + 1] as number); at++) {
      orderedKeys[next] = keys[at] as number;
      values[next++] = positions[row] as number;
    }
  }
  return buildPostings(orderedKeys, values);
}
