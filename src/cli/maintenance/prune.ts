import { createInterface } from 'node:readline';
import { counted } from '../../common/wording.ts';
import { type Pruned, prune, requireOptIn } from '../../operations/maintenance/prune.ts';
import type { Command } from '../command.ts';
import { printNote, stagingHint } from '../output.ts';
import { day } from '../style.ts';

export const command: Command = {
  options: {
    '--days <n>': 'Keep this many days of usage counters; 0 keeps all (default: retention_days_tool_calls)',
    '--include-events': 'Also remove old events. Needs SELVEDGE_DESTRUCTIVE=1 and a confirmation',
    '--event-days <n>': 'Keep this many days of events; 0 keeps all (default: retention_days_events)',
    '-y, --yes': 'Confirm without being asked',
    '--dry-run': 'Only count',
  },
  examples: [
    'selvedge prune',
    'selvedge prune --include-events --event-days 730 --dry-run',
    'SELVEDGE_DESTRUCTIVE=1 selvedge prune --include-events --event-days 730',
  ],
  async run(call) {
    const input = {
      days: call.number('days'),
      includeEvents: call.flag('include-events'),
      eventDays: call.number('event-days'),
      dryRun: call.flag('dry-run'),
    };
    if (input.includeEvents && !input.dryRun && !call.flag('yes')) {
      requireOptIn(call.store);
      const { events_pruned: count, events_cutoff } = (await prune(call.store, { ...input, dryRun: true })).result;
      if (count > 0 && !(await confirm(`Remove ${counted(count, 'event')} from before ${day(events_cutoff)}?`))) {
        printNote('Nothing was removed. To confirm without being asked, add --yes.');
        return 1;
      }
    }
    return call.show(await prune(call.store, input), (result) => [
      countersLine(result),
      ...(input.includeEvents ? eventLines(result) : []),
      ...(result.file ? stagingHint(call, result.file) : []),
    ]);
  },
};

/** The end of the input is a no. */
async function confirm(question: string): Promise<boolean> {
  printNote(`${question} [y/N]`);
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

const verb = ({ dry_run }: Pruned): string => (dry_run ? 'Would remove' : 'Removed');

const countersLine = (result: Pruned): string =>
  result.cutoff
    ? `${verb(result)} ${counted(result.pruned, 'usage counter')} from before ${day(result.cutoff)}.`
    : 'Usage counters are kept for ever.';

function eventLines(result: Pruned): string[] {
  if (!result.events_cutoff) return ['Events are kept for ever. To remove old ones, give --event-days.'];
  const spared = `Spared ${counted(result.events_spared, 'old event')}: standing verdicts, and what the events that stay depend on.`;
  return [
    `${verb(result)} ${counted(result.events_pruned, 'event')} from before ${day(result.events_cutoff)}.`,
    ...(result.events_spared > 0 ? [spared] : []),
  ];
}
