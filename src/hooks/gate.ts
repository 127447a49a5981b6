// From a tool call to the gate's decision. Each edited file answers to the store that is nearest to it.
import { dirname, resolve } from 'node:path';
import { type GateDecision, gateChange } from '../operations/agents/gate-change.ts';
import { workspaceOf } from '../operations/agents/workspace.ts';
import { editsFromApplyPatch, parseApplyPatch } from '../recall/edits/apply-patch.ts';
import { type Change, editFromReplacements, editFromTexts, type Workspace } from '../recall/edits/edit.ts';
import { textKey } from '../record/keys.ts';
import { hasLog, openStore, type Store } from '../store/locate.ts';
import { type Action, actionsOf, textIn } from './payload.ts';
import type { Decision, HookCall } from './run.ts';

export async function gate(call: HookCall): Promise<Decision> {
  const { hook, agent, adapter, payload, dryRun } = call;
  const actions = actionsOf(payload);
  const decisions: GateDecision[] = [];
  for (const store of storesFor(call, actions)) {
    const change = await changeOf(actions, workspaceOf(store, call.store.cwd));
    const [action] = actions;
    if (action?.kind === 'shell' && !dryRun && /\bgit\b/.test(action.command))
      await (await import('./shell.ts')).noteDiscard(store, payload.session, action.command, change);
    if (change.edits.length === 0 && !change.installs?.length && !change.sql?.length) continue;
    const { result } = await gateChange(store, {
      change,
      session: payload.session,
      dryRun,
      // Codex sends a patch in a heredoc twice, and names the shell's call as the parent of the second.
      call: {
        id: textIn(payload.fields, 'parent_tool_use_id', 'tool_use_id') ?? String(textKey(JSON.stringify(actions))),
        via: `${agent} ${payload.tool}`,
      },
      only: hook === 'posttooluse' ? 'inform' : adapter.pretooluse ? undefined : 'deny',
    });
    decisions.push(result);
  }
  return combine(decisions);
}

function storesFor({ store, dir }: HookCall, actions: readonly Action[]): Store[] {
  const pathsOf = (action: Action): string[] =>
    action.kind === 'patch'
      ? parseApplyPatch(action.text).map(({ path }) => path)
      : 'path' in action
        ? [action.path]
        : [];
  const folders = new Set(actions.flatMap(pathsOf).map((path) => dirname(resolve(store.cwd, path))));
  const stores = actions[0]?.kind === 'shell' ? [store] : [...folders].map((cwd) => openStore({ cwd, dir }));
  return [...new Map(stores.map((found) => [found.dir, found])).values()].filter((found) => hasLog(found.dir));
}

async function changeOf(actions: readonly Action[], workspace: Workspace): Promise<Change> {
  const [first] = actions;
  if (first?.kind === 'shell') return (await import('./shell.ts')).changeFromShell(first.command, workspace);
  if (first?.kind === 'patch') return { edits: editsFromApplyPatch(first.text, workspace) };
  const edits = actions.flatMap((action) => {
    const path = 'path' in action && workspace.locate(action.path);
    if (!path) return [];
    return action.kind === 'write'
      ? editFromTexts(path, workspace.read(path), action.content)
      : editFromReplacements(path, action.replacements, workspace.read);
  });
  return { edits };
}

function combine(decisions: readonly GateDecision[]): Decision {
  const matches = decisions.flatMap((decision) => decision.matches);
  const action =
    (['deny', 'inform'] as const).find((strongest) => decisions.some(({ action }) => action === strongest)) ?? 'pass';
  const blocked = action === 'deny' ? matches.filter(({ denies }) => denies).map(({ entity_path }) => entity_path) : [];
  const reason =
    decisions.flatMap(({ text }) => text || []).join('\n') || whyItPasses(decisions.length, matches.length);
  return { action, reason, details: { blocked_entities: [...new Set(blocked)], matches } };
}

function whyItPasses(stores: number, matches: number): string {
  if (stores === 0) return 'The call changes nothing in a project that has a log.';
  return matches === 0
    ? 'The change runs into no standing verdict, or the gate is off.'
    : 'No verdict is left that denies this change and that the session has not been stopped for.';
}
