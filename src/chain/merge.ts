// The merge rule: ours ∪ (theirs − base). Tests and docs/git.md use these numbers.
//   1. Our lines stay as they are, also those that theirs lacks.
//   2. Their lines that are neither in base nor in ours follow, once each, in their order.
//   3. A line that an intact tombstone names is left out, whichever side has the line or the tombstone.
//   4. An edge gets a graft if its parent stayed behind in base, or arrives below a child of ours.
//   5. A valid line takes the place of one that falsely claims its hash.
//   6. What theirs repaired stays repaired: a line of base that is no record and that theirs took out, or an
//      unchained one that theirs chained, is left out.
//   7. Damage that is new since base is a conflict. Then no line of ours goes, and all that only theirs has follow.
//
// Base is the merge base in a merge (in a criss-cross, this rule's own merge of the bases), the parent of the picked
// commit in a cherry-pick or rebase, and the commit that a stash was made on. In a revert it is the reverted commit,
// and theirs is that commit's parent.
import { expectToHash } from '../record/hash.ts';
import { type Damage, formatLine } from '../record/line.ts';
import { isChained } from '../record/record.ts';
import { edgesOf } from './edges.ts';
import { graftFor } from './link.ts';
import { hashesTombstonedBy, type LazyLine, sharedLength, Version } from './version.ts';

export interface NewDamage {
  side: 'ours' | 'theirs';
  /** From 1, in that side's file. */
  line: number;
  code: Damage | 'edited';
  id?: string;
}

export interface MergedLog {
  /** The merged file, in pieces. */
  content: (Buffer | string)[];
  /** Its lines, grafts aside. */
  lines: LazyLine[];
  /** The lines that came from theirs. */
  arrived: LazyLine[];
  /** How many lines of ours were left out or replaced. */
  removed: number;
  grafts: number;
  /** Any means a conflict. */
  damage: NewDamage[];
}

interface Sides {
  base: Version;
  ours: Version;
  theirs: Version;
}

/** Lines of ours that go, each with the line that takes its place, if any. */
type Edits = Map<LazyLine, LazyLine | undefined>;

/** Lines that all three files begin with are looked up, but not parsed or hashed unless the merge bears on them. */
export function mergeLogs(baseBytes: Buffer, ourBytes: Buffer, theirBytes: Buffer): MergedLog {
  const length = sharedLength(baseBytes, ourBytes, theirBytes);
  const shared = new Version(ourBytes, 0, length);
  const restOf = (bytes: Buffer): Version => new Version(bytes, length, bytes.length, shared);
  const sides = { base: restOf(baseBytes), ours: restOf(ourBytes), theirs: restOf(theirBytes) };
  const { base, ours, theirs } = sides;

  expectToHash(ours.lines.length + theirs.lines.length);
  const damage = [...newDamage('ours', sides), ...newDamage('theirs', sides)];
  const isConflict = damage.length > 0;
  const offered = distinct(theirs.lines.filter((line) => !ours.has(line) && (isConflict || !base.has(line))));
  const tombstoned = new Set([...ours.tombstoned(), ...hashesTombstonedBy(offered)]);
  const arrived = offered.filter((line) => !tombstoned.has(line.claim) || line.damage);
  const edits: Edits = isConflict ? new Map() : editsToOurs(sides, arrived, tombstoned);
  const placed = new Set(edits.values());
  const appended = arrived.filter((line) => !placed.has(line));
  const grafts = graftsNeeded(sides, arrived, appended, tombstoned);

  const edited = (line: LazyLine): LazyLine | undefined => (edits.has(line) ? edits.get(line) : line);
  const ourLines = shared.lines.concat(ours.lines);
  const kept = edits.size === 0 ? ourLines : ourLines.map(edited).filter((line) => line !== undefined);
  return {
    content: assemble(ourBytes, edits, appended, grafts),
    lines: kept.concat(appended),
    arrived,
    removed: edits.size,
    grafts: grafts.length,
    damage,
  };
}

/** Case 7. */
function newDamage(side: NewDamage['side'], sides: Sides): NewDamage[] {
  return sides[side].lines
    .filter((line) => !sides.base.has(line))
    .flatMap(({ number, damage, record }) => (damage ? { side, line: number, code: damage, id: record?.id } : []));
}

const distinct = (lines: LazyLine[]): LazyLine[] => [
  ...new Map(lines.map((line) => [`${line.claim} ${line.identity}`, line])).values(),
];

/** Cases 3, 5 and 6. */
function editsToOurs({ base, ours, theirs }: Sides, arrived: LazyLine[], tombstoned: Set<string>): Edits {
  const edits: Edits = new Map();
  const chainedIds = new Set(arrived.flatMap(({ record }) => (record && isChained(record) ? record.id : [])));
  const isRepaired = ({ record }: LazyLine): boolean => !record || (!isChained(record) && chainedIds.has(record.id));
  for (const line of ours.lines)
    if (!theirs.has(line) && base.has(line) && isRepaired(line)) edits.set(line, undefined);
  for (const hash of tombstoned) for (const line of ours.claiming(hash)) edits.set(line, undefined);
  for (const valid of arrived) {
    for (const [at, line] of ours.claiming(valid.claim).entries()) edits.set(line, at === 0 ? valid : undefined);
  }
  return edits;
}

/** Case 4. A parent that theirs lacks too, with no graft there, was lost or never seen: that is not ours to excuse. */
function graftsNeeded(sides: Sides, arrived: LazyLine[], appended: LazyLine[], tombstoned: Set<string>): string[] {
  const { base, ours, theirs } = sides;
  const positions = new Map(appended.map((line, at) => [line.claim, at]));
  const grafts = new Map<string, string>();
  const graft = (child: string, parent: string, isExcusable: boolean): void => {
    const record = graftFor(child, parent);
    if (ours.accountsFor(record.hash) || positions.has(record.hash)) return;
    if (isExcusable || theirs.accountsFor(record.hash)) grafts.set(record.hash, formatLine(record));
  };
  for (const line of arrived) {
    for (const { child, parent } of line.record ? edgesOf(line.record) : []) {
      if (tombstoned.has(parent) || ours.accountsFor(parent)) continue;
      const position = positions.get(parent);
      if (position === undefined) graft(child, parent, base.accountsFor(parent));
      else if (position > (positions.get(line.claim) ?? -1)) graft(child, parent, !positions.has(line.claim));
    }
  }
  for (const line of positions.size > 0 ? ours.lines : []) {
    if (tombstoned.has(line.claim)) continue;
    for (const parent of line.record?.prev ?? []) {
      if (positions.has(parent) && !ours.accountsFor(parent)) graft(line.claim, parent, true);
    }
  }
  return [...grafts.values()];
}

function assemble(ours: Buffer, edits: Edits, appended: LazyLine[], grafts: string[]): (Buffer | string)[] {
  const content: (Buffer | string)[] = [];
  const add = (line: LazyLine): number => (line.record ? content.push(`${line.text}\n`) : content.push(line.raw, '\n'));
  let at = 0;
  for (const [line, replacement] of [...edits].sort(([a], [b]) => a.start - b.start)) {
    if (line.start > at) content.push(ours.subarray(at, line.start));
    if (replacement) add(replacement);
    at = line.end + 1;
  }
  if (at < ours.length) content.push(ours.subarray(at), ours.at(-1) === 10 ? '' : '\n');
  for (const line of appended) add(line);
  for (const graft of grafts) content.push(`${graft}\n`);
  return content;
}
