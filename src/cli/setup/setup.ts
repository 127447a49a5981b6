import { CLIENTS, type Client, clientNamed, detectClients } from '../../setup/clients.ts';
import {
  applySetup,
  type Choices,
  changesAnything,
  planSetup,
  type SetupDone,
  type SetupPlan,
} from '../../setup/setup.ts';
import { openStore, type Store } from '../../store/locate.ts';
import type { Call, Command } from '../command.ts';
import { isTerminal, plain, print } from '../output.ts';
import { color, table } from '../style.ts';

export const command: Command = {
  options: {
    '--agent <name>': `Set up this client instead of those found; repeats. One of: ${CLIENTS.map(({ name }) => name).join(', ')}`,
    '-y, --yes': 'Do not ask',
    '--dry-run': 'Show what would change, and stop',
    '--non-interactive': 'Never ask: without --yes, the same as --dry-run',
    '--remove': 'Take the entries out again. The log stays',
    '--hosted': 'Write one file for each commit, for hosts that run no merge driver',
    '-p, --path <folder>': 'The project (default: the root of the worktree)',
    '--force': 'Replace a server named selvedge that starts another program',
    '--skip-init': 'Do not create the store, or import',
    '--skip-import': "Do not import git's reverts or Python Selvedge's database",
    '--skip-enforcement-hook': "Do not write the clients' hooks",
    '--skip-hook': "Leave Python Selvedge's post-commit hook",
  },
  examples: ['selvedge setup', 'selvedge setup --agent claude-code --agent codex --yes', 'selvedge setup --remove'],
  async run(call) {
    const path = call.text('path');
    const store = path ? openStore({ ...call.store, dir: path }) : call.store;
    const plan = await planSetup(store, {
      clients: clientsFor(call, store),
      remove: call.flag('remove'),
      hosted: call.flag('hosted'),
      force: call.flag('force'),
      skipInit: call.flag('skip-init'),
      skipImport: call.flag('skip-import'),
      skipAgentHooks: call.flag('skip-enforcement-hook'),
      skipGitHook: call.flag('skip-hook'),
    });
    if (!call.json) print(planLines(plan));
    const choices = await choose(call, plan);
    const { result: done, warnings } = choices
      ? await applySetup(store, plan, choices)
      : { result: { notes: [], next: plan.advice ? [plan.advice] : [] }, warnings: [] };
    const result = {
      applied: choices !== undefined,
      agents: plan.options.clients.map(({ name }) => name),
      store: { dir: store.dir, action: plan.store },
      files: plan.files.map(({ path, action, details }) => ({ path, action, details })),
      imports: plan.imports.map(({ what }) => what),
      ...done,
    };
    call.show({ result, warnings }, () => endingLines(plan, result.applied, done).map(plain));
    return isComplete(plan) ? 0 : 1;
  },
};

const isComplete = ({ files }: SetupPlan): boolean => files.every(({ action }) => action !== 'left alone');

function clientsFor(call: Call, store: Store): readonly Client[] {
  const named = call.texts('agent').flatMap((names) => names.split(','));
  if (named.length > 0) return [...new Set(named.map((name) => clientNamed(name.trim().toLowerCase())))];
  return call.flag('remove') ? CLIENTS : detectClients(store);
}

/** Undefined when the plan is not to be carried out. */
async function choose(call: Call, plan: SetupPlan): Promise<Choices | undefined> {
  if (call.flag('dry-run')) return undefined;
  if (call.flag('yes') || !changesAnything(plan)) return { takesAdvice: false, imports: plan.imports };
  const canAsk = !call.flag('non-interactive') && !call.json && isTerminal(0);
  if (!canAsk || !(await confirm('Make these changes?'))) return undefined;
  const takesAdvice = plan.advice !== undefined && (await confirm(`${plan.advice}\nUse hosted mode?`));
  const imports = [];
  for (const offer of plan.imports) if (await confirm(`Import ${offer.what}?`)) imports.push(offer);
  return { takesAdvice, imports };
}

function planLines({ options, store, files, imports }: SetupPlan): string[] {
  const rows = [
    ...(store === 'skip' ? [] : [[store, '.selvedge/', '']]),
    ...files.map(({ action, path, details }) => [
      action === 'left alone' ? color.red(action) : action,
      plain(path),
      plain(details.join(', ')),
    ]),
    ...imports.map(({ what }) => ['import', what]),
  ];
  const clients = `Clients: ${options.clients.map(({ name }) => name).join(', ') || 'none found'}`;
  return [...(options.remove ? [] : [clients]), ...table(rows).map((row) => `  ${row}`)];
}

function endingLines(plan: SetupPlan, isApplied: boolean, { notes, next }: SetupDone): string[] {
  const outcome = isApplied ? 'Done.' : 'Nothing was changed. To go ahead, run it with --yes.';
  const steps = [...(isComplete(plan) ? [] : ['Mend the files that were left alone, and run setup again.']), ...next];
  return [
    '',
    changesAnything(plan) ? outcome : 'Nothing was changed.',
    ...notes,
    ...(steps.length > 0 ? ['', 'Left to do:', ...steps.map((step) => `  - ${step}`)] : []),
  ];
}

/** Enter means yes, and the end of the input means no. */
async function confirm(question: string): Promise<boolean> {
  const terminal = process.getBuiltinModule('node:readline').createInterface(process.stdin, process.stdout);
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('no')).question(`\n${question} [Y/n] `, resolve);
  });
  terminal.close();
  return /^(y|yes)?$/i.test(answer.trim());
}
