// What each agent client reads from a project, and how to tell that it is in use.
import { join } from 'node:path';
import type { HookName } from '../hooks/names.ts';
import { SelvedgeError } from '../record/error.ts';
import { didYouMean } from '../record/suggest.ts';
import { lookAt, type Store } from '../store/locate.ts';
import { isOnPath } from './launch.ts';

export interface ServerFile {
  path: string;
  /** The property that holds the servers by name. */
  key: string;
  /** Written beside the command. */
  extra?: Record<string, unknown>;
  /** The program and its arguments are one list. */
  isOneList?: boolean;
}

export interface HookFile {
  path: string;
  /** The property that holds the events; none if the file itself does. */
  under: string[];
  /** Whether commands sit in groups, `{matcher, hooks: […]}`. */
  isGrouped: boolean;
  events: Record<string, [hook: HookName, matcher?: string]>;
  /** The entry that runs a command. Where Selvedge is missing, it must not block. */
  entry(command: string): Record<string, unknown>;
  /** Top-level properties that the client requires. */
  header?: Record<string, unknown>;
}

export interface Client {
  name: string;
  program: string;
  /** Files and folders that show it is in use, in the project or, after `~/`, in the home folder. */
  signs: string[];
  servers: ServerFile[];
  hooks: HookFile[];
  instructions: string;
  /** Files in which only Python Selvedge wrote. */
  formerly?: string[];
  /** What the user must do in the client before any of this runs. */
  lastStep?: string;
}

const claudeEvents = (matcher?: string): HookFile['events'] => ({
  SessionStart: ['sessionstart'],
  UserPromptSubmit: ['userprompt'],
  PreToolUse: ['pretooluse', matcher],
  Stop: ['stop'],
});

const TIMEOUT_SECONDS = 30;
const orPass = (command: string): Record<string, unknown> => ({
  type: 'command',
  command: `${command} || exit 0`,
  timeout: TIMEOUT_SECONDS,
});
/** For clients that use PowerShell on Windows, where `||` cannot be followed by `exit`. */
const thenPass = (command: string): string => `${command}; exit 0`;

