export type { Condition } from '../recall/conditions.ts';
export { type PriorAttemptsReport, priorAttemptsReport } from './prior-attempts-report.ts';
export {
  type StaleAnswer,
  type StaleDecisionsInput,
  type StaleFlag,
  type StaleRow,
  type StaleSummary,
  staleDecisions,
} from './stale.ts';
