import { runHook } from '../../hooks/run.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  args: '<sessionstart|userprompt|pretooluse|posttooluse|stop|precompact>',
  options: {
    '--agent <name>': 'claude-code (default), codex, gemini, cursor, copilot or windsurf',
    '--dry-run': 'Explain the decision as JSON, and remember nothing',
  },
  examples: [
    'selvedge hook sessionstart --dry-run < payload.json',
    'selvedge hook pretooluse --agent codex < payload.json',
  ],
  run: (call) =>
    runHook({
      hook: call.args[0] ?? '',
      agent: call.text('agent'),
      dir: call.text('dir'),
      dryRun: call.flag('dry-run'),
    }),
};