export const CLIENTS: readonly Client[] = [
  {
    name: 'claude-code',
    program: 'claude',
    signs: ['.claude', 'CLAUDE.md', '~/.claude'],
    servers: [{ path: '.mcp.json', key: 'mcpServers', extra: { alwaysLoad: true } }],
    hooks: [
      {
        path: '.claude/settings.json',
        under: ['hooks'],
        isGrouped: true,
        events: claudeEvents('Edit|MultiEdit|Write|NotebookEdit|Bash'),
        entry: orPass,
      },
    ],
    instructions: 'CLAUDE.md',
    lastStep: 'Claude Code: start it in this folder (not a subfolder), and approve the selvedge server.',
  },
  {
    name: 'codex',
    program: 'codex',
    signs: ['.codex', '~/.codex'],
    servers: [{ path: '.codex/config.toml', key: 'mcp_servers' }],
    hooks: [
      {
        path: '.codex/hooks.json',
        under: ['hooks'],
        isGrouped: true,
        events: claudeEvents('apply_patch|Bash'),
        entry: orPass,
      },
    ],
    instructions: 'AGENTS.md',
    lastStep: 'Codex: trust the project, then approve each hook in /hooks. It skips unapproved hooks silently.',
  },
  {
    name: 'gemini',
    program: 'gemini',
    signs: ['.gemini', 'GEMINI.md', '~/.gemini'],
    servers: [{ path: '.gemini/settings.json', key: 'mcpServers' }],
    hooks: [
      {
        path: '.gemini/settings.json',
        under: ['hooks'],
        isGrouped: true,
        events: {
          SessionStart: ['sessionstart'],
          BeforeAgent: ['userprompt'],
          BeforeTool: ['pretooluse', '^(replace|write_file|run_shell_command)$'],
          AfterTool: ['posttooluse', '^(replace|write_file)$'],
          AfterAgent: ['stop'],
        },
        entry: (command) => ({ type: 'command', command: thenPass(command), timeout: 1000 * TIMEOUT_SECONDS }),
      },
    ],
    instructions: 'GEMINI.md',
    lastStep: 'Gemini CLI: start it in this folder (not a subfolder), and trust the folder.',
  },
  {
    name: 'cursor',
    program: 'cursor',
    signs: ['.cursor', '.cursorrules', '~/.cursor'],
    servers: [{ path: '.cursor/mcp.json', key: 'mcpServers' }],
    hooks: [
      {
        path: '.cursor/hooks.json',
        under: ['hooks'],
        isGrouped: false,
        header: { version: 1 },
        events: {
          sessionStart: ['sessionstart'],
          preToolUse: ['pretooluse', 'Write|Delete|Shell'],
          stop: ['stop'],
          preCompact: ['precompact'],
        },
        entry: (command) => ({ command: thenPass(command), timeout: TIMEOUT_SECONDS }),
      },
    ],
    instructions: 'AGENTS.md',
    formerly: ['.cursorrules'],
  },
  {
    name: 'copilot',
    program: 'copilot',
    signs: ['.github/copilot-instructions.md', '.github/hooks', '.vscode/mcp.json', '~/.copilot'],
    servers: [
      { path: '.vscode/mcp.json', key: 'servers', extra: { type: 'stdio' } },
      { path: '.mcp.json', key: 'mcpServers' },
    ],
    hooks: [
      {
        path: '.github/hooks/selvedge.json',
        under: ['hooks'],
        isGrouped: false,
        header: { version: 1 },
        // Both Copilot CLI and VS Code take these names, and then send Claude's input.
        events: { ...claudeEvents(), PreCompact: ['precompact'] },
        entry: (command) => ({
          type: 'command',
          command: thenPass(command),
          bash: thenPass(command),
          powershell: thenPass(command),
        }),
      },
    ],
    instructions: '.github/copilot-instructions.md',
  },
  {
    name: 'windsurf',
    program: 'windsurf',
    signs: ['.windsurf', '.windsurfrules', '.devin', '~/.codeium/windsurf'],
    servers: [{ path: '.devin/mcp_config.json', key: 'mcpServers' }],
    hooks: [
      {
        path: '.devin/hooks.v1.json',
        under: [],
        isGrouped: true,
        events: claudeEvents('^(edit|write|apply_patch|exec)$'),
        entry: orPass,
      },
      {
        path: '.windsurf/hooks.json',
        under: ['hooks'],
        isGrouped: false,
        events: { pre_write_code: ['pretooluse'], pre_run_command: ['pretooluse'] },
        // Cascade is denied by exit status 2, and by no other.
        entry: (command) => ({ command }),
      },
    ],
    instructions: 'AGENTS.md',
    formerly: ['.windsurfrules', '.devin/hooks.json'],
    lastStep: 'Windsurf: its older Cascade agent takes servers only from ~/.codeium/windsurf/mcp_config.json.',
  },
  {
    name: 'opencode',
    program: 'opencode',
    signs: ['opencode.json', 'opencode.jsonc', '.opencode', '~/.config/opencode'],
    servers: [{ path: 'opencode.json', key: 'mcp', extra: { type: 'local' }, isOneList: true }],
    hooks: [],
    instructions: 'AGENTS.md',
  },
];

export function clientNamed(name: string): Client {
  const client = CLIENTS.find((known) => known.name === name || known.program === name);
  if (client) return client;
  const names = CLIENTS.map((known) => known.name);
  throw new SelvedgeError(
    'bad_input',
    `Unknown agent ${JSON.stringify(name)}.${didYouMean(name, names)} Use one of: ${names.join(', ')}.`,
  );
}

export function detectClients({ root, env }: Store): Client[] {
  const home = env.HOME ?? env.USERPROFILE;
  const isThere = (sign: string): unknown =>
    sign.startsWith('~/') ? home && lookAt(join(home, sign.slice(2))) : lookAt(join(root, sign));
  return CLIENTS.filter(({ program, signs }) => signs.some(isThere) || isOnPath(program, env));
}
