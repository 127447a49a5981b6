// Claims as the log alone shows them, for search, show and the session digest. Verdicts need the working tree.
import { CHECKPOINTS, type ClaimType, hasPassed, isCheckpoint, type Run, withoutEmpty } from '../record/checkpoint.ts';
import type { Records, View } from '../record/records.ts';
import {
  type Affirmation,
  affirmationsOf,
  type Claim,
  claimsByTask,
  claimWithId,
  findConflicts,
  isActive,
  readClaims,
} from './claims.ts';
import { type Label, labelsOf } from './rows.ts';

export type ClaimStatus = 'active' | 'superseded' | 'withdrawn';
export type CitedRun = Pick<Run, 'name' | 'argv' | 'folder' | 'kind' | 'exit'>;

export interface ClaimRow {
  kind: 'claim';
  type: ClaimType;
  text: string;
  rationale?: string;
  status: ClaimStatus;
  paths?: string[];
  /** The runs that it cited last. */
  evidence?: CitedRun[];
  supersedes?: string[];
  superseded_by?: string[];
  withdraw_reason?: string;
  task: string;
  agent?: string;
  session_id?: string;
  timestamp?: string;
  id: string;
  /** The id of the record that holds it. */
  checkpoint: string;
  labels?: Label[];
}

/** The run for each citation; undefined for one that its checkpoint lacks. */
export const runsOf = ({ entry, evidence }: Affirmation): (Run | undefined)[] =>
  evidence.map(({ run }) => entry.record.runs?.find(({ name }) => name === run));

export const statusOfClaim = (claim: Claim): ClaimStatus =>
  isActive(claim) ? 'active' : claim.successors.length > 0 ? 'superseded' : 'withdrawn';

export const textOf = ({ statement }: Claim): string => statement.text || '[redacted]';

export const toCitedRuns = (affirmation: Affirmation): CitedRun[] =>
  runsOf(affirmation)
    .filter((run) => run !== undefined)
    .map(({ name, argv, folder, kind, exit }) => ({ name, argv: [...argv], ...(folder && { folder }), kind, exit }));

function toClaimRow(claim: Claim): ClaimRow {
  const { type, rationale, paths, supersedes, id } = structuredClone(claim.statement);
  const { task, agent, session_id, timestamp, id: checkpoint } = claim.entry.record;
  return withoutEmpty({
    kind: 'claim',
    type,
    text: textOf(claim),
    rationale,
    status: statusOfClaim(claim),
    paths,
    evidence: toCitedRuns(affirmationsOf(claim)[0]),
    supersedes,
    superseded_by: claim.successors.map(({ statement }) => statement.id),
    withdraw_reason: claim.withdrawal?.reason,
    task,
    agent,
    session_id,
    timestamp,
    id,
    checkpoint,
    labels: labelsOf(claim.entry),
  });
}

/** Claims of any task whose text, rationale or reason for withdrawal passes a test, newest first. */
export function searchClaims(records: Records, holdsQuery: (text: string) => boolean, limit: number): ClaimRow[] {
  const matches = ({ statement, withdrawal }: Claim): boolean =>
    [statement.text, statement.rationale, withdrawal?.reason].some((text) => text && holdsQuery(text));
  return [...readClaims(records).byId.values()].filter(matches).reverse().slice(0, limit).map(toClaimRow);
}

/** The claim with this id or a unique prefix of it, or undefined. */
export function findClaim(records: Records, typed: string): ClaimRow | undefined {
  const claim = claimWithId(readClaims(records), typed);
  return claim && toClaimRow(claim);
}

export interface BriefClaim {
  text: string;
  /** What its last evidence said when it was cited. Whether that still holds is for `resume` to say. */
  evidence: 'passed' | 'failed' | 'none';
  conflict?: boolean;
  labels?: Label[];
  id: string;
}

export interface TaskBrief {
  task: string;
  /** One, unless a merge left several. */
  next: BriefClaim[];
  /** The newest, newest first. */
  facts: BriefClaim[];
  counts: Record<ClaimType, number>;
}

const BRIEF_FACTS = 10;

const BRIEFS: View<TaskBrief[]> = {
  name: 'task-briefs-1',
  seeds: [CHECKPOINTS],
  groupOf: (record) => (isCheckpoint(record) ? 'all' : undefined),
  compute(records) {
    const claims = readClaims(records);
    const conflicts = findConflicts(claims);
    const toBrief = (claim: Claim): BriefClaim => {
      const runs = runsOf(affirmationsOf(claim)[0]);
      const isProof = runs.length > 0 && runs.every((run) => run?.state && !run.state_changed);
      return withoutEmpty({
        text: textOf(claim),
        evidence: runs.some((run) => run && !hasPassed(run)) ? 'failed' : isProof ? 'passed' : 'none',
        conflict: conflicts.has(claim),
        labels: labelsOf(claim.entry),
        id: claim.statement.id,
      });
    };
    return [...claimsByTask(claims)].flatMap(([task, all]) => {
      const active = all.filter(isActive).reverse();
      const of = (type: ClaimType): Claim[] => active.filter(({ statement }) => statement.type === type);
      const [next, facts] = [of('next'), of('fact')];
      const counts = {
        next: next.length,
        open: of('open').length,
        fact: facts.length,
        decision: of('decision').length,
      };
      if (active.length === 0) return [];
      return { task, next: next.map(toBrief), facts: facts.slice(0, BRIEF_FACTS).map(toBrief), counts };
    });
  },
};

/** What stands in each task that has an active claim. It is kept on disk, and costs one lookup in a log without checkpoints. */
export const taskBriefs = (records: Records): TaskBrief[] =>
  records.estimate(CHECKPOINTS) === 0 ? [] : records.view(BRIEFS).flat();
