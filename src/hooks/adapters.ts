// How each client wants to be answered. None is ever told "allow": that would skip its own permission check.
import type { HookName } from './names.ts';
import type { Fields } from './payload.ts';

/** The JSON that carries a hook's text. A client that cannot take the text of some hook has no entry for it. */
export type Adapter = Partial<Record<HookName | 'deny', (text: string) => Fields>>;

const context = (hookEventName: string) => (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});
const block = (reason: string): Fields => ({ decision: 'block', reason });
const denyNested = (permissionDecisionReason: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
});

/** Codex discards an answer that has a key it does not know, so nothing may be added here. */
const CLAUDE: Adapter = {
  sessionstart: context('SessionStart'),
  userprompt: context('UserPromptSubmit'),
  pretooluse: context('PreToolUse'),
  deny: denyNested,
  stop: block,
  precompact: (systemMessage) => ({ systemMessage }),
};

/** Gemini drops context that is given before a tool runs. */
const GEMINI: Adapter = {
  ...CLAUDE,
  userprompt: context('BeforeAgent'),
  pretooluse: undefined,
  posttooluse: context('AfterTool'),
  deny: block,
};

const CURSOR: Adapter = {
  sessionstart: (additional_context) => ({ additional_context }),
  deny: (text) => ({ permission: 'deny', agent_message: text, user_message: text }),
  stop: (followup_message) => ({ followup_message }),
  precompact: (user_message) => ({ user_message }),
};

/** Copilot CLI reads the top level, and VS Code the nested copy. */
const bothLevels = (answer: (text: string) => { hookSpecificOutput: Fields }) => (text: string) => {
  const { hookEventName: _, ...fields } = answer(text).hookSpecificOutput;
  return { ...fields, ...answer(text) };
};
const COPILOT: Adapter = {
  ...CLAUDE,
  sessionstart: bothLevels(context('SessionStart')),
  userprompt: bothLevels(context('UserPromptSubmit')),
  pretooluse: bothLevels(context('PreToolUse')),
  deny: bothLevels(denyNested),
  stop: bothLevels((reason) => ({ hookSpecificOutput: { hookEventName: 'Stop', ...block(reason) } })),
};

/** Windsurf's older agent reads no JSON. It is denied by exit status 2, with the reason on standard error. */
export const CASCADE: Adapter = {};

const ADAPTERS = new Map([
  ['claude-code', CLAUDE],
  ['codex', CLAUDE],
  ['gemini', GEMINI],
  ['cursor', CURSOR],
  ['copilot', COPILOT],
  ['windsurf', { ...CLAUDE, deny: block }],
]);

export const AGENTS = [...ADAPTERS.keys()];

/** Other clients run Claude's hooks too, so the payload has the last word on who is asking. */
export function adapterFor(agent: string, fields: Fields): Adapter | undefined {
  if (fields.cursor_version) return CURSOR;
  return fields.agent_action_name ? CASCADE : ADAPTERS.get(agent);
}
