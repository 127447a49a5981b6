import type { CommandTable } from '../command.ts';

export const REVIEW_COMMANDS: CommandTable = {
  review: ["Show a branch's decisions, and the verdicts it runs into", () => import('./review.ts')],
  'pr-comment': ['Write that review as Markdown for a pull request', () => import('./pr-comment.ts')],
  audit: ['Check a branch in CI for lost, defied and unlogged decisions', () => import('./audit.ts')],
};
