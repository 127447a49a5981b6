export { type Activity, type ActivityInput, type EntityActivity, recentActivity } from './browsing/activity.ts';
export { type Ledger, type LedgerInput, type LedgerRow, ledger } from './browsing/ledger.ts';
export type { Selection } from './browsing/selection.ts';
export type { EntityState } from './browsing/state.ts';
export { type WatchInput, watch } from './browsing/watch.ts';
