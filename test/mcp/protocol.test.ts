import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect, SERVER } from '../helpers/mcp.ts';
import { CLI, gitRepo } from '../helpers/sandbox.ts';

const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
const INITIALIZE = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };

/** Sends all the lines, closes the input, and returns the replies by id. */
function exchange(repo, lines) {
  const { status, stdout, stderr } = repo.run(process.execPath, [SERVER], { input: `${lines.join('\n')}\n` });
  assert.equal(status, 0, stderr);
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const reply of replies) assert.equal(reply.jsonrpc, '2.0');
  return Object.fromEntries(replies.map((reply) => [reply.id, reply]));
}

test('the tool list is small, and says which tools write', async (t) => {
  const repo = gitRepo();
  const { client } = await connect(t, repo.path, { args: [CLI, 'mcp'] });
  const { tools } = await client.listTools();
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  assert.ok(JSON.stringify(shown).length <= 9000, `${JSON.stringify(shown).length} characters`);
  assert.equal(
    tools
      .map(({ name }) => name)
      .sort()
      .join(' '),
    'blame changeset checkpoint diff history log_change prior_attempts resume search stale_decisions',
  );
  for (const { name, annotations, inputSchema } of tools) {
    const reads = !['log_change', 'checkpoint'].includes(name);
    const expected = { readOnlyHint: reads, idempotentHint: reads, destructiveHint: false, openWorldHint: false };
    assert.deepEqual(annotations, expected, name);
    assert.equal(inputSchema.additionalProperties, undefined);
  }
  const logChange = JSON.stringify(tools.find(({ name }) => name === 'log_change'));
  for (const text of ['reject', 'library:NAME>=', 'supersede before re-applying']) assert.ok(logChange.includes(text));
  assert.ok(client.getInstructions().length <= 250);
  assert.ok(!existsSync(join(repo.path, '.selvedge')));
});

test('a client that tries server/discover first can go on to initialize', () => {
  const replies = exchange(gitRepo(), [
    request(1, 'server/discover', { _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' } }),
    request(2, 'initialize', INITIALIZE),
    request(3, 'tools/list'),
  ]);
  assert.equal(replies[1].error.code, -32601);
  assert.equal(replies[2].result.protocolVersion, '2025-06-18');
  assert.equal(replies[2].result.serverInfo.name, 'selvedge');
  assert.ok(replies[3].result.tools.length > 0);
});

test('a message past the limit ends the server, with the reason', () => {
  const input = `${request(1, 'tools/call', { name: 'search', arguments: { query: 'x'.repeat(11 << 20) } })}\n`;
  const { status, stdout, stderr } = gitRepo().run(process.execPath, [SERVER], { input });
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /maximum size/);
});

test('on a damaged log and with bad requests, standard output carries only the protocol', () => {
  const repo = gitRepo().writeLog(['<<<<<<< HEAD', '{"torn":']);
  const call = (id, name, input) => request(id, 'tools/call', { name, arguments: input });
  const replies = exchange(repo, [
    request(1, 'initialize', INITIALIZE),
    'not JSON',
    call(2, 'log_change', { entity_path: 'a.ts', change_type: 'add', reasoning: 'fix' }),
    call(3, 'search', { query: 'absent' }),
    call(4, 'histroy', {}),
  ]);
  assert.equal(replies[2].result.structuredContent.status, 'logged');
  assert.match(replies[3].result.structuredContent.warnings[0], /damaged/);
  assert.match(replies[4].error.message, /Did you mean history/);
});
