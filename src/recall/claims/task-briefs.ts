// What stands in each task, in brief, for the session digest.
import { withoutEmpty } from '../../common/json.ts';
import { CHECKPOINTS, type ClaimType, hasPassed, isCheckpoint } from '../../record/checkpoint.ts';
import type { Records, View } from '../../record/records.ts';
import { type Label, labelsOf } from '../rows.ts';
import { runsOf, textOf } from './claim-rows.ts';
import { affirmationsOf, type Claim, claimsByTask, findConflicts, isActive, readClaims } from './claims.ts';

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
