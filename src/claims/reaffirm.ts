// Which facts `--reaffirm-all` takes, and on which runs.
import { remember } from '../common/collections.ts';
import { showCommand } from '../common/wording.ts';
import { runsOf } from '../recall/claims/claim-rows.ts';
import { affirmationsOf, type Claim } from '../recall/claims/claims.ts';
import { hasPassed, type Run } from '../record/checkpoint.ts';
import type { Store } from '../store/locate.ts';
import { commandOf, listRuns } from './runs.ts';
import type { Tree } from './verdicts.ts';

/** The commands that a fact's latest evidence ran, each with one of its runs. */
function commandsOf(fact: Claim): Map<string, Run> {
  return new Map(runsOf(affirmationsOf(fact)[0]).flatMap((run) => (run ? [[commandOf(run), run]] : [])));
}

/** Whether these runs are of other commands than the fact's own evidence. */
export function hasOtherCommands(fact: Claim, runs: readonly Run[]): boolean {
  const [own, given] = [commandsOf(fact), new Set(runs.map(commandOf))];
  return own.size !== given.size || [...given].some((command) => !own.has(command));
}

/**
 * Returns a function that gives, for a fact, the latest run on the present state of each of its commands if all of them
 * passed, and else the reason to skip it.
 */
export function rerunFinder(store: Store, tree: Tree, isElsewhere: boolean): (fact: Claim) => Run[] | string {
  if (typeof tree === 'string') return () => `the present state is unknown: ${tree}`;
  const latest = new Map<string, Run>();
  for (const run of listRuns(store)) if (run.state === tree.state) remember(latest, commandOf(run), () => run);
  return (fact) => {
    const reruns: Run[] = [];
    for (const [command, { argv, kind, folder }] of commandsOf(fact)) {
      const run = latest.get(command);
      const shown = `selvedge run ${kind === 'test' ? '--test ' : ''}-- ${showCommand(argv)}${folder ? ` (in ${folder})` : ''}`;
      const where = isElsewhere ? ` of the worktree ${store.root} (this worktree's runs are not used for another)` : '';
      if (!run) return `no run on the current state${where} of: ${shown}`;
      if (run.state_changed) return `files changed during ${run.name}, the latest run of: ${shown}`;
      if (!hasPassed(run)) return `${run.name} failed, and is the latest run of: ${shown}`;
      reruns.push(run);
    }
    return reruns.length > 0 ? reruns : 'it cites no run; give it --evidence';
  };
}
