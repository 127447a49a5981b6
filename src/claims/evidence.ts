// The runs that one checkpoint cites, gathered as its claims are drafted.
import { remember } from '../common/collections.ts';
import { withoutEmpty } from '../common/json.ts';
import { quoteInput } from '../common/wording.ts';
import type { Listing } from '../git/listing.ts';
import { rebuildListing } from '../git/past-trees.ts';
import type { Citation, Run } from '../record/checkpoint.ts';
import { SelvedgeError } from '../record/error.ts';
import type { Store } from '../store/locate.ts';
import { requireRun, toLoggedRun } from './runs.ts';
import { MAX_GLOB_LENGTH, Scopes } from './scopes.ts';
import { maskArgv } from './text.ts';
import type { Tree } from './verdicts.ts';

export class Evidence {
  private readonly store: Store;
  private readonly tree: Tree;
  private readonly cited = new Map<string, Run>();
  private readonly listings = new Map<string, Promise<Listing | undefined>>();
  private readonly scopes: Scopes;

  /** `globs` are all that the checkpoint's claims may have. */
  static async for(store: Store, tree: Tree, globs: readonly string[]): Promise<Evidence> {
    return new Evidence(store, tree, await Scopes.for(store, globs));
  }

  private constructor(store: Store, tree: Tree, scopes: Scopes) {
    this.store = store;
    this.tree = tree;
    this.scopes = scopes;
  }

  /** This worktree's runs with these names. Throws for one that it lacks. */
  named(names: readonly string[] = []): Run[] {
    const runs = names.map((name) => requireRun(this.store, name));
    return [...new Map(runs.map((run) => [run.name, run])).values()];
  }

  async cite(runs: readonly Run[], paths: readonly string[] = []): Promise<Citation[]> {
    const citations: Citation[] = [];
    for (const run of runs) {
      this.cited.set(run.name, run);
      const listing = paths.length > 0 ? await this.listingOf(run) : undefined;
      citations.push(withoutEmpty({ run: run.name, scope: listing && this.scopes.select(listing, paths)?.hash() }));
    }
    return citations;
  }

  /** A glob with a slip in it covers nothing, and its fact would never go stale. */
  refuseEmptyGlobs(globs: readonly string[]): void {
    if (typeof this.tree === 'string') return;
    for (const glob of globs) {
      const files = this.scopes.select(this.tree.listing, [glob]);
      if (files && !files.isEmpty) continue;
      const problem = files
        ? `matches no file that git would add. Write it from ${this.store.root}, such as "src/**/*.ts"`
        : `is over ${MAX_GLOB_LENGTH} characters or too slow to match. Simplify it`;
      throw new SelvedgeError('bad_input', `The glob ${quoteInput(glob)} ${problem}.`);
    }
  }

  /** The cited runs, for the log. The project may have gained `patterns` since they ran. */
  toLoggedRuns(patterns: readonly string[]): Run[] {
    return [...this.cited.values()].map((run) => toLoggedRun({ ...run, argv: maskArgv(run.argv, patterns) }));
  }

  private async listingOf(run: Run): Promise<Listing | undefined> {
    const { state } = run;
    if (state === undefined || typeof this.tree === 'string') return undefined;
    if (state === this.tree.state) return this.tree.listing;
    return remember(this.listings, state, () => rebuildListing(this.store, run, state));
  }
}
