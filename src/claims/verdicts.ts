// Whether a claim's evidence still holds in the working tree.
import { remember } from '../common/collections.ts';
import { showCommand, someOf } from '../common/wording.ts';
import { changedSince } from '../git/past-trees.ts';
import { readWorkingTree, type WorkingTree } from '../git/working-tree.ts';
import { runsOf } from '../recall/claims/claim-rows.ts';
import { type Affirmation, affirmationsOf, type Claim, isActive } from '../recall/claims/claims.ts';
import { type Label, labelsOf } from '../recall/rows.ts';
import { hasPassed, type Run } from '../record/checkpoint.ts';
import { SelvedgeError } from '../record/error.ts';
import type { Entry } from '../record/records.ts';
import { isSystemError } from '../store/files.ts';
import type { Store } from '../store/locate.ts';
import { Scopes } from './scopes.ts';

export type ClaimVerdict = 'verified' | 'stale' | 'failed' | 'unverified';

export interface Judgement {
  verdict: ClaimVerdict;
  reasons: string[];
  /** On a stale claim, where git can tell: the first of the files that changed. */
  changed?: string[];
  /** The evidence that was judged. */
  affirmation: Affirmation;
}

/** The working tree, or why it cannot be read. */
export type Tree = WorkingTree | string;

export function lookAtTree(store: Store): Promise<Tree> {
  return readWorkingTree(store).catch((error) => {
    if (error instanceof SelvedgeError || isSystemError(error)) return error.message;
    throw error;
  });
}

/** What one run says. Of a claim's runs, the worst decides. */
interface Finding {
  verdict: ClaimVerdict;
  reason: string;
  run?: Run;
  /** Whether the run saw the files as they are now. */
  isCurrent?: boolean;
}

const WORST_FIRST: ClaimVerdict[] = ['failed', 'stale', 'unverified', 'verified'];
const MAX_CHANGED = 20;

const NO_EVIDENCE = {
  fact: 'it cites no run',
  decision: 'in force; a decision needs no run',
  open: 'open until a fact supersedes it',
  next: 'in force until the next is set',
};

const DISTRUST: Record<Label, string> = {
  altered: 'its record changed after being written (run: selvedge verify)',
  unchained: 'its record was typed by hand',
  twin: 'another record has the id of its record (run: selvedge verify)',
  redacted: 'its record was redacted',
};

export class Judge {
  private readonly tree: Tree;
  private readonly scopes: Scopes;
  private readonly labels: Map<Entry, Label | undefined>;
  private readonly scopeHashes = new Map<string, string | undefined>();
  private readonly names = new Map<Run, string>();

  /** Judges each claim on the newest evidence that saw the present files, else on its newest. */
  static async judge(
    store: Store,
    reading: Tree | Promise<Tree>,
    claims: readonly Claim[],
  ): Promise<Map<Claim, Judgement>> {
    // What needs no tree is done while git reads it.
    const entries = new Set(claims.flatMap(affirmationsOf).map(({ entry }) => entry));
    const labels = new Map([...entries].map((entry) => [entry, labelsOf(entry)[0]]));
    const scopes = await Scopes.for(
      store,
      claims.flatMap(({ statement }) => statement.paths ?? []),
    );
    const tree = await reading;
    const judge = new Judge(tree, scopes, labels);
    const weighed = claims.map((claim) => ({ claim, ...judge.weigh(claim) }));
    const outdated = weighed.flatMap(({ findings }) => findings.filter(({ verdict }) => verdict === 'stale'));
    const runs = [...new Set(outdated.map(({ run }) => run as Run))];
    const lists = typeof tree === 'string' ? [] : await changedSince(store, tree, runs);
    const changes = new Map(runs.map((run, at) => [run, lists[at]]));
    return new Map(
      weighed.map(({ claim, affirmation, findings }) => [
        claim,
        { ...judge.conclude(claim, findings, changes), affirmation },
      ]),
    );
  }

  private constructor(tree: Tree, scopes: Scopes, labels: Map<Entry, Label | undefined>) {
    this.labels = labels;
    this.tree = tree;
    this.scopes = scopes;
  }

