import { serve } from '../../mcp/server.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  examples: ['selvedge mcp', 'selvedge mcp --dir services/billing'],
  async run(call) {
    await serve({ dir: call.text('dir') });
    return 0;
  },
};
