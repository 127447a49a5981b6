// Setup as a whole: a plan that can be shown, and carrying it out.
import { init } from '../operations/init.ts';
import type { Answer } from '../operations/reading.ts';
import { SelvedgeError } from '../record/error.ts';
import { hasLog, isHome, type Store } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { hostedAdvice, stepsLeft } from './advice.ts';
import { type ImportOffer, importOffers } from './imports.ts';
import { applyFiles, isPending, type PlannedFile, type PlanOptions, planFiles } from './plan.ts';

export interface SetupOptions extends PlanOptions {
  hosted?: boolean;
  skipInit?: boolean;
  skipImport?: boolean;
}

export interface SetupPlan {
  options: SetupOptions;
  /** What happens to the store. */
  store: 'create' | 'turn hosted' | 'unchanged' | 'skip';
  files: PlannedFile[];
  imports: ImportOffer[];
  /** Why hosted mode would suit this project, if it would and is not taken. */
  advice: string | undefined;
}

/** The user's answers to what the plan leaves open. */
export interface Choices {
  takesAdvice: boolean;
  imports: ImportOffer[];
}

export interface SetupDone {
  /** What came of it, beyond what the plan said. */
  notes: string[];
  /** What is left for the user to do. */
  next: string[];
}

/** Changes nothing. */
export async function planSetup(store: Store, options: SetupOptions): Promise<SetupPlan> {
  refuseNonProject(store, options);
  const files = await planFiles(store, options);
  if (options.remove || options.skipInit) return { options, store: 'skip', files, imports: [], advice: undefined };
  const { hosted } = await readSettings(store);
  return {
    options,
    store: !hasLog(store.dir) ? 'create' : options.hosted && !hosted ? 'turn hosted' : 'unchanged',
    files,
    imports: options.skipImport ? [] : await importOffers(store),
    advice: hosted || options.hosted ? undefined : await hostedAdvice(store),
  };
}

export const changesAnything = ({ store, files, imports }: SetupPlan): boolean =>
  store === 'create' || store === 'turn hosted' || files.some(isPending) || imports.length > 0;

/** A file or an import that fails takes nothing away from the rest. Such a file is marked in the plan. */
export async function applySetup(store: Store, plan: SetupPlan, choices: Choices): Promise<Answer<SetupDone>> {
  const { options, files, advice } = plan;
  const hosted = options.hosted || choices.takesAdvice;
  const warnings = plan.store === 'skip' ? [] : [...(await init(store, { hosted })).warnings];
  const planned = files.filter(isPending);
  const backups = applyFiles(store, files);
  const notes = planned
    .filter((file) => !isPending(file))
    .map(({ path, details }) => `${path} was left alone. ${details[0]}`);
  if (backups) notes.push(`The files as they were: ${backups}`);
  for (const offer of plan.imports)
    notes.push(
      choices.imports.includes(offer)
        ? await runImport(offer, warnings)
        : `To import ${offer.what} later: ${offer.command}`,
    );
  const next = options.remove ? [] : stepsLeft(store, options.clients, changesAnything(plan) ? files : undefined);
  return { result: { notes, next: advice && !hosted ? [...next, advice] : next }, warnings };
}

async function runImport({ what, command, run }: ImportOffer, warnings: string[]): Promise<string> {
  try {
    const imported = await run();
    warnings.push(...imported.warnings);
    return `Records imported from ${what}: ${imported.result.added}`;
  } catch (error) {
    if (!(error instanceof SelvedgeError)) throw error;
    warnings.push(error.message);
    return `Could not import ${what}. To try again: ${command}`;
  }
}

function refuseNonProject(store: Store, { remove }: SetupOptions): void {
  if (isHome(store.root, store.env))
    throw new SelvedgeError(
      'no_store',
      "This is the home folder, whose settings serve every project. Run setup in a project's folder.",
    );
  if (!store.worktree && !hasLog(store.dir) && !remove)
    throw new SelvedgeError(
      'no_store',
      `${store.root} is not in a git repository. Run this in one, or first run: selvedge init`,
    );
}
