// Brings the index up to date: keeps the segments whose bytes are unchanged, and files the rest.
import { HeadCandidates } from '../../chain/heads.ts';
import type { Head } from '../../chain/link.ts';
import { remember } from '../../common/collections.ts';
import { idKey, idsOf, type Key, keysOf } from '../../record/keys.ts';
import { parseLineQuickly } from '../../record/line.ts';
import { uniqueName } from '../files.ts';
import type { Block, LogFiles } from '../log-files.ts';
import { packWords } from './cache.ts';
import { fileLines } from './filing.ts';
import { MANIFEST_NAME, type Manifest } from './manifest.ts';
import { type IndexContext, Segment, type SegmentInfo } from './segment.ts';

/** Every write files the tail again, so it is kept short. */
const MAX_TAIL_BYTES = 4 * 1024;
/** A new segment swallows those that are not this many times its size, which keeps their number logarithmic. */
const SEGMENT_RATIO = 8;
const MAX_CHECKPOINT_HEADS = 32;
const MAX_EPOCHS = 32;

/** The end of a block, its CRC-32, and the head candidates there (left out when there are many). */
type Checkpoint = [end: number, crc: number, heads?: string[]];

export interface IndexState {
  manifest: Manifest;
  segments: Segment[];
}

/** What a writer knows after its own append, which spares reading the old bytes. */
export interface Appended {
  /** The position where the new lines start. */
  at: number;
  /** Whether nothing follows them. */
  isLast: boolean;
  head: Head | undefined;
}

const crc32 = (bytes: Buffer): number => process.getBuiltinModule('node:zlib').crc32(bytes);
const checkpointsName = (segment: SegmentInfo): string => `${segment.name}.checkpoints`;

export function updateIndex(context: IndexContext, old: Manifest | undefined, appended?: Appended): IndexState {
  const { log, cache } = context;
  const growsOnly = old !== undefined && appended?.isLast === true;
  const kept = growsOnly ? [...old.segments] : unchangedSegments(context, old?.segments ?? [], appended?.at ?? 0);
  const unchanged = growsOnly ? appended.at : endOf(kept);
  const end = contentEnd(log);
  const needsSegment = end - endOf(kept) > MAX_TAIL_BYTES;
  while (needsSegment && kept.length > 0 && sizeOf(kept.at(-1)) < SEGMENT_RATIO * (end - endOf(kept))) kept.pop();
  // A writer knows the head, so the candidates matter to it only for the checkpoints of a new segment.
  const heads = growsOnly && appended.head && !needsSegment ? new HeadCandidates() : headsAtEnd(context, kept);

  const stretch = { start: endOf(kept), end: Math.max(end, endOf(kept)) };
  const checkpoints: Checkpoint[] = [];
  const newIds: Key[] = [];
  const words = fileLines(log, stretch, {
    keysOf(record, position) {
      heads.follow(record);
      const keys = keysOf(record);
      if (position < unchanged) return keys;
      if (record.kind === undefined) newIds.push(keys[0] as Key);
      else for (const id of idsOf(record)) newIds.push(idKey(id));
      return keys;
    },
    afterBlock(block) {
      if (!needsSegment) return;
      checkpoints.push(checkpointAfter(block, heads, block.end === end));
      context.onProgress('Indexing', block.end - stretch.start, end - stretch.start);
    },
  });
  const last: SegmentInfo = { ...stretch, name: `segment-${uniqueName()}` };
  const segments = kept.map((info) => new Segment(context, info));
  if (last.end > last.start) segments.push(new Segment(context, last, words));
  const repeats = new Set(unchanged > 0 ? old?.repeats : []);
  // When every id is new, only those that stand next to their like in order need a look.
  const suspects =
    unchanged > 0
      ? newIds
      : Uint32Array.from(newIds)
          .sort()
          .filter((key, at, all) => key === all[at - 1]);
  const idsAt = idReader(log);
  for (const key of suspects) if (!repeats.has(key) && isRepeated(segments, key, idsAt)) repeats.add(key);

  const manifest: Manifest = {
    signature: log.signature,
    segments: needsSegment ? [...kept, last] : kept,
    tail: needsSegment || last.end === last.start ? undefined : { ...last, table: packWords(words) },
    repeats: [...repeats],
    headCandidates: appended?.head ? [appended.head.hash] : heads.list(),
    head: appended?.head,
    epochs: growsOnly
      ? old.epochs
      : [...(old?.epochs ?? []), { name: uniqueName(), kept: unchanged }].slice(-MAX_EPOCHS),
  };
  const isSaved =
    !needsSegment || (cache.write(last.name, words) && cache.writeJson(checkpointsName(last), checkpoints));
  if (isSaved && log.files.length > 0) cache.writeJson(MANIFEST_NAME, manifest);
  if (needsSegment) {
    const inUse = new Set(manifest.segments.map((segment) => segment.name));
    cache.sweep(
      (name) => name.endsWith('.tmp') || (name.startsWith('segment-') && !inUse.has(name.split('.')[0] ?? '')),
    );
  }
  return { manifest, segments };
}

