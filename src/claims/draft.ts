// From what a caller asks for to one checkpoint record. Whatever is wrong throws here, before anything is written.
import { withoutEmpty } from '../common/json.ts';
import type { CheckpointInput } from '../generated/tools/checkpoint.ts';
import { pathIn } from '../operations/input.ts';
import { type Claim, isActive } from '../recall/claims/claims.ts';
import type { CheckpointFields, Run, Statement } from '../record/checkpoint.ts';
import { refuse } from '../record/error.ts';
import { randomId } from '../record/hash.ts';
import type { Store } from '../store/locate.ts';
import { Evidence } from './evidence.ts';
import { hasOtherCommands, rerunFinder } from './reaffirm.ts';
import type { TaskView } from './task-view.ts';
import { checkText } from './text.ts';
import { Judge, type Tree } from './verdicts.ts';

export interface Drafting {
  store: Store;
  view: TaskView;
  tree: Tree;
  /** Whether the store is that of another worktree than the caller's. */
  isElsewhere: boolean;
  /** The project's own secret patterns. */
  patterns: readonly string[];
  warnings: string[];
}

/** A fact that reaffirming all passed over. */
export interface SkippedFact {
  number: number;
  text: string;
  reason: string;
}

export type CheckpointBody = Required<Pick<CheckpointFields, 'claims' | 'reaffirms' | 'withdraws' | 'runs'>>;

type ClaimInput = NonNullable<CheckpointInput['claims']>[number];

const NOUNS = { fact: 'A fact', open: 'An open item', decision: 'A decision', next: 'The next action' };

export async function draftCheckpoint(
  drafting: Drafting,
  input: CheckpointInput,
): Promise<{ body: CheckpointBody; skipped: SkippedFact[] }> {
  const { store, view, tree, patterns } = drafting;
  const claims = (input.claims ?? []).map((claim) => ({
    ...claim,
    paths: claim.paths?.map((glob) => toGlob(store, glob)),
  }));
  const globs = [...claims, ...[...view.all.byId.values()].map(({ statement }) => statement)].flatMap(
    ({ paths }) => paths ?? [],
  );
  const draft = new Draft(drafting, await Evidence.for(store, tree, globs));
  const { reaffirm = [], withdraw = [] } = input;

  for (const claim of claims) await draft.state(claim);
  for (const { claim, evidence } of reaffirm) if (claim !== 'all') await draft.reaffirm(claim, evidence);
  for (const { claim, session, reason } of withdraw) {
    if ((claim === undefined) === (session === undefined)) refuse('A withdrawal names one claim or one session.');
    if (claim !== undefined) draft.withdraw(claim, reason);
  }
  // These take what the command names nowhere else, so they come last.
  for (const { session, reason } of withdraw) if (session !== undefined) draft.withdrawSession(session, reason);
  if (input.next !== undefined) draft.setNext(input.next);
  const all = reaffirm.filter(({ claim }) => claim === 'all');
  const skipped = all.length > 0 ? await draft.reaffirmAll(all.flatMap(({ evidence }) => evidence ?? [])) : [];
  return { body: { ...draft.body, runs: draft.evidence.toLoggedRuns(patterns) }, skipped };
}

function toGlob(store: Store, typed: string): string {
  const glob = pathIn(store, typed);
  return glob.startsWith('!') ? refuse('A glob cannot start with "!". Name the files that the fact depends on.') : glob;
}

class Draft {
  readonly body: Omit<CheckpointBody, 'runs'> = { claims: [], reaffirms: [], withdraws: [] };
  readonly evidence: Evidence;
  private readonly drafting: Drafting;
  /** What the checkpoint does to each earlier claim. */
  private readonly fates = new Map<Claim, 'superseded' | 'reaffirmed' | 'withdrawn'>();

  constructor(drafting: Drafting, evidence: Evidence) {
    this.drafting = drafting;
    this.evidence = evidence;
  }

  async state({ type, text, rationale, paths = [], evidence = [], supersedes = [] }: ClaimInput): Promise<void> {
    if (type === 'open' && evidence.length + paths.length > 0) {
      refuse('An open item takes no evidence or paths. Complete it with a fact that supersedes it.');
    }
    const texts = {
      text: this.text(NOUNS[type], text),
      rationale: type === 'decision' || rationale ? this.text('The rationale', rationale) : undefined,
    };
    this.evidence.refuseEmptyGlobs(paths);
    this.add({
      type,
      ...texts,
      paths,
      evidence: await this.evidence.cite(this.evidence.named(evidence), paths),
      supersedes: [...new Set(supersedes.map((typed) => this.take(typed, 'superseded').statement.id))],
    });
  }

