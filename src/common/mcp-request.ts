// All that a client need write to an MCP server on stdio to have one request answered.

/** The id of that request, and so of its reply. */
export const REQUEST_ID = 2;

/** The handshake and then the request, a line each. */
export function mcpRequest(client: string, method: string, params?: object): string {
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: client, version: '1' } };
  return [
    { id: 1, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    { id: REQUEST_ID, method, params },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    .join('');
}
