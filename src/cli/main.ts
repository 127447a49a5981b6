// The one place where the CLI exits: 0 for success, 1 for a failure or a finding, 2 for bad input.
import { version } from '../../package.json' with { type: 'json' };
import { SelvedgeError } from '../record/error.ts';
import { isSystemError } from '../store/files.ts';
import { nameFirst, parseCall } from './arguments.ts';
import type { Command } from './command.ts';
import { COMMANDS } from './commands.ts';
import { clearProgress, hasPrinted, OutputClosed, print, printJson, printNote } from './output.ts';

export * from './preloaded.ts';

const BAD_INPUT_CODES = ['bad_input', 'not_found', 'no_store', 'too_large'];

async function main([name, ...argv]: string[]): Promise<number | undefined> {
  if (name === 'help' && argv[0] && !argv[0].startsWith('-')) return main([argv[0], '--help']);
  if (name === undefined || ['help', '--help', '-h'].includes(name))
    return void (await import('./help.ts')).printOverview();
  if (name === '--version' || name === '-v') return void print([`selvedge ${version}`]);
  let command: Command | undefined;
  try {
    const [summary, load] = COMMANDS[name] ?? (await import('./unknown.ts')).refuseCommand(name);
    ({ command } = await load());
    const call = parseCall(name, command, argv);
    return call ? await command.run(call) : void (await import('./help.ts')).printHelp(name, summary, command);
  } catch (error) {
    if (!(error instanceof SelvedgeError || isSystemError(error))) throw error;
    const { message, code = '' } = error;
    const wantsJson = argv.includes('--json') || argv.includes('--json-report');
    process.exitCode = BAD_INPUT_CODES.includes(code) ? 2 : 1;
    printNote(`error: ${message}`);
    if (wantsJson && !hasPrinted()) printJson(command?.failure?.(message) ?? { error: message, code });
    return undefined;
  }
}

function reportFault(error: unknown): number | undefined {
  if (error instanceof OutputClosed) return undefined;
  printNote(`Selvedge failed unexpectedly. Please report this:\n${error instanceof Error ? error.stack : error}`);
  return 1;
}

main(nameFirst(process.argv.slice(2)))
  .catch(reportFault)
  .then((code) => {
    clearProgress();
    process.exitCode ??= code;
    // With nothing left to wait for, an orderly shutdown would only collect garbage.
    if (process.getActiveResourcesInfo().length === 0) process.exit();
  });
