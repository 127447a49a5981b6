// Which commit first held each stretch of a store's file, worked out from sizes.
// A commit that grew a file is presumed to have appended to it, and a merge whose sizes add up to have put their lines
// after ours. Where that puts a boundary inside a line, the commit at fault is opened and compared line by line.
import { remember } from '../../common/collections.ts';
import { eachLine } from '../../store/log-files.ts';
import type { Git } from '../git.ts';
import type { Past, PastCommit } from './past.ts';
import type { StoreEdit } from './steps.ts';

/** Lines that one commit added. */
export interface Owner {
  /** Undefined for lines that no commit is known to have added. */
  commit: string | undefined;
  /** For a fold: the blobs that it emptied, each with the commit that added it. Their lines are older than it is. */
  folded?: [blob: string, commit: string | undefined][];
}

export interface Run {
  size: number;
  owner: Owner;
}

/** A version of a file that is no blob of git's: the working copy. */
export interface WorkingFile {
  size: number;
  /** Whether the byte before this offset is a newline. */
  startsLine(offset: number): boolean;
  read(): Buffer;
}

/** How a blob came to be. `sources` are the same file's blobs in the commit's parents. */
interface Origin {
  owner: Owner;
  size: number;
  sources: string[];
  isMerge: boolean;
}

/** A version's runs: those of `below`, then its own. `presumed` names the blob if nobody has looked. */
interface Layout {
  below?: Layout | undefined;
  start: number;
  runs: Run[];
  presumed?: string;
}

const WORKING = 'working';
const sizeOf = (runs: readonly Run[]): number => runs.reduce((sum, { size }) => sum + size, 0);

export class Layouts {
  private readonly git: Git;
  /** Oldest first. Where two commits made the same blob, the earlier counts. */
  private readonly origins = new Map<string, Origin>();
  private readonly compared = new Map<string, Layout>();
  private presumed = new Map<string, Layout | undefined>();
  private working: WorkingFile | undefined;

  /** `isEdge` tells the commits that only seem to have added everything: the oldest of a shallow clone. */
  constructor(git: Git, past: Past, isEdge: (commit: PastCommit) => boolean) {
    this.git = git;
    for (const commit of past.values()) for (const edit of commit.edits[0]) this.note(commit, edit, isEdge(commit));
  }

  /** The runs of a working file, whose last committed version is `blob`. */
  async runsOf(blob: string, file: WorkingFile, isKnownToDiffer: boolean): Promise<Run[]> {
    if (!this.origins.has(blob)) return [];
    this.working = file;
    this.origins.set(WORKING, { owner: { commit: undefined }, size: file.size, sources: [blob], isMerge: false });
    this.compared.delete(WORKING);
    this.presumed.delete(WORKING);
    if (isKnownToDiffer) await this.compare(WORKING);
    return flatten(await this.checked(WORKING, file.startsLine));
  }

  private note({ id, parents, edits }: PastCommit, { name, before, after, sizes }: StoreEdit, isEdge: boolean): void {
    if (!after || !sizes || this.origins.has(after)) return;
    const isMerge = parents.length > 1;
    const others = edits.slice(1).map((list) => list.find((edit) => edit.name === name)?.before);
    const emptied = edits[0].flatMap((edit) => (edit.before && !edit.after && name === 'log.jsonl' ? edit.before : []));
    const folded = emptied.map((blob): [string, string | undefined] => [blob, this.origins.get(blob)?.owner.commit]);
    const owner = { commit: isEdge ? undefined : id, ...(folded.length > 0 && { folded }) };
    const sources = [before, ...others].filter((blob) => blob !== undefined);
    this.origins.set(after, { owner, size: sizes[1], sources, isMerge });
  }

  /** A blob's layout, with every boundary at the start of a line. */
  private async checked(blob: string, startsLine: (offset: number) => boolean): Promise<Layout> {
    for (;;) {
      const layout = this.presume(blob);
      const suspect = layout ? lastMisfit(layout, startsLine) : this.unexplained(blob);
      if (layout && !suspect) return layout;
      await this.compare(suspect as string);
    }
  }

