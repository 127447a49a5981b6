import { counted } from '../../common/wording.ts';
import { type Stats, stats } from '../../operations/agents/stats.ts';
import type { Command } from '../command.ts';
import { color, oneLine, table } from '../style.ts';

export const command: Command = {
  options: { '-s, --since <when>': 'A date, or a span such as 7d' },
  examples: ['selvedge stats', 'selvedge stats --since 7d --json'],
  run: async (call) => call.show(await stats(call.store, { since: call.text('since') }), render),
};

function render(result: Stats): string[] {
  const section = (header: string[], rows: [string, ...number[]][], none: string): string[] =>
    rows.length === 0
      ? [none, '']
      : [...table([header.map(color.bold), ...rows.map((row) => row.map((cell) => oneLine(String(cell), 40)))]), ''];
  return [
    ...section(
      ['Hook', 'Runs', 'Delivered', 'Denied', 'Reminded', 'Faults'],
      Object.entries(result.hooks).map(([name, { runs, delivered, denied, reminded, faults }]) => [
        name,
        runs,
        delivered,
        denied,
        reminded,
        faults,
      ]),
      'No hook has run here. To find out why: selvedge doctor',
    ),
    ...section(['Tool', 'Calls'], Object.entries(result.by_tool), 'No MCP tool has been called here.'),
    ...(result.total_calls > 0 ? section(['Client', 'Calls'], Object.entries(result.by_agent), '') : []),
    `${counted(result.events, 'event')} logged: ${result.missing_reasoning} without reasoning, ${result.truncated_events} truncated.`,
  ];
}
