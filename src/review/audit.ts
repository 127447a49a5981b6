// The review as a check: three kinds of finding, and which of them fail.
import type { Answer } from '../operations/reading.ts';
import { SelvedgeError } from '../record/error.ts';
import type { Store } from '../store/locate.ts';
import { type Review, type ReviewInput, review } from './review.ts';

const KINDS = ['lost', 'defied', 'unlogged'] as const;
export type AuditKind = (typeof KINDS)[number];

export interface AuditInput extends ReviewInput {
  /** Kinds of finding, or `all` or `none`. Default: `lost`. */
  fail_on?: readonly string[] | undefined;
}

export interface Audit extends Pick<Review, 'base' | 'folder' | AuditKind> {
  fail_on: AuditKind[];
  /** The kinds in `fail_on` that were found, and that no revert accounts for. */
  failed: AuditKind[];
  exit_code: 0 | 1;
}

/** A finding is a result, not an error. */
export async function audit(store: Store, input: AuditInput = {}): Promise<Answer<Audit>> {
  const failOn = kindsIn(input.fail_on ?? ['lost']);
  const { result, warnings } = await review(store, input);
  const { base, folder, lost, defied, unlogged } = result;
  const found = {
    lost: lost.some(({ by_revert }) => !by_revert),
    defied: defied.some(({ by_revert }) => !by_revert),
    unlogged: unlogged.length > 0,
  };
  const failed = failOn.filter((kind) => found[kind]);
  const exit_code = failed.length > 0 ? 1 : 0;
  return { result: { base, folder, lost, defied, unlogged, fail_on: failOn, failed, exit_code }, warnings };
}

function kindsIn(typed: readonly string[]): AuditKind[] {
  const words = typed.flatMap((text) => text.toLowerCase().match(/[^\s,]+/g) ?? []);
  const unknown = words.length === 0 ? '' : words.find((word) => ![...KINDS, 'all', 'none'].includes(word));
  if (unknown !== undefined) {
    throw new SelvedgeError(
      'bad_input',
      `Cannot fail on ${JSON.stringify(unknown)}. Choose from ${KINDS.join(', ')}, or say all or none.`,
    );
  }
  return KINDS.filter((kind) => words.includes(kind) || words.includes('all'));
}
