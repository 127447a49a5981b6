import eventSchema from '../../../schema/event.json' with { type: 'json' };
import { SelvedgeError } from '../../record/error.ts';
import { COMMON_OPTIONS, readDeclaration } from '../arguments.ts';
import type { Command } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { type Completable, SCRIPTS } from './completion-scripts.ts';

/** Arguments that are one of a few words: which argument, counted from 1, and the words. */
const CHOICES: Record<string, Completable['choice']> = {
  log: { position: 2, words: eventSchema.properties.change_type.enum },
  completions: { position: 1, words: [...SCRIPTS.keys()] },
};

export const command: Command = {
  args: '<shell>',
  examples: [
    'eval "$(selvedge completions bash)"',
    'selvedge completions zsh > ~/.zfunc/_selvedge',
    'selvedge completions fish > ~/.config/fish/completions/selvedge.fish',
  ],
  async run(call) {
    const shell = (call.args[0] as string).toLowerCase();
    const write = SCRIPTS.get(shell);
    if (!write) throw new SelvedgeError('bad_input', `There are no completions for ${shell}. Name bash, zsh or fish.`);
    const script = write(await completables());
    return call.show({ result: { shell, script }, warnings: [] }, () => [script]);
  },
};

const completables = (): Promise<Completable[]> =>
  Promise.all(
    Object.entries(COMMANDS).map(async ([name, [summary, load]]) => {
      const declared = { ...(await load()).command.options, ...COMMON_OPTIONS, '-h, --help': 'Show help' };
      const options = Object.entries(declared).map(([flags, help]) => ({ ...readDeclaration(flags), help }));
      return { name, summary, options, choice: CHOICES[name] };
    }),
  );
