import { init } from '../../operations/init.ts';
import { SelvedgeError } from '../../record/error.ts';
import { hostedAdvice, stepsLeft } from '../../setup/advice.ts';
import { CLIENTS, type Client, clientNamed, detectClients } from '../../setup/clients.ts';
import { type ImportOffer, importOffers } from '../../setup/imports.ts';
import { applyFiles, type FileChange, isPending, planFiles } from '../../setup/plan.ts';
import { hasLog, isHome, openStore, type Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import type { Call, Command } from '../command.ts';
import { isTerminal, plain, print } from '../output.ts';
import { color, counted, table } from '../style.ts';

/** What `--json` prints. */
interface Report {
  applied: boolean;
  agents: string[];
  store: { dir: string; action: 'create' | 'turn hosted' | 'unchanged' };
  files: Pick<FileChange, 'path' | 'action' | 'details'>[];
  imports: string[];
  next: string[];
}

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
    const store = projectStore(call);
    const remove = call.flag('remove');
    const clients = clientsFor(call, store);
    const files = await planFiles(store, {
      clients,
      remove,
      force: call.flag('force'),
      skipAgentHooks: call.flag('skip-enforcement-hook'),
      skipGitHook: call.flag('skip-hook'),
    });
    const makesStore = !remove && !call.flag('skip-init');
    const wasHosted = (await readSettings(store)).hosted;
    const storeAction = !hasLog(store.dir) ? 'create' : call.flag('hosted') && !wasHosted ? 'turn hosted' : 'unchanged';
    const offers = makesStore && !call.flag('skip-import') ? await importOffers(store) : [];
    const advice = makesStore && !wasHosted && !call.flag('hosted') ? await hostedAdvice(store) : undefined;
    const report: Report = {
      applied: false,
      agents: clients.map(({ name }) => name),
      store: { dir: store.dir, action: makesStore ? storeAction : 'unchanged' },
      files,
      imports: offers.map(({ what }) => what),
      next: [],
    };
    if (!call.json) print(planLines(report, remove));

    const isIdle = report.store.action === 'unchanged' && !files.some(isPending) && offers.length === 0;
    const asks = !call.flag('yes') && !call.flag('non-interactive') && !call.json && isTerminal(0);
    const agrees = async (question: string): Promise<boolean> => (asks ? confirm(question) : call.flag('yes'));
    const warnings: string[] = [];
    const done: string[] = [];
    report.applied = !call.flag('dry-run') && (isIdle || (await agrees('Make these changes?')));
    if (report.applied) {
      const hosted = call.flag('hosted') || (asks && !isIdle && !!advice && (await confirm(`${advice}\nTake it?`)));
      if (makesStore) warnings.push(...(await init(store, { hosted })).warnings);
      const planned = files.filter(isPending);
      const backups = applyFiles(store, files);
      done.push(
        ...planned
          .filter((file) => !isPending(file))
          .map(({ path, details }) => `${path} was left alone. ${details[0]}`),
      );
      for (const offer of offers)
        done.push(
          (await agrees(`Import ${offer.what}?`))
            ? await runImport(offer, warnings)
            : `To import it later: ${offer.command}`,
        );
      if (backups) done.push(`The files as they were: ${backups}`);
      report.next = remove ? [] : [...stepsLeft(store, clients, files), ...(advice && !hosted ? [advice] : [])];
    } else if (advice) report.next = [advice];

    const ending = report.applied
      ? isIdle
        ? 'Nothing to change.'
        : 'Done.'
      : 'Nothing was changed. To go ahead, run it with --yes.';
    const result = { ...report, files: files.map(({ path, action, details }) => ({ path, action, details })) };
    call.show({ result, warnings }, ({ next }) =>
      ['', ending, ...done, ...(next.length > 0 ? ['', 'Left to do:', ...next.map((step) => `  - ${step}`)] : [])].map(
        plain,
      ),
    );
    return files.some(({ action }) => action === 'left alone') ? 1 : 0;
  },
};

function projectStore(call: Call): Store {
  const path = call.text('path');
  const store = path ? openStore({ ...call.store, dir: path }) : call.store;
  if (isHome(store.root, store.env))
    throw new SelvedgeError(
      'no_store',
      "This is the home folder, whose settings serve every project. Run setup in a project's folder.",
    );
  if (!store.worktree && !hasLog(store.dir) && !call.flag('remove'))
    throw new SelvedgeError(
      'no_store',
      `${store.root} is not in a git repository. Run this in one, or first run: selvedge init`,
    );
  return store;
}

function clientsFor(call: Call, store: Store): readonly Client[] {
  const named = call.texts('agent').flatMap((names) => names.split(','));
  if (named.length > 0) return [...new Set(named.map((name) => clientNamed(name.trim().toLowerCase())))];
  return call.flag('remove') ? CLIENTS : detectClients(store);
}

function planLines({ agents, store, files, imports }: Report, remove: boolean): string[] {
  const rows = [
    ...(remove ? [] : [[store.action, '.selvedge/', '']]),
    ...files.map(({ action, path, details }) => [
      action === 'left alone' ? color.red(action) : action,
      plain(path),
      plain(details.join(', ')),
    ]),
    ...imports.map((what) => ['import', what]),
  ];
  return [
    ...(remove ? [] : [`Clients: ${agents.join(', ') || 'none found'}`]),
    ...table(rows).map((row) => `  ${row}`),
  ];
}

/** An import that fails takes nothing away from the rest of the setup. */
async function runImport({ what, command, run }: ImportOffer, warnings: string[]): Promise<string> {
  try {
    const imported = await run();
    warnings.push(...imported.warnings);
    return `Imported ${counted(imported.result.added, 'record')} from ${what}.`;
  } catch (error) {
    if (!(error instanceof SelvedgeError)) throw error;
    warnings.push(error.message);
    return `Could not import ${what}. To try again: ${command}`;
  }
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
