// From checkpoints to claims: which stand, what replaced the rest, and which are in conflict.
// Links between ids decide all of that, so the order of merging changes no answer.
import { groupBy, remember } from '../../common/collections.ts';
import { CHECKPOINTS, type Checkpoint, type Citation, isCheckpoint, type Statement } from '../../record/checkpoint.ts';
import { SelvedgeError } from '../../record/error.ts';
import { isKind } from '../../record/record.ts';
import type { Entry, Records } from '../../record/records.ts';

export type CheckpointEntry = Entry<Checkpoint>;

/** Evidence as one checkpoint gave it. */
export interface Affirmation {
  entry: CheckpointEntry;
  evidence: readonly Citation[];
}

export interface Claim {
  statement: Statement;
  /** The checkpoint that made it. */
  entry: CheckpointEntry;
  /** Later evidence, oldest first. */
  reaffirmations: Affirmation[];
  successors: Claim[];
  withdrawal?: { entry: CheckpointEntry; reason: string | undefined };
}

export interface Claims {
  /** Oldest first. */
  byId: Map<string, Claim>;
  /** How many checkpoints do not fit the schema, and were passed over. */
  malformed: number;
}

export function readClaims(records: Records): Claims {
  const found = [...records.find([CHECKPOINTS])].filter(({ record }) => isKind(record, 'checkpoint')).reverse();
  const entries = found.filter((entry): entry is CheckpointEntry => isCheckpoint(entry.record));
  const byId = new Map<string, Claim>();
  for (const entry of entries) {
    for (const statement of entry.record.claims ?? []) {
      remember(byId, statement.id, () => ({ statement, entry, reaffirmations: [], successors: [] }));
    }
  }
  for (const claim of byId.values()) {
    for (const id of claim.statement.supersedes ?? []) byId.get(id)?.successors.push(claim);
  }
  for (const entry of entries) {
    for (const { claim, evidence = [] } of entry.record.reaffirms ?? []) {
      byId.get(claim)?.reaffirmations.push({ entry, evidence });
    }
    for (const { claim: id, reason } of entry.record.withdraws ?? []) {
      const claim = byId.get(id);
      if (claim) claim.withdrawal ??= { entry, reason };
    }
  }
  return { byId, malformed: found.length - entries.length };
}

export const isActive = (claim: Claim): boolean => claim.successors.length === 0 && claim.withdrawal === undefined;

/** A claim's own evidence and each reaffirmation, newest first. */
export const affirmationsOf = ({ entry, statement, reaffirmations }: Claim): [Affirmation, ...Affirmation[]] =>
  [{ entry, evidence: statement.evidence ?? [] }, ...reaffirmations].reverse() as [Affirmation];

/** The claims and all that replaced them, however indirectly. */
function withSuccessors(claims: Iterable<Claim>): Set<Claim> {
  const reached = new Set(claims);
  for (const claim of reached) for (const successor of claim.successors) reached.add(successor);
  return reached;
}

/** Each task's claims, oldest first: those made or reaffirmed in it, and what replaced them in any other. */
export function claimsByTask({ byId }: Claims): Map<string, Claim[]> {
  const own = new Map<string, Claim[]>();
  const positions = new Map<Claim, number>();
  for (const claim of byId.values()) {
    positions.set(claim, positions.size);
    for (const { entry } of [claim, ...claim.reaffirmations]) remember(own, entry.record.task, () => []).push(claim);
  }
  const byPosition = (a: Claim, b: Claim): number => (positions.get(a) ?? 0) - (positions.get(b) ?? 0);
  return new Map([...own].map(([task, claims]) => [task, [...withSuccessors(claims)].sort(byPosition)]));
}

/**
 * Groups of active claims that cannot all stand: those that descend from rival replacements of one claim, and the
 * next actions of one task. Claims that one checkpoint made together, or that say the same, are no rivals.
 */
export function findConflicts({ byId }: Claims): Map<Claim, Claim[]> {
  const groups: Claim[][] = [];
  const nextActions = new Map<string, Claim[]>();
  for (const claim of byId.values()) {
    if (claim.statement.type === 'next' && isActive(claim)) {
      remember(nextActions, claim.entry.record.task, () => []).push(claim);
    }
    if (claim.successors.length < 2) continue;
    const sides = groupBy(claim.successors, ({ entry }) => entry);
    const standing = [...sides.values()].map((side) => [...withSuccessors(side)].filter(isActive));
    const group = [...new Set(standing.flat())];
    if (standing.every((side) => side.length < group.length)) groups.push(group);
  }
  const conflicts = new Map<Claim, Claim[]>();
  for (const group of [...groups, ...nextActions.values()]) {
    if (new Set(group.map(({ statement }) => statement.text)).size < 2) continue;
    for (const claim of group) conflicts.set(claim, group);
  }
  return conflicts;
}

/** The claim with this id or a unique prefix of it, or undefined. Throws when it starts several. */
export function claimWithId({ byId }: Claims, typed: string): Claim | undefined {
  const prefix = typed.trim().toLowerCase();
  const [id = '', other] = byId.has(typed) ? [typed] : [...byId.keys()].filter((id) => prefix && id.startsWith(prefix));
  if (other === undefined) return byId.get(id);
  throw new SelvedgeError(
    'bad_input',
    `${JSON.stringify(prefix)} starts both ${id} and ${other}. Give more of the id.`,
  );
}
