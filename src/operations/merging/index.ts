export { type Folded, fold } from './fold.ts';
export type { RepairStep } from './mending.ts';
export { type Merged, type MergeInput, mergeDriver } from './merge-driver.ts';
export { type MigratePathsInput, migratePaths, type PathMigration } from './migrate-paths.ts';
export { type Pruned, type PruneInput, prune } from './prune.ts';
export { type Redacted, type RedactInput, redact } from './redact.ts';
export { type DriverState, driverState, registerDriver } from './register.ts';
export { type Repair, type RepairInput, repair } from './repair.ts';
