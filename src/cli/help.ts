import { cac } from 'cac';
import { COMMON_OPTIONS } from './arguments.ts';
import type { Command } from './command.ts';
import { COMMAND_GROUPS } from './commands.ts';
import { print } from './output.ts';
import { color, table } from './style.ts';

export function printOverview(): void {
  const rows = Object.entries(COMMAND_GROUPS).flatMap(([title, commands]) => [
    [''],
    [color.bold(title)],
    ...Object.entries(commands).map(([name, [summary]]) => [`  ${name}`, summary]),
  ]);
  print([
    'Selvedge: decision memory for coding agents and their teams, kept in git.',
    '',
    'Usage: selvedge COMMAND [options]       selvedge COMMAND --help shows options and examples',
    ...table(rows),
    '',
    color.bold('Examples'),
    '  selvedge import --from-git',
    '  selvedge prior-attempts src/cache.ts',
    '  selvedge log deps/redis reject -r "One more service to run; chose an in-process cache instead"',
  ]);
}

export function printHelp(name: string, summary: string, command: Command): void {
  const cli = cac('selvedge').help((sections) => [{ body: summary }, ...sections.slice(1)]);
  const declared = cli.command(`${name} ${command.args ?? ''}`.trim());
  for (const [flags, text] of Object.entries({ ...command.options, ...COMMON_OPTIONS })) declared.option(flags, text);
  for (const example of command.examples) declared.example(`  ${example}`);
  declared.outputHelp();
}
