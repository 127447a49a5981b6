// The built server, through the SDK's client over stdio.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ENV, PROJECT } from './sandbox.ts';

export const SERVER = join(PROJECT, 'bin/selvedge-server.js');

/** Starts a server in the folder `cwd`, and stops it when the test `t` ends. Options: env, name (the client's), command, args, stderr. */
export async function connect(
  t,
  cwd,
  { env = {}, name = 'test-client', command = process.execPath, args = [SERVER], stderr } = {},
) {
  const client = new Client({ name, version: '1' });
  t.after(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, stderr, cwd, env: { ...ENV, ...env } }));

  /** Calls a tool, which must not give a tool error, and returns its structured result. The text must say the same. */
  const call = async (tool, input = {}) => {
    const { isError, content, structuredContent } = await client.callTool({ name: tool, arguments: input });
    assert.ok(!isError, content[0].text);
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    return structuredContent;
  };
  /** The rows of a list tool. */
  const rows = async (tool, input) => (await call(tool, input)).result;
  return { client, call, rows };
}
