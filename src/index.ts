// The library: open a store, then call one function for each operation. See docs/library.md.

export {
  type Checkpointed,
  type CheckpointInput,
  checkpoint,
  type DecideInput,
  decide,
  type SkippedFact,
} from './claims/checkpoint.ts';
export { type Resumed, type ResumedClaim, type ResumeInput, resume } from './claims/resume.ts';
export { type RunInput, run } from './claims/run.ts';
export type { ClaimVerdict } from './claims/verdicts.ts';
export { type FilePatch, parsePatch } from './common/patch.ts';
export { exportDrift, writeExport } from './exchange/export-file.ts';
export { type Exported, type ExportFormat, type ExportInput, exportHistory } from './exchange/exporting.ts';
export { findPythonDatabase } from './exchange/find-python.ts';
export { type GitImportOptions, importFromGit } from './exchange/from-git/index.ts';
export { type ImportedFile, type ImportFileInput, importFile } from './exchange/import-file.ts';
export { type Imported, type ImportItem, type ImportOptions, importItems, type Skipped } from './exchange/importing.ts';
export type { PythonChain } from './exchange/sources/python-chain.ts';
export { captureReminder, compactionReminder } from './operations/agents/capture.ts';
export { checkChange, type HitRow } from './operations/agents/check-change.ts';
export { type DigestInput, sessionDigest } from './operations/agents/digest.ts';
export { type GateChangeInput, type GateDecision, gateChange } from './operations/agents/gate-change.ts';
export { requestReminder } from './operations/agents/request.ts';
export type { SessionInput } from './operations/agents/session.ts';
export { type HookStats, type Stats, stats } from './operations/agents/stats.ts';
export { workspaceOf } from './operations/agents/workspace.ts';
export { type AttemptRow, type PriorAttemptsInput, priorAttempts } from './operations/attempts/prior-attempts.ts';
export { type PriorAttemptsReport, priorAttemptsReport } from './operations/attempts/prior-attempts-report.ts';
export {
  type Activity,
  type ActivityInput,
  type EntityActivity,
  recentActivity,
} from './operations/browsing/activity.ts';
export { type Ledger, type LedgerInput, type LedgerRow, ledger } from './operations/browsing/ledger.ts';
export type { Selection } from './operations/browsing/selection.ts';
export type { EntityState } from './operations/browsing/state.ts';
export { type WatchInput, watch } from './operations/browsing/watch.ts';
export { type BlameInput, type BlameRow, blame } from './operations/events/blame.ts';
export {
  type ChangesetInput,
  type ChangesetSummary,
  changeset,
  type DiffInput,
  type DiffRow,
  diff,
  type HistoryInput,
  history,
  listChangesets,
} from './operations/events/lists.ts';
export { type LogChangeInput, type Logged, logChange } from './operations/events/log-change.ts';
export { type SearchInput, type SearchRow, search } from './operations/events/search.ts';
export { type Shown, type ShownRecord, show } from './operations/events/show.ts';
export { type Superseded, type SupersedeInput, supersede } from './operations/events/supersede.ts';
export {
  type StaleAnswer,
  type StaleDecisionsInput,
  type StaleFlag,
  type StaleRow,
  type StaleSummary,
  staleDecisions,
} from './operations/expiry/stale.ts';
export { type Initialized, init } from './operations/init.ts';
export { type Anchor, type Anchored, type AnchorOptions, anchor } from './operations/integrity/anchor.ts';
export type { Check, Problem } from './operations/integrity/checks.ts';
export { type Diagnosis, doctor } from './operations/integrity/doctor.ts';
export { type Verification, type VerifyOptions, verify } from './operations/integrity/verify.ts';
export { forget, listRecoverable, type Recoverable, type RecoverInput, recover } from './operations/journal/recover.ts';
export type { RepairStep } from './operations/maintenance/mending.ts';
export { type MigratePathsInput, migratePaths, type PathMigration } from './operations/maintenance/migrate-paths.ts';
export { type Pruned, type PruneInput, prune } from './operations/maintenance/prune.ts';
export { type Indexed, rebuildIndex } from './operations/maintenance/rebuild-index.ts';
export { type Redacted, type RedactInput, redact } from './operations/maintenance/redact.ts';
export { type Repair, type RepairInput, repair } from './operations/maintenance/repair.ts';
export { type Folded, fold } from './operations/merging/fold.ts';
export { type Merged, type MergeInput, mergeDriver } from './operations/merging/merge-driver.ts';
export { type DriverState, driverState, registerDriver } from './operations/merging/register.ts';
export type { Answer } from './operations/reading.ts';
export { type Status, status } from './operations/status.ts';
export type { CitedRun, ClaimRow, ClaimStatus } from './recall/claims/claim-rows.ts';
export { editsFromApplyPatch } from './recall/edits/apply-patch.ts';
export {
  type Change,
  type Edit,
  editFromPatch,
  editFromReplacements,
  editFromTexts,
  type ReadFile,
  type Replacement,
  type Workspace,
} from './recall/edits/edit.ts';
export type { Condition } from './recall/expiry/conditions.ts';
export type { EventRow, Label } from './recall/rows.ts';
export { changeFromShell } from './recall/shell/shell.ts';
export type { ClaimType, Run } from './record/checkpoint.ts';
export { type ErrorCode, SelvedgeError } from './record/error.ts';
export type { ChangeType, EntityType } from './record/record.ts';
export { type Audit, type AuditInput, type AuditKind, audit } from './review/audit.ts';
export type { Base } from './review/base.ts';
export type { Clash, ClashHit } from './review/clashes.ts';
export type { Fired } from './review/fired.ts';
export type { Loss } from './review/losses.ts';
export { type Report, report, writeReport } from './review/report/report.ts';
export { type Reopening, type Review, type ReviewInput, review } from './review/review.ts';
export { openStore, type Store, type StoreOptions } from './store/locate.ts';
