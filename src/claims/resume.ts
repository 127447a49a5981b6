// What is known about the task in hand, and whether it is still true.
import { validate } from '../generated/tools/resume.check.js';
import type { ResumeInput } from '../generated/tools/resume.ts';
import { checkInput, storeInSameClone } from '../operations/input.ts';
import { type Answer, read } from '../operations/reading.ts';
import { type CitedRun, type ClaimStatus, statusOfClaim, textOf, toCitedRuns } from '../recall/claims/claim-rows.ts';
import { type Claim, isActive } from '../recall/claims/claims.ts';
import { CHECKPOINTS, type ClaimType } from '../record/checkpoint.ts';
import type { Store } from '../store/locate.ts';
import { currentSession, currentTask } from './task.ts';
import { TaskView } from './task-view.ts';
import { type ClaimVerdict, Judge, type Judgement, lookAtTree, type Tree } from './verdicts.ts';

export type { ResumeInput };

export interface ResumedClaim {
  number: number;
  type: ClaimType;
  text: string;
  rationale?: string;
  verdict: ClaimVerdict;
  reasons: string[];
  /** On a stale claim, where git can tell: the first of the files that changed. */
  changed?: string[];
  /** The numbers of its rivals, at most 20. */
  conflicts_with?: number[];
  paths?: string[];
  evidence?: CitedRun[];
  /** The number of the session that made it. */
  session: number;
  status: ClaimStatus;
  superseded_by?: number[];
  withdrawn?: { session: number; reason?: string };
  id: string;
}

export interface Resumed {
  task: string;
  /** The number of the caller's session, once it has written. */
  session?: number;
  /** One, unless a merge left several. */
  next: ResumedClaim[];
  open: ResumedClaim[];
  facts: ResumedClaim[];
  decisions: ResumedClaim[];
  /** With `all`: what was superseded or withdrawn. */
  past?: ResumedClaim[];
  /** When this task has no active claim: those that have, the latest first. */
  other_tasks?: string[];
}

const MAX_LISTED = 20;

export async function resume(startStore: Store, input: ResumeInput = {}): Promise<Answer<Resumed>> {
  checkInput(validate, input);
  const store = input.workspace ? storeInSameClone(startStore, input.workspace) : startStore;
  const task = await currentTask(store, input.task);
  let tree: Promise<Tree> | undefined;
  return read(store, 'branch', async ({ records, warnings }) => {
    // Git works while the log is read.
    if (records.estimate(CHECKPOINTS) > 0) tree ??= lookAtTree(store);
    const view = new TaskView(store, records, task);
    const { malformed } = view.all;
    if (malformed > 0)
      warnings.push(`${malformed} of the log's checkpoints do not fit their schema and were not read.`);
    const shown = view.claims.filter((claim) => input.all || isActive(claim));
    const rows = await toResumedClaims(store, view, tree ?? '', shown);
    const active = rows.filter(({ status }) => status === 'active');
    const of = (wanted: ClaimType): ResumedClaim[] => active.filter(({ type }) => type === wanted);
    const others = active.length > 0 ? [] : [...view.byTask].filter(([, claims]) => claims.some(isActive));
    return {
      task,
      session: view.sessionNumber(currentSession(store, input.session)),
      next: of('next'),
      open: of('open'),
      facts: of('fact'),
      decisions: of('decision'),
      ...(input.all && { past: rows.filter(({ status }) => status !== 'active') }),
      ...(others.length > 0 && {
        other_tasks: others
          .map(([name]) => name)
          .reverse()
          .slice(0, MAX_LISTED),
      }),
    };
  });
}

/** The claims with their verdicts, by number. */
export async function toResumedClaims(
  store: Store,
  view: TaskView,
  tree: Tree | Promise<Tree>,
  claims: Claim[],
): Promise<ResumedClaim[]> {
  const judgements = await Judge.judge(store, tree, claims);
  return [...judgements].map(([claim, judgement]) => toRow(view, claim, judgement)).sort((a, b) => a.number - b.number);
}

function toRow(view: TaskView, claim: Claim, { affirmation, ...judgement }: Judgement): ResumedClaim {
  const { statement, withdrawal, successors } = claim;
  const numbers = (claims: Claim[]): number[] => claims.map((other) => view.numberOf(other)).sort((a, b) => a - b);
  const rivals = view.conflicts
    .get(claim)
    ?.slice(0, MAX_LISTED + 1)
    .filter((other) => other !== claim);
  const evidence = toCitedRuns(affirmation);
  return {
    number: view.numberOf(claim),
    type: statement.type,
    text: textOf(claim),
    ...(statement.rationale && { rationale: statement.rationale }),
    ...judgement,
    ...(rivals && { conflicts_with: numbers(rivals.slice(0, MAX_LISTED)) }),
    ...(statement.paths && { paths: [...statement.paths] }),
    ...(evidence.length > 0 && { evidence }),
    session: view.sessionNumberOf(claim.entry),
    status: statusOfClaim(claim),
    ...(successors.length > 0 && { superseded_by: numbers(successors) }),
    ...(withdrawal && { withdrawn: { session: view.sessionNumberOf(withdrawal.entry), reason: withdrawal.reason } }),
    id: statement.id,
  };
}
