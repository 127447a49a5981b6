export { captureReminder, compactionReminder } from './agents/capture.ts';
export { type DigestInput, sessionDigest } from './agents/digest.ts';
export { type GateChangeInput, type GateDecision, gateChange } from './agents/gate-change.ts';
export { requestReminder } from './agents/request.ts';
export type { SessionInput } from './agents/session.ts';
export { type HookStats, type Stats, stats } from './agents/stats.ts';
