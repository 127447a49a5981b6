import { NotStarted, run } from '../../claims/run.ts';
import { hasPassed, type Run } from '../../record/checkpoint.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Command } from '../command.ts';
import { printNote } from '../output.ts';

export const command: Command = {
  args: '[...command]',
  options: { '--test': 'The command is a test' },
  examples: ['selvedge run --test -- npm test', 'selvedge run -- sh -c "make && ./smoke-test"'],
  async run(call) {
    const { args: argv } = call;
    if (!argv.every((argument, at) => argument === process.argv.at(at - argv.length))) {
      throw new SelvedgeError('bad_input', 'Put -- before the command, as in: selvedge run --test -- npm test');
    }
    try {
      // With --json, standard output holds the run alone.
      const answer = await run(call.store, {
        argv,
        test: call.flag('test'),
        stdout: call.json ? process.stderr : undefined,
      });
      const { name, exit } = answer.result;
      await Promise.all([process.stdout, process.stderr].map(drained));
      if (name)
        printNote(
          `selvedge: run ${name} ${hasPassed(answer.result) ? 'passed' : `failed (${answer.result.signal ?? `exit ${exit}`})`}`,
        );
      call.show(answer, () => []);
      dieLike(answer.result);
      return exit;
    } catch (error) {
      if (!(error instanceof NotStarted)) throw error;
      printNote(`error: ${error.message}`);
      return error.exit;
    }
  },
};

const drained = (stream: NodeJS.WriteStream): Promise<unknown> =>
  new Promise((resolve) => stream.on('error', resolve).write('', resolve));

/** A shell's loop stops at Ctrl-C only if its command died of the signal. Crashes are left to the exit status. */
function dieLike({ signal = '', exit }: Run): void {
  const number = process.getBuiltinModule('node:os').constants.signals[signal as NodeJS.Signals];
  if (/^SIG(INT|TERM|HUP|KILL)$/.test(signal) && exit === 128 + number) process.kill(process.pid, signal);
}
