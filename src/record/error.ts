/**
 * - `bad_input`: the caller can fix the arguments, or the file they name.
 * - `not_found`: an id or a revision names nothing.
 * - `no_store`: there is nowhere to write.
 * - `unsafe_path`: a path of the store is a symbolic link.
 * - `too_large`: past a stated limit.
 * - `busy`: another writer holds the log.
 * - `git`: git failed, or is needed and missing.
 * - `io`: the file system refused.
 */
export type ErrorCode = 'bad_input' | 'not_found' | 'no_store' | 'unsafe_path' | 'too_large' | 'busy' | 'git' | 'io';

/** An expected failure. Its message names the cause and the next step. */
export class SelvedgeError extends Error {
  override readonly name = 'SelvedgeError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Throws a `bad_input` error. */
export function refuse(message: string): never {
  throw new SelvedgeError('bad_input', message);
}
