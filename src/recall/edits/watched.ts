// Whether a file is under watch_globs.

export async function isWatched(path: string, globs: readonly string[]): Promise<boolean> {
  // Loading the glob library takes a third of the gate's time, and most paths lack a word that each glob needs.
  const needs = (glob: string): string[] => (/[{[(!|\\]/.test(glob) ? [] : (glob.match(/\w+/g) ?? []));
  const possible = globs.filter((glob) => glob !== '' && needs(glob).every((word) => path.includes(word)));
  return possible.length > 0 && (await import('picomatch')).default(possible, { dot: true })(path);
}
