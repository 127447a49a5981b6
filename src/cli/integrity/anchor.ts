import { counted } from '../../common/wording.ts';
import { anchor } from '../../operations/integrity/anchor.ts';
import { SelvedgeError } from '../../record/error.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';

export const command: Command = {
  args: '[name]',
  options: {
    '-o, --output <file>': 'Write the anchor to a file (default: print it)',
    '--tag': 'Tag HEAD with the anchor, under the name given or one made up',
    '--sign': "Sign the tag with git's signing key",
  },
  examples: ['selvedge anchor -o ../decisions.anchor.json', 'selvedge anchor --tag decisions-2027-01 --sign'],
  async run(call) {
    const [name] = call.args;
    const sign = call.flag('sign');
    const tags = call.flag('tag') || sign;
    if (name !== undefined && !tags)
      throw new SelvedgeError('bad_input', `Say what ${name} is: put -o before a file, or --tag before a tag's name.`);
    const answer = await anchor(call.store, { output: call.text('output'), tag: name ?? tags, sign });
    return call.show(answer, ({ file, tag, ...made }) => {
      const anchored = `Anchored ${counted(made.count, 'record')} in`;
      const lines = [
        ...(file ? [`${anchored} ${file}. Keep it where those who write the log cannot change it.`] : []),
        ...(tag ? [`${anchored} the tag ${tag}. Publish it with: git push origin ${tag}`] : []),
      ];
      return (lines.length > 0 ? lines : [JSON.stringify(made, null, 2)]).map(plain);
    });
  },
};
