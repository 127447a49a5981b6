import picomatch from 'picomatch';

export const isWatched = (path: string, globs: readonly string[]): boolean =>
  picomatch(globs.filter(Boolean), { dot: true })(path);
