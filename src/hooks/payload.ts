// What a client sends a hook. Field names differ from client to client, but never clash, so one reader serves them all.
import { remember } from '../common/collections.ts';
import { isObject, parseJson } from '../common/json.ts';
import type { Replacement } from '../recall/edits/edit.ts';

export type Fields = Record<string, unknown>;

/** What a tool is about to do. Paths are as the agent typed them. */
export type Action =
  | { kind: 'write'; path: string; content: string | undefined }
  | { kind: 'replace'; path: string; replacements: Replacement[] }
  | { kind: 'patch'; text: string }
  | { kind: 'shell'; command: string };

export interface Payload {
  fields: Fields;
  session: string | undefined;
  cwd: string | undefined;
  tool: string;
  input: Fields;
}

/** Undefined for anything but a JSON object. */
export function readPayload(text: string): Payload | undefined {
  const fields = fieldsOf(text.trimStart());
  if (!fields) return undefined;
  const given = fields.tool_input ?? fields.toolArgs ?? fields.tool_info;
  const input = fieldsOf(given) ?? { command: given };
  const [workspace] = Array.isArray(fields.workspace_roots) ? fields.workspace_roots : [];
  return {
    fields,
    // Cursor sends both ids at the start of a session, and only the first of them later.
    session: textIn(fields, 'conversation_id', 'session_id', 'sessionId', 'trajectory_id'),
    cwd: textIn(input, 'cwd', 'working_directory') || textIn(fields, 'cwd') || textIn({ workspace }, 'workspace'),
    tool: textIn(fields, 'tool_name', 'toolName', 'agent_action_name') ?? '',
    input,
  };
}

const SHELL_TOOLS = ['bash', 'shell', 'exec', 'run_shell_command', 'run_in_terminal', 'pre_run_command'];
const EDIT_TOOLS = [
  ...['write', 'create', 'write_file', 'create_file', 'edit', 'multiedit', 'notebookedit', 'replace'],
  ...['replace_string_in_file', 'multi_replace_string_in_file', 'insert_edit_into_file', 'pre_write_code'],
];

/** Empty for a tool that changes nothing. Some clients ignore matchers, so the name is checked here too. */
export function actionsOf({ tool, input }: Payload): Action[] {
  const command = textIn(input, 'command', 'command_line', 'input', 'patch');
  if (SHELL_TOOLS.includes(tool.toLowerCase())) return command ? [{ kind: 'shell', command }] : [];
  const isEdit = EDIT_TOOLS.includes(tool.toLowerCase());
  if (tool === 'apply_patch' || (isEdit && command?.startsWith('*** ')))
    return command ? [{ kind: 'patch', text: command }] : [];
  const path = pathIn(input);
  if (tool === 'Delete') return path ? [{ kind: 'write', path, content: undefined }] : [];
  if (!isEdit) return [];
  const content = textIn(input, 'content', 'contents', 'file_text');
  if (path && content !== undefined) return [{ kind: 'write', path, content }];
  const byPath = new Map<string, Replacement[]>();
  const parts = [input.edits ?? input.replacements ?? input].flat().map(fieldsOf);
  for (const part of parts.filter((fields) => fields !== undefined)) {
    const file = pathIn(part) ?? path;
    if (file) remember(byPath, file, () => []).push(replacementIn(part));
  }
  return [...byPath].map(([path, replacements]) => ({ kind: 'replace', path, replacements }));
}

const pathIn = (input: Fields): string | undefined => textIn(input, 'file_path', 'notebook_path', 'filePath', 'path');

const replacementIn = (part: Fields): Replacement => ({
  oldText: textIn(part, 'old_string', 'oldString', 'old_str') ?? '',
  newText: textIn(part, 'new_string', 'newString', 'new_str', 'new_source', 'code') ?? '',
  all: part.replace_all === true || part.allow_multiple === true,
});

/** The first of these fields that holds text. */
export const textIn = (fields: Fields, ...names: string[]): string | undefined =>
  names.map((name) => fields[name]).find((value) => typeof value === 'string');

/** An object, or the object that a JSON text holds. */
function fieldsOf(value: unknown): Fields | undefined {
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  return isObject(parsed) ? parsed : undefined;
}
