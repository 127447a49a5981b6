// `demo --mcp`: a verdict goes in through one real server, and comes out of the next.
import { spawnSync } from 'node:child_process';
import { mcpRequest, REQUEST_ID } from '../../common/mcp-request.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Store } from '../../store/locate.ts';
import type { Played, Step } from './demo.ts';

const TIMEOUT_MS = 30_000;

export function playOverMcp(store: Store): Played[] {
  const date = new Date().toISOString().slice(0, 10);
  const saved = callServer(store, 'log_change', {
    entity_path: 'users.card_pan',
    change_type: 'reject',
    reasoning: 'Storing raw card numbers in our users table puts us in PCI scope. Chose Stripe tokens instead.',
    expires_when: 'entity:deps/stripe:changes',
  });
  const recalled = callServer(store, 'prior_attempts', { description: 'keep card numbers in our own table' });
  if (!(recalled.result as { result?: unknown[] }).result?.length) fail('prior_attempts', 'the verdict was not found');
  return [
    { date, says: 'An agent starts the MCP server, records what it ruled out, and ends its session.', steps: [saved] },
    { date, says: 'The next session starts a new server, and asks in its own words.', steps: [recalled] },
  ];
}

/** Starts this program as a server, calls one tool, and lets it end. */
function callServer({ root, env }: Store, name: string, args: object): Step {
  const { stdout, stderr, error } = spawnSync(process.execPath, [process.argv[1] ?? '', 'mcp'], {
    cwd: root,
    env,
    input: mcpRequest('demo', 'tools/call', { name, arguments: args }),
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  const replies = (stdout ?? '').split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
  const result = replies.find(({ id }) => id === REQUEST_ID)?.result?.structuredContent;
  if (!result || result.error) fail(name, result?.error || stderr?.trim() || error?.message || 'it gave no answer');
  return { command: `${name} ${JSON.stringify(args)}`, result, output: JSON.stringify(result, null, 2).split('\n') };
}

function fail(tool: string, cause: string): never {
  throw new SelvedgeError('io', `The server failed in ${tool}: ${cause}. Install Selvedge again.`);
}