  /** Undefined where sizes do not explain the blob, or one that it was made from. */
  private presume(blob: string): Layout | undefined {
    // In order and not by recursion: a history is deeper than the stack.
    if (!this.presumed.has(blob))
      for (const [id, origin] of this.origins)
        remember(this.presumed, id, () => this.compared.get(id) ?? this.build(id, origin));
    return this.presumed.get(blob);
  }

  private build(blob: string, { owner, size, sources, isMerge }: Origin): Layout | undefined {
    const layouts = sources.map((source) => this.presumed.get(source));
    if (layouts.includes(undefined)) return undefined;
    const [below, ...others] = layouts as Layout[];
    const start = below ? below.start + sizeOf(below.runs) : 0;
    const ours = new Set(isMerge && below ? flatten(below) : []);
    const runs = isMerge ? others.flatMap(flatten).filter((run) => !ours.has(run)) : [{ size: size - start, owner }];
    const addsUp = start + sizeOf(runs) === size && (size > start || blob === WORKING || !below);
    return addsUp && size >= start ? { below, start, runs, presumed: blob } : undefined;
  }

  /** The oldest blob behind one that has no layout, though all its sources have. */
  private unexplained(blob: string): string {
    for (let id = blob; ; ) {
      const source = this.origins
        .get(id)
        ?.sources.find((other) => this.origins.has(other) && !this.presumed.get(other));
      if (!source) return id;
      id = source;
    }
  }

  private async compare(blob: string): Promise<void> {
    const { owner, sources } = this.origins.get(blob) as Origin;
    const owners = new Map<string, Owner>();
    for (const source of sources) {
      const bytes = await this.read(source);
      const runs = this.origins.has(source) ? flatten(await this.checked(source, startsLineIn(bytes))) : undefined;
      let start = 0;
      for (const run of runs ?? [{ size: bytes.length, owner: { commit: undefined } }]) {
        const block = { start, end: start + run.size, bytes: bytes.subarray(start, start + run.size) };
        eachLine(block, (text) => remember(owners, text, () => run.owner));
        start = block.end;
      }
    }
    const runs = splitRuns(await this.read(blob), (text) => owners.get(text) ?? owner);
    this.compared.set(blob, { start: 0, runs });
    this.presumed = new Map();
  }

  private async read(blob: string): Promise<Buffer> {
    if (blob === WORKING) return (this.working as WorkingFile).read();
    // A source with no origin is one that a partial clone lacks.
    if (this.origins.has(blob)) for await (const bytes of this.git.readObjects([blob])) if (bytes) return bytes;
    return Buffer.alloc(0);
  }
}

/** Lines as runs, one for each stretch with the same owner. */
export function splitRuns(bytes: Buffer, ownerOf: (text: string) => Owner): Run[] {
  const starts: { at: number; owner: Owner }[] = [];
  eachLine({ start: 0, end: bytes.length, bytes }, (text, at) => {
    const owner = ownerOf(text);
    if (owner !== starts.at(-1)?.owner) starts.push({ at: starts.length > 0 ? at : 0, owner });
  });
  if (starts.length === 0) return [{ size: bytes.length, owner: { commit: undefined } }];
  return starts.map(({ at, owner }, index) => ({ size: (starts[index + 1]?.at ?? bytes.length) - at, owner }));
}

const startsLineIn =
  (bytes: Buffer) =>
  (offset: number): boolean =>
    bytes[offset - 1] === 10;

function flatten(layout: Layout): Run[] {
  const lists: Run[][] = [];
  for (let at: Layout | undefined = layout; at; at = at.below) lists.push(at.runs);
  return lists.reverse().flat();
}

/** What was appended after a rewrite lies where it was presumed to, so the last boundary that is off shows the rewrite. */
function lastMisfit(layout: Layout, startsLine: (offset: number) => boolean): string | undefined {
  let newer: string | undefined;
  for (let at: Layout | undefined = layout; at; newer = at.presumed, at = at.below) {
    let offset = at.start;
    for (const { size } of at.runs) {
      if (offset > 0 && size > 0 && !startsLine(offset)) return at.presumed ?? newer;
      offset += size;
    }
  }
  return undefined;
}
