// Hook input in the shapes that the clients send, and a project to send it to.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { PROJECT } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';

export const HOOK = join(PROJECT, 'bin/selvedge-hook.js');
export const SSO = 'ALTER TABLE users ADD COLUMN sso_token TEXT;\n';

const envelopes = {
  'claude-code': (event) => ({ transcript_path: '/t.jsonl', permission_mode: 'acceptEdits', hook_event_name: event }),
  codex: (event) => ({
    turn_id: 't1',
    transcript_path: '/t.jsonl',
    hook_event_name: event,
    model: 'm',
    permission_mode: 'default',
  }),
  gemini: (event) => ({ transcript_path: '/t.jsonl', hook_event_name: event, timestamp: '2027-01-01T00:00:00.000Z' }),
};

export const patchAdding = (path, text) => `*** Begin Patch\n*** Add File: ${path}\n+${text.trim()}\n*** End Patch\n`;

/** For each client, its call that writes a new file. */
export const WRITES = {
  'claude-code': (path, content) => ({
    tool_name: 'Write',
    tool_input: { file_path: path, content },
    tool_use_id: 'toolu_01',
  }),
  codex: (path, content) => ({
    tool_name: 'apply_patch',
    tool_input: { command: patchAdding(path, content) },
    tool_use_id: 'call_01',
  }),
  gemini: (path, content) => ({ tool_name: 'write_file', tool_input: { file_path: path, content } }),
  cursor: (path, content) => ({ cursor_version: '2.4', tool_name: 'Write', tool_input: { file_path: path, content } }),
  copilot: (path, content) => ({ toolName: 'create', toolArgs: JSON.stringify({ path, file_text: content }) }),
  windsurf: (path, content) => ({ tool_name: 'write', tool_input: { file_path: path, content } }),
};

export const write = WRITES['claude-code'];
export const shell = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: 'toolu_02' });

/** A project on the real clock, since the hook is another process. */
export function hooked(repo) {
  const made = project(repo);
  made.clock.now = Date.now() - 3_600_000;
  /** Runs a hook, which must exit with 0 and keep standard error empty, and returns its JSON, if any. */
  const hook = (name, fields = {}, { agent = 'claude-code', flags = [], env } = {}) => {
    const input = JSON.stringify({ session_id: 's1', cwd: made.repo.path, ...envelopes[agent]?.(name), ...fields });
    const { status, stdout, stderr } = made.repo.run(process.execPath, [HOOK, name, '--agent', agent, ...flags], {
      input,
      env,
    });
    assert.deepEqual([status, stderr], [0, '']);
    return stdout === '' ? undefined : JSON.parse(stdout);
  };
  const denial = (fields, options) => hook('pretooluse', fields, options)?.hookSpecificOutput.permissionDecisionReason;
  return { ...made, hook, denial };
}

export async function withRevertedColumn(fields = {}) {
  const made = hooked();
  await made.log('users.sso_token', 'add', { entity_type: 'column', reasoning: 'Sign-on needs a token' });
  const verdict = await made.log('users.sso_token', 'revert', {
    entity_type: 'column',
    reasoning: 'It leaked into backups',
    ...fields,
  });
  return { ...made, verdict };
}
