import { supersede } from '../../operations/events/supersede.ts';
import { shortId } from '../../record/record.ts';
import type { Command } from '../command.ts';
import { plain, stagingHint } from '../output.ts';
import { EVENT_OPTIONS, eventInput } from './log.ts';

export const command: Command = {
  args: '<path>',
  options: { ...EVENT_OPTIONS, '-r, --reasoning <text>': 'What has changed since the verdict (required)' },
  examples: [
    'selvedge supersede deps/redis -r "We run three instances now, and they must share a cache"',
    'selvedge supersede users --supersedes 3f2a9c1e -r "The provider now keeps the card for us"',
  ],
  async run(call) {
    const input = { ...eventInput(call, 'supersede'), reasoning: call.text('reasoning') ?? '' };
    return call.show(await supersede(call.store, input), ({ id, entity_path, supersedes, status_line, file }) => [
      plain(`Re-opened ${shortId(supersedes)} on ${entity_path} as ${shortId(id)}. ${status_line}`),
      ...stagingHint(call, file),
    ]);
  },
};
