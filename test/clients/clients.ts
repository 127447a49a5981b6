// The real clients: how each is installed, started against a mock model, and answered by it.
// A step is { text }, { write: [path, content] }, { shell } or { mcp: [tool, arguments] }.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'smol-toml';

const PACKAGES = ['@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.4', '@google/gemini-cli@0.72.0'];
const CACHE = process.env.SELVEDGE_CLIENTS_DIR ?? join(homedir(), '.cache', 'selvedge-clients');

/** Installs the clients unless the cache has them, and returns the folder of their programs. */
export function installClients() {
  const isThere = (spec) => {
    const [, name, version] = /^(.+)@(.+)$/.exec(spec);
    const manifest = join(CACHE, 'node_modules', name, 'package.json');
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
  };
  if (!PACKAGES.every(isThere)) {
    mkdirSync(CACHE, { recursive: true });
    const { status } = spawnSync('npm', ['install', '--prefix', CACHE, '--no-audit', '--no-fund', ...PACKAGES], {
      stdio: 'inherit',
    });
    assert.equal(status, 0, `npm could not install the clients into ${CACHE}`);
  }
  return join(CACHE, 'node_modules', '.bin');
}

export const addFile = (path, content) =>
  `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`;

export const claude = {
  agent: 'claude-code',
  start: ({ url, prompt }) => ({
    command: ['claude', '-p', prompt, '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,mcp__selvedge'],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    home: {},
  }),
  isModel: (url) => /^\/v1\/messages(\?|$)/.test(url),
  isTurn: (body) => JSON.parse(body).tools?.length > 0,
  events({ text, write, shell, mcp }, id) {
    const [name, input] = write
      ? ['Write', { file_path: write[0], content: write[1] }]
      : shell
        ? ['Bash', { command: shell }]
        : [`mcp__selvedge__${mcp?.[0]}`, mcp?.[1]];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: text ? { type: 'text', text: '' } : { type: 'tool_use', id, name, input: {} },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: text ? { type: 'text_delta', text } : { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: text ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const codex = {
  agent: 'codex',
  start: ({ url, prompt, root }) => ({
    // Hooks are approved in an interactive screen; the flag stands in for that.
    command: ['codex', 'exec', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', prompt],
    env: { MOCK_KEY: 'dummy' },
    home: {
      '.codex/config.toml': stringify({
        model: 'gpt-5.5',
        model_provider: 'mock',
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        features: { plugins: false, apps: false },
        model_providers: { mock: { name: 'mock', base_url: `${url}/v1`, env_key: 'MOCK_KEY', wire_api: 'responses' } },
        projects: { [root]: { trust_level: 'trusted' } },
      }),
    },
  }),
  isModel: (url) => url === '/v1/responses',
  isTurn: () => true,
  events({ text, write, shell, mcp }, id) {
    const call = (name, input) => ({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) });
    const item =
      (text && { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }) ||
      (write && { type: 'custom_tool_call', call_id: id, name: 'apply_patch', input: addFile(...write) }) ||
      (shell ? call('exec_command', { cmd: shell }) : { ...call(...mcp), namespace: 'mcp__selvedge' });
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
  },
};

export const gemini = {
  agent: 'gemini',
  start: ({ url, prompt, root }) => ({
    command: ['gemini', '-p', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' },
    home: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
    },
  }),
  isModel: (url) => url.includes(':streamGenerateContent'),
  isTurn: () => true,
  events({ text, write, shell, mcp }) {
    const [name, args] = write
      ? ['write_file', { file_path: write[0], content: write[1] }]
      : shell
        ? ['run_shell_command', { command: shell }]
        : [`mcp_selvedge_${mcp?.[0]}`, mcp?.[1]];
    const part = text ? { text } : { functionCall: { name, args } };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};