const endOf = (segments: SegmentInfo[]): number => segments.at(-1)?.end ?? 0;
const sizeOf = (segment: SegmentInfo | undefined): number => (segment ? segment.end - segment.start : 0);

/** The end of the stream, less its closing newline where an append would write over that. */
function contentEnd(log: LogFiles): number {
  return log.size < 2 || log.read(log.size - 2, Buffer.alloc(1))[0] === 10 ? Math.max(0, log.size - 1) : log.size;
}

function checkpointAfter({ end, bytes }: Block, heads: HeadCandidates, isLast: boolean): Checkpoint {
  const crc = bytes ? crc32(bytes) : -1;
  return isLast || heads.size <= MAX_CHECKPOINT_HEADS ? [end, crc, heads.list()] : [end, crc];
}

/** The segments, the last of them perhaps cut short, whose bytes are still in the log. Bytes before `trusted` are. */
function unchangedSegments({ log, cache }: IndexContext, segments: SegmentInfo[], trusted: number): SegmentInfo[] {
  const kept: SegmentInfo[] = [];
  let buffer = Buffer.alloc(0);
  for (const segment of segments) {
    let position = segment.start;
    let resumable = position;
    for (const [end, crc, heads] of cache.readJson<Checkpoint[]>(checkpointsName(segment)) ?? []) {
      if (end > segment.end || end > log.size || crc < 0) break;
      if (end > trusted) {
        if (buffer.length < end - position) buffer = Buffer.allocUnsafe(2 * (end - position));
        if (crc32(log.read(position, buffer.subarray(0, end - position))) !== crc) break;
      }
      position = end;
      if (heads) resumable = end;
    }
    if (resumable === segment.end) kept.push(segment);
    else return resumable > segment.start ? [...kept, { ...segment, end: resumable, cut: true }] : kept;
  }
  return kept;
}

/** The head candidates after the segments. Drops segments that cannot say. */
function headsAtEnd({ cache }: IndexContext, segments: SegmentInfo[]): HeadCandidates {
  for (let last = segments.at(-1); last; segments.pop(), last = segments.at(-1)) {
    const heads = cache.readJson<Checkpoint[]>(checkpointsName(last))?.find(([end]) => end === last?.end)?.[2];
    if (heads) return new HeadCandidates(heads);
  }
  return new HeadCandidates();
}

function isRepeated(segments: Segment[], key: Key, idsAt: (position: number) => Map<Key, string>): boolean {
  let count = 0;
  for (const segment of segments) count += segment.count(key);
  // Keys are hashes: most pairs are two different ids. A crowd is not worth reading.
  if (count !== 2) return count > 2;
  const [one, other] = segments
    .flatMap((segment) => [...(segment.positions(key) ?? [])])
    .map((at) => idsAt(at).get(key));
  return one !== undefined && one === other;
}

/** The ids that a line speaks for, by key. A tombstone is asked about for each of its ids, so answers are kept. */
function idReader(log: LogFiles): (position: number) => Map<Key, string> {
  const known = new Map<number, Map<Key, string>>();
  return (position) =>
    remember(known, position, () => {
      const record = parseLineQuickly(log.lineAt(position));
      return new Map(typeof record === 'string' ? [] : idsOf(record).map((id) => [idKey(id), id]));
    });
}
