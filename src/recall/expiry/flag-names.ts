import type { StaleFlag } from './review-queue.ts';

/** Why a decision needs review, in words for people. */
export const FLAGS: Record<StaleFlag, string> = {
  expired: 'expired',
  revisit_due: 'due for review',
  review_suggested: 'may be outdated',
  manual_review: 'check by hand',
  contested: 'contested',
};
