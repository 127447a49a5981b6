// The library: open a store, then call one function for each operation. See docs/library.md.

export * from './claims/index.ts';
export * from './exchange/index.ts';
export * from './operations/agents.ts';
export { type BlameInput, type BlameRow, blame } from './operations/blame.ts';
export * from './operations/browse.ts';
export * from './operations/core.ts';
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
} from './operations/events.ts';
export * from './operations/gate.ts';
export { type Initialized, init } from './operations/init.ts';
export * from './operations/integrity/index.ts';
export { type LogChangeInput, type Logged, logChange } from './operations/log-change.ts';
export * from './operations/merging/index.ts';
export { type AttemptRow, type PriorAttemptsInput, priorAttempts } from './operations/prior-attempts.ts';
export type { Answer } from './operations/reading.ts';
export * from './operations/recall.ts';
export { forget, listRecoverable, type Recoverable, type RecoverInput, recover } from './operations/recover.ts';
export type { EventRow, Label } from './recall/rows.ts';
export { type ErrorCode, SelvedgeError } from './record/error.ts';
export type { ChangeType, EntityType } from './record/record.ts';
export * from './review/index.ts';
export { openStore, type Store, type StoreOptions } from './store/locate.ts';
