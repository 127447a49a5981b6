import { counted } from '../../common/wording.ts';
import { forget, listRecoverable, type Recoverable, recover } from '../../operations/journal/recover.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Call, Command } from '../command.ts';
import { stagingHint } from '../output.ts';
import { idCell, pathCell, typeCell } from '../record/event-lines.ts';
import { day, oneLine, proseTable } from '../style.ts';

export const command: Command = {
  args: '[...ids]',
  options: {
    '--apply': 'Put the records back in the log: those named, or all that are listed',
    '--forget': 'Drop the named records from the journal',
    '--from <ref>': 'Take records from a branch or a commit instead of the journal',
    '--all': 'Every record that the log lacks, not only verdicts and what belongs to them',
  },
  examples: [
    'selvedge recover',
    'selvedge recover --apply 3f2a9c1e',
    'git fetch origin pull/42/head && selvedge recover --from FETCH_HEAD --apply',
    'selvedge recover --forget 3f2a9c1e',
  ],
  async run(call) {
    if (call.flag('forget')) return runForget(call);
    const input = { from: call.text('from'), ids: call.args, all: call.flag('all') };
    const nothing = input.all
      ? 'The log lacks no record.'
      : 'The log lacks no verdict. To list other records too, add --all.';
    if (call.flag('apply')) {
      return call.show(await recover(call.store, input), ({ restored, file }) =>
        restored.length === 0
          ? [nothing]
          : [...rows(restored), `Restored ${counted(restored.length, 'record')}.`, ...stagingHint(call, file)],
      );
    }
    return call.show(await listRecoverable(call.store, input), (found) =>
      found.length === 0 ? [nothing] : [...rows(found), 'To put these in the log, run this again with --apply.'],
    );
  },
};

async function runForget(call: Call): Promise<undefined> {
  if (call.args.length === 0 || call.flag('apply') || call.text('from') !== undefined) {
    throw new SelvedgeError(
      'bad_input',
      '--forget takes ids, and neither --apply nor --from. Run: selvedge recover --forget ID',
    );
  }
  return call.show(await forget(call.store, call.args), (forgotten) => [
    ...rows(forgotten),
    `Forgot ${counted(forgotten.length, 'record')}.`,
  ]);
}

function rows(records: readonly Recoverable[]): string[] {
  const cells = records.map(({ id, kind, timestamp, origin, event, unheld }) => [
    day(timestamp),
    idCell(id),
    typeCell(event?.change_type ?? kind),
    pathCell(event?.entity_path ?? ''),
    `[from ${oneLine(origin)}${unheld ? '; no branch holds it' : ''}] ${oneLine(event?.reasoning ?? '', 160)}`,
  ]);
  return proseTable(cells, { cut: true });
}
