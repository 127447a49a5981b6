// Running a command and keeping what it showed. This is the only place that starts one, and only from its caller's argv.
import type { Writable } from 'node:stream';
import { changedSince, toPastTree } from '../git/past-trees.ts';
import type { Answer } from '../operations/reading.ts';
import type { Run } from '../record/checkpoint.ts';
import { SelvedgeError } from '../record/error.ts';
import { toTimestamp } from '../record/time.ts';
import { errorCode, ifPossible, isSystemError } from '../store/files.ts';
import { type Store, slashPath } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { refuseHomeless } from '../store/write.ts';
import { keepRun } from './runs.ts';
import { maskArgv } from './text.ts';
import { lookAtTree, nameFiles } from './verdicts.ts';

export interface RunInput {
  argv: readonly string[];
  /** Whether the command is a test. */
  test?: boolean;
  /** Where its output goes. Default: this process's own. */
  stdout?: Writable;
  stderr?: Writable;
}

/** The command could not be started. `exit` is what a shell would give. */
export class NotStarted extends SelvedgeError {
  readonly exit: number;

  constructor(program: string, cause: unknown) {
    const isMissing = errorCode(cause) === 'ENOENT';
    const next = isMissing ? 'No shell is used: for pipes or variables, run sh -c "…"' : 'Check that it is executable';
    super(
      'bad_input',
      `Cannot run ${JSON.stringify(program)} (${isMissing ? 'not found' : errorCode(cause)}). ${next}.`,
    );
    this.exit = isMissing ? 127 : 126;
  }
}

/** A run with an empty `name` could not be kept; a warning says so. */
export async function run(store: Store, input: RunInput): Promise<Answer<Run>> {
  if (!input.argv[0]) throw new SelvedgeError('bad_input', 'Give a command, as in: selvedge run --test -- npm test');
  refuseHomeless(store);
  const [settings, before, { runChild }] = await Promise.all([
    readSettings(store),
    lookAtTree(store),
    import('./child.ts'),
  ]);
  const argv = maskArgv(input.argv, settings.redaction_patterns);
  const timestamp = toTimestamp(store.now());
  const outcome = await runChild(
    store,
    input.argv,
    input.stdout ?? process.stdout,
    input.stderr ?? process.stderr,
  ).catch((error) => {
    throw isSystemError(error) ? new NotStarted(`${input.argv[0]}`, error) : error;
  });
  const after = await lookAtTree(store);

  const warnings = [...settings.problems];
  const fields: Omit<Run, 'name'> = {
    argv,
    folder: slashPath(store.root, store.cwd),
    kind: input.test ? 'test' : 'command',
    ...outcome,
  };
  if (typeof before === 'string' || typeof after === 'string') {
    warnings.push(`This run proves nothing, as its state is unknown: ${typeof before === 'string' ? before : after}`);
  } else {
    Object.assign(fields, { state: before.state, state_changed: before.state !== after.state, ...toPastTree(before) });
    if (fields.state_changed) {
      const [files] = await changedSince(store, after, [fields]);
      warnings.push(
        `This run proves nothing, as ${nameFiles(files)} changed while it ran. Run it again; if the command writes them each time, have git ignore them.`,
      );
    }
  }
  const kept = ifPossible(() => keepRun(store, { ...fields, timestamp }));
  if (!kept) warnings.push(`The run was not kept. Check that ${store.dir} is a writable folder, then run it again.`);
  return { result: kept ?? { name: '', ...fields, timestamp }, warnings };
}
