// Reads a stretch of the log and files each line's position under its keys, in the order of reads.
import { remember } from '../../common/collections.ts';
import { DAMAGED, type Key } from '../../record/keys.ts';
import { parseLineQuickly } from '../../record/line.ts';
import { compareText, type LogRecord, timeOf } from '../../record/record.ts';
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
  let keys = new Uint32Array(1024 + ((end - start) >> 5));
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
  const compare = (a: number, b: number): number =>
    (times[a] as number) - (times[b] as number) ||
    (seqs[a] as number) - (seqs[b] as number) ||
    compareText(tieBreaker(a), tieBreaker(b));
  const orderedKeys = new Uint32Array(keyCount);
  const values = new Uint32Array(keyCount);
  let next = 0;
  for (const row of positions.map((_, row) => row).sort(compare)) next = copyRow(row, next);

  function copyRow(row: number, to: number): number {
    const position = positions[row] as number;
    const from = firstKeys[row] as number;
    const count = (firstKeys[row + 1] as number) - from;
    for (let at = 0; at < count; at++) {
      orderedKeys[to + at] = keys[from + at] as number;
      values[to + at] = position;
    }
    return to + count;
  }
  return buildPostings(orderedKeys, values);
}
