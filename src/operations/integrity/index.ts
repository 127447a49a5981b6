export { type Anchor, type Anchored, type AnchorOptions, anchor } from './anchor.ts';
export type { Check, Problem } from './checks.ts';
export { type Diagnosis, doctor } from './doctor.ts';
export { type Verification, type VerifyOptions, verify } from './verify.ts';
