// For `doctor`: whether each client's settings are in place, whether their commands work, and whether they ever ran.
import { mcpRequest } from '../common/mcp-request.ts';
import { DRY_RUN_VARIABLE } from '../hooks/names.ts';
import { type CountedUse, usesSince } from '../operations/agents/usage.ts';
import { toTimestamp } from '../record/time.ts';
import type { Store } from '../store/locate.ts';
import { isSetUp, projectText, serversOf } from './client-files.ts';
import { CLIENTS, type Client, clientNamed, type HookFile } from './clients.ts';
import { hookEntries } from './hook-entries.ts';
import { JsonFile } from './jsonc.ts';
import { hookProgram, type Install, installOf, serverCommand } from './launch.ts';
import { isPending, planFiles } from './plan.ts';
import { serverIn } from './server-entries.ts';

export interface AgentCheck {
  label: string;
  status: 'PASS' | 'WARN' | 'FAIL' | 'INFO';
  detail: string;
}

const INSTALLS: Install[] = ['global', 'dependency'];
const TIMEOUT_MS = 30_000;

/**
 * Checks every client that is set up, or the named ones, whose commands are then run too. Only the commands that setup
 * writes are ever run: the settings may be a stranger's.
 */
export async function agentChecks(store: Store, names: readonly string[] = []): Promise<AgentCheck[]> {
  const clients = names.length > 0 ? names.map(clientNamed) : CLIENTS.filter((client) => isSetUp(store, client));
  if (clients.length === 0)
    return [{ label: 'agent clients', status: 'INFO', detail: 'None is set up. Run: selvedge setup' }];
  const uses = usesSince(store).filter(({ via }) => via === 'hook');
  const checks: AgentCheck[] = [];
  for (const client of clients) {
    const settings = await checkSettings(store, client);
    checks.push(settings);
    if (settings.status === 'FAIL') continue;
    if (names.length > 0)
      checks.push(...tryServers(store, client), ...client.hooks.flatMap((spec) => tryHooks(store, client, spec)));
    if (client.hooks.length > 0)
      checks.push(
        ...checkRuns(
          client,
          uses.filter(({ agent }) => agent === client.name),
        ),
      );
  }
  return checks;
}

async function checkSettings(store: Store, client: Client): Promise<AgentCheck> {
  const label = `${client.name} settings`;
  const files = await planFiles(store, { clients: [client], skipGitHook: true });
  const broken = files.find(({ action }) => action === 'left alone');
  if (broken) return { label, status: 'FAIL', detail: `${broken.path}: ${broken.details[0]}` };
  const pending = files.filter(isPending).map(({ path, details }) => `${path} (${details.join(', ')})`);
  if (pending.length === 0) return { label, status: 'PASS', detail: files.map(({ path }) => path).join(', ') };
  const detail = `Missing or out of date: ${pending.join(', ')}. Run: selvedge setup --agent ${client.name}`;
  return { label, status: isSetUp(store, client) ? 'WARN' : 'FAIL', detail };
}

function tryServers(store: Store, client: Client): AgentCheck[] {
  const input = mcpRequest('doctor', 'tools/list');
  return serversOf(store, client).flatMap((spec): AgentCheck[] => {
    const label = `${client.name} server (${spec.path})`;
    const words = serverIn(spec, projectText(store, spec.path));
    if (!words) return [];
    const install = INSTALLS.find((known) => JSON.stringify(serverCommand(known)) === JSON.stringify(words));
    if (!install) return [notRun(label)];
    const { stdout, problem } = run(
      store,
      words.map((word) => (word.includes("'") ? `"${word}"` : word)).join(' '),
      input,
    );
    // Python Selvedge's server has the same name, and no such tool.
    if (stdout.includes('"name":"resume"'))
      return [{ label, status: 'PASS', detail: 'It starts and lists its tools.' }];
    return [failed(store, label, problem || 'It did not list the tools of this Selvedge')];
  });
}

function tryHooks(store: Store, client: Client, spec: HookFile): AgentCheck[] {
  const payload = {
    session_id: 'doctor',
    cwd: store.root,
    prompt: 'Hello',
    tool_name: 'Write',
    tool_input: { file_path: 'doctor.txt', content: 'Hello\n' },
  };
  return hookEntries(new JsonFile(projectText(store, spec.path)), spec.under).map(({ event, hook, command }) => {
    const label = `${client.name} ${event} hook`;
    const written = (install: Install): unknown =>
      spec.entry(`${hookProgram(install)} ${hook} --agent ${client.name}`).command;
    if (!INSTALLS.map(written).includes(command)) return notRun(label);
    // The ending that hides a failure from the client is not for every shell, and would hide it here too.
    const { stdout, problem } = run(store, command.replace(/( \|\||;) exit 0$/, ''), JSON.stringify(payload));
    const answer = new JsonFile(stdout.startsWith('{\n  "hook"') ? stdout : '');
    if (!answer.get(['action'])) return failed(store, label, problem || 'It did not answer as this Selvedge does');
    const error = answer.get(['error']);
    return error
      ? { label, status: 'FAIL', detail: `It failed: ${error}` }
      : { label, status: 'PASS', detail: 'It runs and answers.' };
  });
}

function checkRuns(client: Client, runs: CountedUse[]): AgentCheck[] {
  const label = `${client.name} hook runs`;
  // A compaction is too rare to be missed.
  const hooks = new Set(
    client.hooks
      .flatMap(({ events }) => Object.values(events).map(([hook]) => hook))
      .filter((hook) => hook !== 'precompact'),
  );
  const never = [...hooks].filter((hook) => !runs.some(({ name }) => name === hook));
  const fault = runs.findLast(({ error }) => error);
  const checks: AgentCheck[] = [
    never.length > 0
      ? {
          label,
          status: 'WARN',
          detail: `Never fired here: ${never.join(', ')}. ${client.lastStep ?? 'Start a session, and make an edit.'}`,
        }
      : { label, status: 'PASS', detail: `Every hook has fired, last at ${toTimestamp(runs.at(-1)?.time ?? 0)}.` },
  ];
  if (!fault) return checks;
  const isOver = !runs.findLast(({ name }) => name === fault.name)?.error;
  const detail = `${fault.name} failed at ${toTimestamp(fault.time)}${isOver ? ', and has worked since' : ''}: ${fault.error}`;
  return [...checks, { label: `${client.name} hook faults`, status: isOver ? 'INFO' : 'WARN', detail }];
}

function run(store: Store, command: string, input: string): { stdout: string; problem: string } {
  const { stdout, stderr, error } = process.getBuiltinModule('node:child_process').spawnSync(command, {
    shell: true,
    cwd: store.root,
    // Windows would otherwise look for the program in the project first.
    env: { ...store.env, [DRY_RUN_VARIABLE]: '1', NoDefaultCurrentDirectoryInExePath: '1' },
    input,
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  const lines = (stderr ?? '').trim().split('\n');
  return {
    stdout: stdout ?? '',
    problem: (lines.find((line) => line.startsWith('Error')) ?? lines.at(-1)) || (error?.message ?? ''),
  };
}

const notRun = (label: string): AgentCheck => ({
  label,
  status: 'INFO',
  detail: 'Not run: it is not the command that setup writes.',
});

function failed(store: Store, label: string, problem: string): AgentCheck {
  const next =
    installOf(store) === 'dependency'
      ? 'Run: npm install'
      : "Install Selvedge globally, ahead of Python Selvedge's on PATH.";
  return { label, status: 'FAIL', detail: `${problem.replace(/\.$/, '')}. ${next}` };
}