  async reaffirm(typed: string, evidence: string[] = []): Promise<void> {
    const fact = this.take(typed, 'reaffirmed');
    const number = this.drafting.view.numberOf(fact);
    if (fact.statement.type !== 'fact')
      refuse(`#${number} is not a fact, so it cannot be reaffirmed. Supersede it instead.`);
    if (evidence.length === 0) refuse(`Reaffirming #${number} needs new evidence. Add --evidence RUN after it.`);
    await this.affirm(fact, this.evidence.named(evidence));
  }

  withdraw(typed: string, reason: string | undefined): void {
    if (!reason?.trim()) refuse('A withdrawal needs a reason. Add --withdraw-reason TEXT after it.');
    this.body.withdraws.push({
      claim: this.take(typed, 'withdrawn').statement.id,
      reason: this.text('The reason', reason),
    });
  }

  withdrawSession(typed: string, typedReason: string | undefined): void {
    const reason = typedReason === undefined ? undefined : this.text('The reason', typedReason);
    for (const claim of this.drafting.view.activeOfSession(typed)) {
      if (this.fates.has(claim)) continue;
      this.fates.set(claim, 'withdrawn');
      this.body.withdraws.push(withoutEmpty({ claim: claim.statement.id, reason }));
    }
  }

  setNext(typed: string): void {
    const text = this.text(NOUNS.next, typed);
    const inForce = this.untouched('next').map(({ statement }) => statement);
    if (inForce.length !== 1 || inForce[0]?.text !== text)
      this.add({ type: 'next', text, supersedes: inForce.map(({ id }) => id) });
  }

  async reaffirmAll(evidence: string[]): Promise<SkippedFact[]> {
    const { store, view, tree, isElsewhere, warnings } = this.drafting;
    const given = this.evidence.named(evidence);
    const findRuns = given.length > 0 ? () => given : rerunFinder(store, tree, isElsewhere);
    const skipped: SkippedFact[] = [];
    const differing: string[] = [];
    for (const [fact, { verdict }] of await Judge.judge(store, tree, this.untouched('fact'))) {
      if (verdict === 'verified') continue;
      const [number, runs] = [view.numberOf(fact), findRuns(fact)];
      if (typeof runs === 'string') skipped.push({ number, text: fact.statement.text ?? '', reason: runs });
      else {
        if (hasOtherCommands(fact, runs)) differing.push(`#${number}`);
        await this.affirm(fact, runs);
      }
    }
    if (differing.length > 0) {
      warnings.push(
        `The earlier evidence of ${differing.join(', ')} ran other commands. Check that the new evidence covers the same.`,
      );
    }
    return skipped;
  }

  private text(what: string, typed: string | undefined): string {
    return checkText(what, typed, this.drafting.patterns);
  }

  private add(statement: Omit<Statement, 'id'>): void {
    this.body.claims.push(withoutEmpty({ ...statement, id: randomId() }));
  }

  private async affirm({ statement }: Claim, runs: Run[]): Promise<void> {
    this.body.reaffirms.push({ claim: statement.id, evidence: await this.evidence.cite(runs, statement.paths) });
  }

  /** The task's active claims of a type that nothing so far names. */
  private untouched(type: Statement['type']): Claim[] {
    return this.drafting.view.claims.filter(
      (claim) => claim.statement.type === type && isActive(claim) && !this.fates.has(claim),
    );
  }

  /** Several new claims may share the one they supersede. Any other claim is named once. */
  private take(typed: string, fate: 'superseded' | 'reaffirmed' | 'withdrawn'): Claim {
    const claim = this.drafting.view.requireActive(typed);
    const earlier = this.fates.get(claim);
    if (earlier && (earlier !== 'superseded' || fate !== earlier)) {
      refuse(`#${this.drafting.view.numberOf(claim)} would be both ${earlier} and ${fate}. Name it once.`);
    }
    this.fates.set(claim, fate);
    return claim;
  }
}
