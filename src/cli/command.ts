// What a command is. Each lives in a file of its own and is loaded only when it is run.
import type { Answer } from '../operations/reading.ts';
import type { Store } from '../store/locate.ts';

export interface Command {
  /** `<required> [optional] [...rest]` */
  args?: string;
  /** Flags to their help: `'-n, --limit <n>'` takes a value, `'--all'` none. `--json` and `--dir` are implied. */
  options?: Record<string, string>;
  /** Whole command lines. */
  examples: string[];
  /** Returns the exit code; nothing means 0. A SelvedgeError is printed by the caller. */
  run(call: Call): Promise<number | undefined>;
  /** What `--json` prints for a failure. Default: `{ error, code }`. */
  failure?(error: string): unknown;
}

/** Commands by name, with the line that the overview shows. */
export type CommandTable = Record<string, [summary: string, load: () => Promise<{ command: Command }>]>;

export interface Call {
  store: Store;
  args: string[];
  /** Every option as it was given, under its long name, in order. */
  given: { name: string; value: string | undefined }[];
  json: boolean;
  flag(name: string): boolean;
  /** The last value of an option. */
  text(name: string): string | undefined;
  texts(name: string): string[];
  /** Refuses a value that is not a number. */
  number(name: string): number | undefined;
  /** Refuses the command line, and points to the command's help. */
  refuse(problem: string): never;
  /** Prints the warnings to standard error, and the result as JSON or as `render`'s lines. */
  show<T>(answer: Answer<T>, render: (result: T) => string[]): undefined;
}
