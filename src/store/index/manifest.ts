import type { Head } from '../../chain/link.ts';
import type { Key } from '../../record/keys.ts';
import type { SegmentInfo } from './segment.ts';

export const MANIFEST_NAME = 'manifest';

/** What the index holds, and the state of the log that it holds it for. */
export interface Manifest {
  signature: string;
  /** They run from the start of the log without a gap. */
  segments: SegmentInfo[];
  /** The last few lines. Their table is small, and changes with every write, so it is kept here. */
  tail?: SegmentInfo & { table: string };
  /** Id keys that more than one line speaks for. It may name more. */
  repeats: Key[];
  /** Holds every head, and perhaps more. */
  headCandidates: string[];
  /** Known when Selvedge itself wrote last. */
  head?: Head;
  /** Newest last. Within an epoch the log only grew, by Selvedge's own appends. */
  epochs: Epoch[];
}

export interface Epoch {
  name: string;
  /** How much of the log is as it was in the epoch before. */
  kept: number;
}

/** A state of the log, to be stored beside something that was computed from it. */
export interface Mark {
  epoch: string;
  size: number;
}

/** The position up to which the log is still as it was at a mark. */
export function unchangedSince({ epochs }: Manifest, mark: Mark | undefined): number {
  const at = epochs.findIndex((epoch) => epoch.name === mark?.epoch);
  // The stream's last byte is no part of a file: an append writes over it.
  return !mark || at < 0 ? 0 : Math.max(0, Math.min(mark.size - 1, ...epochs.slice(at + 1).map((epoch) => epoch.kept)));
}
