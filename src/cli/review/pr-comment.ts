import { review } from '../../review/review.ts';
import type { Command } from '../command.ts';
import { toComment } from './markdown.ts';
import { BASE_OPTION } from './outline.ts';

export const command: Command = {
  options: BASE_OPTION,
  examples: ['selvedge pr-comment --base origin/main', 'selvedge pr-comment --json'],
  async run(call) {
    const { result, warnings } = await review(call.store, { base: call.text('base') });
    return call.show({ result: toComment(result), warnings }, ({ body }) => (body ? [body] : []));
  },
};
