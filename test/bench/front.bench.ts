// The record's reads through the CLI, and the MCP server.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { connect, SERVER } from '../helpers/mcp.ts';
import { ENV } from '../helpers/sandbox.ts';

export const atScale = true;

const CALLS_IN_A_ROW = 10;

export async function bench(context) {
  await benchCommands(context);
  await benchServer(context);
}

const prints = (pattern) => (result) => assert.match(result.stdout, pattern);

async function benchCommands(context) {
  const [{ entity_path: path, id }] = context.sample.reverts;
  const rows = {
    blame: [['blame', path], /status/, 1.7],
    diff: [['diff', path], /revert/, 1.7],
    history: [['history'], /Stopped at 50/, 1.7],
    'prior-attempts PATH, as a story': [['prior-attempts', path], /reverted/, 1.7],
    show: [['show', id.slice(0, 8)], /revert/, 1.7],
    status: [['status'], /standing/, 2.5],
    'search, a hit': [['search', path], /revert/, 4],
    'search, a common word': [['search', 'src/'], /Stopped at 20/, 4],
    'search, a miss': [['search', 'no such text here'], /No record/, 4],
  };
  const { hotPath } = context.sample;
  for (const command of hotPath ? ['blame', 'diff', 'prior-attempts'] : [])
    rows[`${command}, the hot entity`] = [[command, hotPath], /router/, 1.7];
  for (const [name, [cli, pattern, N]] of Object.entries(rows)) {
    await context.time(`CLI ${name}`, { cli, check: prints(pattern), goal: { N }, memory: 80 });
  }
}

async function benchServer(context) {
  const exits = [];
  await context.time('MCP server, from spawn to the tool list', {
    before: () => Promise.all(exits),
    run: () => listTools(context.repo, exits),
    check: (tools) => assert.equal(tools.length, 10),
    goal: { N: 4.5 },
  });
  const [{ entity_path, changeset_id }] = context.sample.reverts;
  const calls = {
    blame: [{ entity_path }, 0.06],
    diff: [{ entity_path }, 0.06],
    history: [{}, 0.06],
    prior_attempts: [{ entity_path }, 0.06],
    changeset: [{ changeset_id }],
    search: [{ query: entity_path }],
    stale_decisions: [{}],
    log_change: [{ entity_path: 'src/new.ts', change_type: 'modify', reasoning: 'A reason that is long enough' }, 0.1],
  };
  if (!Object.keys(calls).some((name) => context.wants(`MCP ${name}`))) return;
  const { client } = await connect({ after() {} }, context.copy().path);
  await context.time('MCP ping, for comparison', { run: () => client.ping() });
  for (const repeat of [1, CALLS_IN_A_ROW]) {
    for (const [name, [input, N]] of Object.entries(calls).filter(([, [, N]]) => N || repeat === 1)) {
      await context.time(`MCP ${name}, ${repeat === 1 ? 'after a pause' : 'in a row'}`, {
        run: () => client.callTool({ name, arguments: input }),
        check: ({ structuredContent: answer }) => assert.ok((answer.result?.[0] ?? answer).id),
        goal: N && { N },
        repeat,
      });
    }
  }
  if (process.platform === 'linux') {
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${client.transport.pid}/status`, 'utf8'))[1];
    context.reportMemory('MCP server, building its index too', peak / 1024, context.size <= 100_000 ? 200 : 600);
  }
  await client.close();
}

/** By hand, because the SDK's client spends time of its own on starting. */
async function listTools(repo, exits) {
  const server = spawn(process.execPath, [SERVER], { cwd: repo.path, env: ENV });
  exits.push(once(server, 'close'));
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  send({ id: 1, method: 'initialize', params });
  await replies.next();
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  const { value } = await replies.next();
  server.stdin.end();
  return JSON.parse(value).result.tools;
}
