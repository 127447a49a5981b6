// The files that a claim's `paths` name. A glob covers what it matches and all that lies under that.
import { remember } from '../common/collections.ts';
import { withTimeLimit } from '../common/time-limit.ts';
import { Listing, pathOf, toBytes, toLine, toText } from '../git/listing.ts';
import { compareText } from '../record/record.ts';
import { errorCode } from '../store/files.ts';
import { type Store, slashPath } from '../store/locate.ts';

const WILDCARD = /[*?[{]/;
export const MAX_GLOB_LENGTH = 1024;
/** Globs come with a cloned repository, and one can be made to take for ever. This is for all of them together. */
const TIME_LIMIT_MS = 3000;

/** `src/**` is `src`, which needs no matcher. */
const simplify = (glob: string): string => glob.replace(/(^|\/)\*\*(\/\*)?$|^\.$/, '');

/** The other common form, any file with some ending below a folder, is as safe and as quick to test by hand. */
const BY_ENDING = /^((?:[^*?[{]*\/)?)\*\*\/\*([^*?[{/]+)$/;
const needsPicomatch = (glob: string): boolean => WILDCARD.test(simplify(glob)) && !BY_ENDING.test(simplify(glob));

type Picomatch = typeof import('picomatch');

export class Scopes {
  /** The project's root within the worktree: "" or "folder/". */
  private readonly base: string;
  private readonly picomatch: Picomatch | undefined;
  private readonly matchers = new Map<string, (path: string) => boolean>();
  private timeLeft = TIME_LIMIT_MS;

  /** For use with these globs and no others. */
  static async for(store: Store, globs: readonly string[]): Promise<Scopes> {
    const isNeeded = globs.some(needsPicomatch);
    return new Scopes(store, isNeeded ? (await import('picomatch')).default : undefined);
  }

  private constructor(store: Store, picomatch: Picomatch | undefined) {
    const folder = slashPath(store.worktree?.root ?? store.root, store.root);
    this.base = folder && `${folder}/`;
    this.picomatch = picomatch;
  }

  /** The files that the globs cover. Undefined if matching is past its limits. */
  select(listing: Listing, globs: readonly string[]): Listing | undefined {
    return this.limited(globs, () => {
      const found = globs.map((glob) => this.covered(listing, simplify(glob)));
      if (found.length === 1) return found[0];
      const lines = new Set(found.flatMap((files) => files.lines()));
      return Listing.of([...lines].sort((a, b) => compareText(pathOf(a), pathOf(b))));
    });
  }

  /** Those of some paths, given from the worktree's root, that the globs cover. */
  filter(paths: readonly string[], globs: readonly string[]): string[] | undefined {
    return this.limited(globs, () => {
      const tests = globs.map((glob) => this.matcher(simplify(glob)));
      return paths.filter((path) => tests.some((covers) => covers(path)));
    });
  }

  private covered(listing: Listing, glob: string): Listing {
    const wildcard = glob.search(WILDCARD);
    if (wildcard >= 0) {
      const covers = this.matcher(glob);
      const candidates = listing.startingWith(toBytes(this.base + glob.slice(0, wildcard)));
      return Listing.of(candidates.lines().filter((line) => covers(toText(pathOf(line)))));
    }
    const path = toBytes(this.base + glob);
    const entry = listing.entry(path);
    return entry ? Listing.of([toLine(path, entry)]) : listing.startingWith(glob ? `${path}/` : path);
  }

  private matcher(glob: string): (path: string) => boolean {
    return remember(this.matchers, glob, () => {
      const [, folder, ending] = BY_ENDING.exec(glob) ?? [];
      if (ending) {
        const start = this.base + folder;
        return (path) => path.startsWith(start) && `${path}/`.includes(`${ending}/`, start.length);
      }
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
    const start = Date.now();
    try {
      if (globs.length === 1 && !globs.some(needsPicomatch)) return work();
      // No single glob may use up the time of all the others.
      return withTimeLimit(Math.ceil(this.timeLeft / 3), work);
    } catch (error) {
      if (errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof SyntaxError) return undefined;
      throw error;
    } finally {
      this.timeLeft -= Date.now() - start;
    }
  }
}
