import { relative } from 'node:path';
import { counted } from '../../common/wording.ts';
import { fold } from '../../operations/merging/fold.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';

export const command: Command = {
  examples: ['selvedge fold'],
  async run(call) {
    return call.show(await fold(call.store), ({ files, moved, deleted, grafts }) => {
      if (files + deleted === 0) return ['Nothing to fold.'];
      return [
        `Folded ${counted(moved, 'line')} from ${counted(files, 'file')} into the log.`,
        ...(deleted > 0 ? [`Deleted ${counted(deleted, 'pruned or redacted line')}.`] : []),
        ...(grafts > 0 ? [`Added ${counted(grafts, 'graft')}.`] : []),
        plain(`Commit all of ${relative(call.store.cwd, call.store.dir) || '.'} together.`),
      ];
    });
  },
};
