// One task's claims with the numbers that this clone gives them, and the way back from a number to a claim.
import { quoteInput } from '../common/wording.ts';
import {
  type Claim,
  type Claims,
  claimsByTask,
  claimWithId,
  findConflicts,
  isActive,
  readClaims,
} from '../recall/claims/claims.ts';
import type { Checkpoint } from '../record/checkpoint.ts';
import { SelvedgeError } from '../record/error.ts';
import type { Entry, Records } from '../record/records.ts';
import type { Store } from '../store/locate.ts';
import { CLAIM_NUMBER, numbersFor } from './numbers.ts';

const sessionOf = ({ record }: Entry<Checkpoint>): string => record.session_id ?? '';

export class TaskView {
  readonly all: Claims;
  readonly byTask: Map<string, Claim[]>;
  readonly conflicts: Map<Claim, Claim[]>;
  /** The task's claims and their rivals, oldest first. */
  readonly claims: Claim[];
  private readonly store: Store;
  private numbers: Map<string, number>;
  private readonly sessions: Map<string, number>;

  constructor(store: Store, records: Records, task: string) {
    this.store = store;
    this.all = readClaims(records);
    this.byTask = claimsByTask(this.all);
    this.conflicts = findConflicts(this.all);
    const own = this.byTask.get(task) ?? [];
    const rivals = new Set(own.map((claim) => this.conflicts.get(claim) ?? []));
    this.claims = [...new Set([...own, ...[...rivals].flat()])];
    this.numbers = numbersFor(
      store,
      'claim',
      this.claims.map(({ statement }) => statement.id),
    );
    const entries = this.claims.flatMap((claim) => [
      claim,
      ...claim.reaffirmations,
      ...(claim.withdrawal ? [claim.withdrawal] : []),
    ]);
    this.sessions = numbersFor(
      store,
      'session',
      entries.map(({ entry }) => sessionOf(entry)),
    );
  }

  /** A claim of another task is given its number only when that is needed. */
  numberOf({ statement: { id } }: Claim): number {
    if (!this.numbers.has(id)) this.numbers = numbersFor(this.store, 'claim', [...this.numbers.keys(), id]);
    return this.numbers.get(id) ?? 0;
  }

  sessionNumberOf(entry: Entry<Checkpoint>): number {
    const id = sessionOf(entry);
    return this.sessionNumber(id) ?? numbersFor(this.store, 'session', [id]).get(id) ?? 0;
  }

  sessionNumber(id: string): number | undefined {
    return this.sessions.get(id);
  }

  /** The active claim, of any task, that a number or an id names. */
  requireActive(typed: string): Claim {
    const digits = CLAIM_NUMBER.exec(typed.trim())?.[1];
    const [id = ''] = [...this.numbers].find(([, number]) => number === Number(digits)) ?? [];
    const claim = digits ? this.all.byId.get(id) : claimWithId(this.all, typed);
    if (!claim) {
      const shown = quoteInput(typed);
      throw new SelvedgeError('not_found', `This branch has no claim ${shown}. List them with: selvedge resume --all`);
    }
    if (isActive(claim)) return claim;
    const [successor] = claim.successors;
    const fate = successor ? `superseded by #${this.numberOf(successor)}` : 'withdrawn';
    throw new SelvedgeError(
      'bad_input',
      `#${this.numberOf(claim)} was ${fate}. Name an active claim; see: selvedge resume`,
    );
  }

  /** This task's active claims from the session that a number or a session's own name gives. */
  activeOfSession(typed: string): Claim[] {
    const digits = /^(?:session ?|#)?(\d+)$/i.exec(typed.trim())?.[1];
    const number = digits ? Number(digits) : this.sessionNumber(typed.trim());
    const claims = this.claims.filter((claim) => isActive(claim) && this.sessionNumberOf(claim.entry) === number);
    if (claims.length > 0) return claims;
    const shown = quoteInput(typed);
    throw new SelvedgeError('not_found', `Session ${shown} has no active claim in this task. See: selvedge resume`);
  }
}
