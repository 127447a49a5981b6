// The `selvedge-hook` program. It runs before every edit, so it loads nothing that the gate does not need.
import { runHook } from './run.ts';

const [hook = '', ...flags] = process.argv.slice(2);
const option = (name: string): string | undefined =>
  flags.find((flag) => flag.startsWith(`${name}=`))?.slice(name.length + 1) ??
  (flags.includes(name) ? flags[flags.indexOf(name) + 1] : undefined);

// The answer is written by then, and exiting at once skips taking the heap apart.
runHook({ hook, agent: option('--agent'), dir: option('--dir'), dryRun: flags.includes('--dry-run') }).then((status) =>
  process.exit(status),
);
