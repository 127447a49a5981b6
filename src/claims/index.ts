export type { CitedRun, ClaimRow, ClaimStatus } from '../recall/claim-rows.ts';
export type { ClaimType, Run } from '../record/checkpoint.ts';
export {
  type Checkpointed,
  type CheckpointInput,
  checkpoint,
  type DecideInput,
  decide,
  type SkippedFact,
} from './checkpoint.ts';
export { type Resumed, type ResumedClaim, type ResumeInput, resume } from './resume.ts';
export { type RunInput, run } from './run.ts';
export type { ClaimVerdict } from './verdicts.ts';
