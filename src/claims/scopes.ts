// The files that a claim's `paths` name. A glob covers what it matches and all that lies under that.
import { relative, sep } from 'node:path';
import { hashLines, type Listing, pathOf, toBytes, toLine, toText } from '../git/listing.ts';
import { compareText } from '../record/record.ts';
import { remember } from '../record/sequence.ts';
import { errorCode } from '../store/files.ts';
import type { Store } from '../store/locate.ts';

const WILDCARD = /[*?[{]/;
export const MAX_GLOB_LENGTH = 1024;
/** Globs come with a cloned repository, and one can be made to take for ever. This is for all of them together. */
const TIME_LIMIT_MS = 3000;

/** `src/**` is `src`, which needs no matcher. */
const simplify = (glob: string): string => glob.replace(/(^|\/)\*\*(\/\*)?$|^\.$/, '');

type Picomatch = typeof import('picomatch');

export class Scopes {
  /** The project's root within the worktree: "" or "folder/". */
  private readonly base: string;
  private readonly picomatch: Picomatch | undefined;
  private readonly matchers = new Map<string, (path: string) => boolean>();
  private timeLeft = TIME_LIMIT_MS;
  private timed: { script: import('node:vm').Script; context: { work?: () => unknown } } | undefined;

  /** For use with these globs and no others. */
  static async for(store: Store, globs: readonly string[]): Promise<Scopes> {
    const isNeeded = globs.some((glob) => WILDCARD.test(simplify(glob)));
    return new Scopes(store, isNeeded ? (await import('picomatch')).default : undefined);
  }

  private constructor(store: Store, picomatch: Picomatch | undefined) {
    const folder = relative(store.worktree?.root ?? store.root, store.root);
    this.base = folder && `${folder.replaceAll(sep, '/')}/`;
    this.picomatch = picomatch;
  }

  /** The lines of the files that the globs cover, in order. Undefined if matching is past its limits. */
  lines(listing: Listing, globs: readonly string[]): string[] | undefined {
    return this.limited(globs, () => {
      const found = globs.map((glob) => this.linesFor(listing, simplify(glob)));
      if (found.length === 1) return found[0] as string[];
      return [...new Set(found.flat())].sort((a, b) => compareText(pathOf(a), pathOf(b)));
    });
  }

  /** A state, taken over the covered files alone. */
  hash(listing: Listing, globs: readonly string[]): string | undefined {
    const lines = this.lines(listing, globs);
    return lines && hashLines(lines);
  }

  /** Those of some paths, given from the worktree's root, that the globs cover. */
  filter(paths: readonly string[], globs: readonly string[]): string[] | undefined {
    return this.limited(globs, () => {
      const tests = globs.map((glob) => this.matcher(simplify(glob)));
      return paths.filter((path) => tests.some((covers) => covers(path)));
    });
  }

  private linesFor(listing: Listing, glob: string): string[] {
    const wildcard = glob.search(WILDCARD);
    if (wildcard >= 0) {
      const covers = this.matcher(glob);
      const candidates = listing.startingWith(toBytes(this.base + glob.slice(0, wildcard)));
      return candidates.filter((line) => covers(toText(pathOf(line))));
    }
    const path = toBytes(this.base + glob);
    const entry = listing.entry(path);
    return entry ? [toLine(path, entry)] : listing.startingWith(glob ? `${path}/` : path);
  }

  private matcher(glob: string): (path: string) => boolean {
    return remember(this.matchers, glob, () => {
      // Brackets and parentheses are common in the names of routes, so the glob also stands for itself.
      const [self, under] = [this.base + glob, this.base + (glob && `${glob}/`)];
      const escaped = glob.replace(/[()|]/g, '\\$&');
      const options = { dot: true, nonegate: true, noextglob: true, windows: false };
      const matches = WILDCARD.test(glob) ? this.picomatch?.([escaped, `${escaped}/**/*`], options) : undefined;
      return (path) =>
        path === self ||
        path.startsWith(under) ||
        (matches !== undefined && path.startsWith(this.base) && matches(path.slice(this.base.length)));
    });
  }

  private limited<T>(globs: readonly string[], work: () => T): T | undefined {
    if (this.timeLeft < 1 || globs.some((glob) => glob.length > MAX_GLOB_LENGTH)) return undefined;
    if (globs.length === 1 && !globs.some((glob) => WILDCARD.test(simplify(glob)))) return work();
    const vm = process.getBuiltinModule('node:vm');
    this.timed ??= { script: new vm.Script('work()'), context: vm.createContext() };
    this.timed.context.work = work;
    const start = Date.now();
    try {
      // No single glob may use up the time of all the others.
      return this.timed.script.runInContext(this.timed.context, { timeout: Math.ceil(this.timeLeft / 3) });
    } catch (error) {
      if (errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof SyntaxError) return undefined;
      throw error;
    } finally {
      this.timeLeft -= Date.now() - start;
    }
  }
}
