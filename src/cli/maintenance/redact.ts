import { redact } from '../../operations/maintenance/redact.ts';
import { shortId } from '../../record/record.ts';
import type { Command } from '../command.ts';
import { stagingHint } from '../output.ts';
import { oneLine } from '../style.ts';

export const command: Command = {
  args: '<id>',
  examples: ['selvedge redact 3f2a9c1e'],
  async run(call) {
    return call.show(await redact(call.store, { id: call.args[0] ?? '' }), ({ id, kept, file }) => [
      kept.kind === undefined
        ? oneLine(
            `Redacted ${shortId(id)}. The ${kept.change_type} on ${kept.entity_path} stays, without its text.`,
            300,
          )
        : oneLine(`Redacted the checkpoint ${shortId(id)}. All its claims stay, without their text or evidence.`),
      ...stagingHint(call, file),
    ]);
  },
};
