// What to say to a command that does not exist.
import { SelvedgeError } from '../record/error.ts';
import { didYouMean } from '../record/suggest.ts';
import { COMMANDS } from './commands.ts';

const FOUND_IN_GIT = "blame, show and export find each record's commit in git.";

/** Python Selvedge's commands that have no job here, and tool names that differ from their command's. */
const REPLACED = new Map([
  ['backfill-commit', `is not needed: ${FOUND_IN_GIT} If your post-commit hook runs it, take that line out.`],
  ['install-hook', `is not needed: ${FOUND_IN_GIT} For agent hooks, run: selvedge setup`],
  ['backup', 'is not needed: commit and push .selvedge/. selvedge recover restores what git discarded.'],
  ['telemetry', 'is not needed: Selvedge sends nothing anywhere. For its local counts, run: selvedge stats'],
  ['reject', 'is a type of event. Run: selvedge log PATH reject -r "why"'],
  ['revert', 'is a type of event. Run: selvedge log PATH revert -r "why"'],
]);

export function refuseCommand(name: string): never {
  const replacement = REPLACED.get(name);
  if (replacement) throw new SelvedgeError('bad_input', `${name} ${replacement}`);
  const problem = name.startsWith('-')
    ? `Give a command before ${name}.`
    : `Unknown command ${name}.${didYouMean(name, Object.keys(COMMANDS))}`;
  throw new SelvedgeError('bad_input', `${problem} See: selvedge --help`);
}
