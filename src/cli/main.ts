// The one place where the CLI exits: 0 for success, 1 for a failure or a finding, 2 for bad input.
import { version } from '../../package.json' with { type: 'json' };
import { SelvedgeError } from '../record/error.ts';
import { didYouMean } from '../record/suggest.ts';
import { isSystemError } from '../store/files.ts';
import { parseCall } from './arguments.ts';
import { COMMANDS } from './commands.ts';
import { clearProgress, OutputClosed, print, printNote } from './output.ts';

async function main([name, ...argv]: string[]): Promise<number | undefined> {
  if (name === 'help' && argv[0]) return main([argv[0], '--help']);
  if (name === undefined || ['help', '--help', '-h'].includes(name))
    return void (await import('./help.ts')).printOverview();
  if (name === '--version' || name === '-v') return void print([`selvedge ${version}`]);
  const entry = COMMANDS[name];
  if (!entry) {
    throw new SelvedgeError(
      'bad_input',
      `Unknown command ${name}.${didYouMean(name, Object.keys(COMMANDS))} See: selvedge --help`,
    );
  }
  const [summary, load] = entry;
  const { command } = await load();
  const call = parseCall(name, command, argv);
  return call ? command.run(call) : void (await import('./help.ts')).printHelp(name, summary, command);
}

function report(error: unknown): number {
  if (error instanceof OutputClosed) return 0;
  if (error instanceof SelvedgeError || isSystemError(error)) {
    printNote(`error: ${error.message}`);
    return ['bad_input', 'not_found', 'no_store', 'too_large'].includes(error.code ?? '') ? 2 : 1;
  }
  printNote(`Selvedge failed unexpectedly. Please report this:\n${error instanceof Error ? error.stack : error}`);
  return 1;
}

main(process.argv.slice(2))
  .catch(report)
  .then((code) => {
    clearProgress();
    process.exitCode = code ?? 0;
  });
