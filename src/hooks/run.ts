// One run of a hook: read what the client sent, decide, and answer in the client's shape. Any fault lets the agent go on.
import { readFileSync } from 'node:fs';
import { writeAll } from '../cli/output.ts';
import { countUse, type Use } from '../operations/agents/usage.ts';
import { hasLog, openStore, type Store } from '../store/locate.ts';
import { type Adapter, AGENTS, adapterFor, CASCADE } from './adapters.ts';
import { gate } from './gate.ts';
import { DRY_RUN_VARIABLE, HOOK_NAMES, type HookName } from './names.ts';
import { type Payload, readPayload } from './payload.ts';

const USAGE = `Usage: selvedge-hook ${HOOK_NAMES.join('|')} --agent ${AGENTS.join('|')} [--dry-run] < PAYLOAD`;

export interface HookOptions {
  hook: string;
  agent?: string;
  dir?: string;
  dryRun?: boolean;
}

export interface HookCall {
  hook: HookName;
  agent: string;
  adapter: Adapter;
  payload: Payload;
  /** The store at the agent's working directory. It may not exist. */
  store: Store;
  /** The store that the user named, if any. */
  dir: string | undefined;
  dryRun: boolean;
}

export interface Decision {
  action: 'pass' | 'inform' | 'deny' | 'remind';
  /** For the agent; or on a pass, for a dry run, why there is nothing to say. */
  reason: string;
  /** What a dry run shows as well. */
  details?: object;
}

const OUTCOMES: Record<Decision['action'], Use['outcome']> = {
  pass: undefined,
  inform: 'delivered',
  deny: 'denied',
  remind: 'reminded',
};

/** Returns the exit status. It never throws. */
export async function runHook({
  hook: typed,
  agent = 'claude-code',
  dir,
  dryRun: asked,
}: HookOptions): Promise<number> {
  const dryRun = asked || process.env[DRY_RUN_VARIABLE] === '1';
  const hook = HOOK_NAMES.find((name) => name === typed.toLowerCase());
  const explain = ({ action, reason, details }: Decision): number =>
    say(1, JSON.stringify({ hook, agent, action, reason, ...details }, null, 2));
  const skip = (reason: string): number => (dryRun ? explain({ action: 'pass', reason }) : 0);
  if (!hook) return say(2, USAGE);
  let store: Store | undefined;
  try {
    const payload = readPayload(readFileSync(0, 'utf8'));
    if (process.env.SELVEDGE_HOOK_DISABLE === '1') return skip('SELVEDGE_HOOK_DISABLE is set.');
    if (!payload) return skip('The input is not a JSON object.');
    store = openStore({ cwd: payload.cwd, dir });
    const adapter = adapterFor(agent, payload.fields);
    if (!adapter) throw new Error(`Unknown agent ${agent}. Use one of: ${AGENTS.join(', ')}.`);
    const decision = await decide({ hook, agent, adapter, payload, store, dir, dryRun });
    if (dryRun) return explain(decision);
    countUse(store, { via: 'hook', name: hook, agent, outcome: OUTCOMES[decision.action] });
    return answer(adapter, hook, decision);
  } catch (fault) {
    const error = fault instanceof Error ? fault.message : String(fault);
    if (store && !dryRun) countUse(store, { via: 'hook', name: hook, agent, error });
    return dryRun ? explain({ action: 'pass', reason: 'The hook failed.', details: { error } }) : 0;
  }
}

async function decide(call: HookCall): Promise<Decision> {
  const { hook, store, adapter } = call;
  if (hook === 'pretooluse' || hook === 'posttooluse') return gate(call);
  if (!hasLog(store.dir)) return { action: 'pass', reason: `There is no log in ${store.root}.` };
  if (!adapter[hook]) return { action: 'pass', reason: 'This client takes no answer from this hook.' };
  return (await import('./session-hooks.ts')).SESSION_HOOKS[hook](call);
}

function answer(adapter: Adapter, hook: HookName, { action, reason }: Decision): number {
  if (action === 'pass') return 0;
  if (adapter === CASCADE) return action === 'deny' ? say(2, reason, 2) : 0;
  const shape = adapter[action === 'deny' ? 'deny' : hook];
  return shape ? say(1, JSON.stringify(shape(reason))) : 0;
}

function say(fd: number, text: string, status = 0): number {
  try {
    writeAll(fd, `${text}\n`);
    return status;
  } catch {
    return 0;
  }
}