  private weigh(claim: Claim): { affirmation: Affirmation; findings: Finding[] } {
    let newest: ReturnType<Judge['weigh']> | undefined;
    for (const affirmation of affirmationsOf(claim)) {
      const weighed = { affirmation, findings: this.findings(claim, affirmation) };
      if (weighed.findings.every(({ isCurrent }) => isCurrent)) return weighed;
      newest ??= weighed;
    }
    return newest as NonNullable<typeof newest>;
  }

  private findings(claim: Claim, affirmation: Affirmation): Finding[] {
    const label = this.labels.get(claim.entry) ?? this.labels.get(affirmation.entry);
    if (label) return [{ verdict: 'unverified', reason: DISTRUST[label] }];
    const { type, paths } = claim.statement;
    if (affirmation.evidence.length === 0)
      return [{ verdict: 'unverified', reason: NO_EVIDENCE[isActive(claim) ? type : 'fact'] }];
    return runsOf(affirmation).map((run, at) =>
      run
        ? this.finding(run, paths, affirmation.evidence[at]?.scope)
        : { verdict: 'unverified', reason: 'its record lacks a run that it cites' },
    );
  }

  private finding(run: Run, paths: string[] | undefined, scope: string | undefined): Finding {
    const { tree } = this;
    const name = remember(this.names, run, () => `${run.name} (${shorten(showCommand(run.argv))})`);
    const unverified = (reason: string): Finding => ({ verdict: 'unverified', reason });
    if (run.state_changed) return unverified(`files changed while ${name} ran, so it proves nothing`);
    const isSame = typeof tree !== 'string' && run.state === tree.state;
    const isScoped = typeof tree !== 'string' && !isSame && paths !== undefined && scope !== undefined;
    const scopeNow = isScoped
      ? remember(this.scopeHashes, JSON.stringify(paths), () => this.scopes.select(tree.listing, paths)?.hash())
      : undefined;
    const isCurrent = isSame || (isScoped && scopeNow === scope);
    if (!hasPassed(run)) {
      const ending = run.signal ? `was stopped by ${shorten(run.signal)}` : `exited with ${run.exit}`;
      return { verdict: 'failed', reason: `${name} ${ending}${isCurrent ? '' : ', on an earlier state'}`, isCurrent };
    }
    if (run.state === undefined) return unverified(`the state that ${name} ran on is unknown`);
    if (typeof tree === 'string') return unverified(`the present state is unknown: ${tree}`);
    if (isScoped && scopeNow === undefined) return unverified('its paths are too long or too slow to match');
    if (!isCurrent) return { verdict: 'stale', reason: `since ${name}`, run };
    return {
      verdict: 'verified',
      reason: `${name} passed${isSame ? ' on this state' : ', and its paths are unchanged'}`,
      isCurrent,
    };
  }

  private conclude(
    claim: Claim,
    findings: Finding[],
    changes: Map<Run, string[] | undefined>,
  ): Omit<Judgement, 'affirmation'> {
    const verdict = WORST_FIRST.find((worst) => findings.some((finding) => finding.verdict === worst)) ?? 'unverified';
    const { paths } = claim.statement;
    const changed = new Set<string>();
    const explain = ({ reason, run }: Finding): string => {
      if (!run) return reason;
      const all = changes.get(run);
      const files = all && paths ? this.scopes.filter(all, paths) : all;
      for (const file of files?.slice(0, MAX_CHANGED) ?? []) changed.add(file);
      return `${nameFiles(files)} changed ${reason}${files?.length ? '' : '; git cannot tell which'}`;
    };
    const reasons = findings.filter((finding) => verdict === 'verified' || finding.verdict !== 'verified').map(explain);
    return { verdict, reasons, ...(changed.size > 0 && { changed: [...changed] }) };
  }
}

const NAMED_FILES = 5;

export const nameFiles = (files: readonly string[] = []): string =>
  files.length === 0 ? 'files' : someOf(files, NAMED_FILES);

const shorten = (text: string): string => (text.length > 120 ? `${text.slice(0, 119).toWellFormed()}…` : text);
