// The hooks that run once a turn or less.
import { currentTask } from '../claims/task.ts';
import { sessionDigest } from '../operations/agents/digest.ts';
import { forgetOldSessions, Session, type SessionInput } from '../operations/agents/session.ts';
import { textIn } from './payload.ts';
import type { Decision, HookCall } from './run.ts';

/** Past this many bytes Codex cuts the middle out of the context, and Claude Code shows only a preview. */
const MAX_CONTEXT_BYTES = 10_000;

const capture = () => import('../operations/agents/capture.ts');

const sessionOf = ({ payload, dryRun }: HookCall): SessionInput => ({ session: payload.session, dryRun });

const decided = (action: Decision['action'], text: string, otherwise: string): Decision =>
  text === '' ? { action: 'pass', reason: otherwise } : { action, reason: text };

export const SESSION_HOOKS = {
  async sessionstart(call: HookCall): Promise<Decision> {
    const { store, payload } = call;
    // A pre-compact hook gives the agent no turn, so the reminder comes after the compaction.
    const isCompact = payload.fields.source === 'compact';
    const reminder = isCompact ? (await (await capture()).compactionReminder(store, sessionOf(call))).result : '';
    if (!isCompact) new Session(store, sessionOf(call)).note({ kind: 'turn' });
    const maxBytes = MAX_CONTEXT_BYTES - Buffer.byteLength(reminder) - 1;
    const { result: digest } = await sessionDigest(store, { maxBytes, task: await currentTask(store) });
    return decided('inform', [digest, reminder].filter(Boolean).join('\n'), 'The log holds nothing for the digest.');
  },

  async userprompt(call: HookCall): Promise<Decision> {
    // Gemini puts the digest before the first prompt, and sends the reminder at Stop back as a prompt.
    const request = (textIn(call.payload.fields, 'prompt') ?? '').replace(/<hook_context>[^<]*<\/hook_context>/g, '');
    if (request.startsWith('Selvedge:')) return { action: 'pass', reason: "The prompt is Selvedge's own." };
    new Session(call.store, sessionOf(call)).note({ kind: 'turn' });
    const { requestReminder } = await import('../operations/agents/request.ts');
    const { result } = await requestReminder(call.store, { request, ...sessionOf(call) });
    return decided('inform', result, 'The request clearly matches no verdict that the session has not been given.');
  },

  async stop(call: HookCall): Promise<Decision> {
    const { stop_hook_active: isContinuation, status = 'completed' } = call.payload.fields;
    if (isContinuation === true || status !== 'completed')
      return { action: 'pass', reason: 'The turn was continued by a hook already, or was broken off.' };
    if (!call.dryRun) forgetOldSessions(call.store);
    const { result } = await (await capture()).captureReminder(call.store, sessionOf(call));
    return decided(
      'remind',
      result,
      'The work was slight or is logged, the session was asked already, or capture is off.',
    );
  },

  async precompact(call: HookCall): Promise<Decision> {
    const { result } = await (await capture()).compactionReminder(call.store, sessionOf(call));
    return decided('remind', result, 'Every edit of the session is logged in full, or capture is off.');
  },
};
