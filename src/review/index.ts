export { type Audit, type AuditInput, type AuditKind, audit } from './audit.ts';
export type { Base } from './base.ts';
export type { Clash, ClashHit } from './clashes.ts';
export type { Fired } from './fired.ts';
export type { Loss } from './losses.ts';
export { type Report, report, writeReport } from './report/report.ts';
export { type Reopening, type Review, type ReviewInput, review } from './review.ts';
