// From a command line to a Call. Values stay as typed: an id of digits is no number, and a diff may start with "-".
import { parseArgs } from 'node:util';
import { SelvedgeError } from '../record/error.ts';
import { didYouMean } from '../record/suggest.ts';
import { openStore } from '../store/locate.ts';
import type { Call, Command } from './command.ts';
import { OutputClosed, print, printJson, printWarnings, showProgress } from './output.ts';

export const COMMON_OPTIONS = {
  '--json': 'Print JSON',
  '--dir <path>': 'The store to use (default: SELVEDGE_DIR, else the nearest .selvedge)',
};

const DASH_HINT = ' Put -- before an argument that starts with a dash.';

type OptionSpecs = Record<string, { type: 'string' | 'boolean'; short?: string }>;

/** Returns undefined when help was asked for. */
export function parseCall(name: string, command: Command, argv: string[]): Call | undefined {
  const refuse = (problem: string): never => {
    throw new SelvedgeError('bad_input', `${problem} See: selvedge ${name} --help`);
  };
  const specs = toSpecs(['-h, --help', ...Object.keys({ ...COMMON_OPTIONS, ...command.options })]);
  const { tokens, positionals: args } = parseArgs({ args: argv, options: specs, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  if (given.some((option) => option.name === 'help')) return undefined;
  const flags = Object.keys(specs).map((known) => `--${known}`);
  for (const { name: option, rawName, value, inlineValue } of given) {
    const type = Object.hasOwn(specs, option) ? specs[option]?.type : undefined;
    if (!type) refuse(`Unknown option ${rawName}.${didYouMean(rawName, flags) || (command.args ? DASH_HINT : '')}`);
    if (type === 'boolean' && value !== undefined) refuse(`${rawName} takes no value.`);
    if (type === 'string' && (value === undefined || (!inlineValue && flags.includes(value))))
      refuse(`${rawName} needs a value.`);
  }
  const expected = command.args?.split(' ') ?? [];
  const missing = expected[args.length];
  if (missing?.startsWith('<')) refuse(`Missing ${missing}.`);
  if (args.length > expected.length && !command.args?.includes('...')) {
    refuse(`Unexpected argument ${JSON.stringify(args[expected.length])}. Put quotes around text that has spaces.`);
  }

  const texts = (option: string): string[] =>
    given.flatMap(({ name, value }) => (name === option ? (value ?? []) : []));
  const text = (option: string): string | undefined => texts(option).at(-1);
  const flag = (option: string): boolean => given.some(({ name }) => name === option);
  return {
    store: openStore({ dir: text('dir'), onProgress: showProgress }),
    args,
    given,
    json: flag('json'),
    flag,
    text,
    texts,
    refuse,
    number(option) {
      const value = text(option);
      if (value !== undefined && !/^\d+(\.\d+)?$/.test(value.trim()))
        refuse(`--${option} takes a number, not ${JSON.stringify(value)}.`);
      return value === undefined ? undefined : Number(value);
    },
    show({ result, warnings }, render) {
      printWarnings(warnings);
      try {
        if (flag('json')) printJson(result);
        else print(render(result));
      } catch (error) {
        // The command goes on to its exit code: a failed check stays failed when it is piped into `head`.
        if (!(error instanceof OutputClosed)) throw error;
      }
    },
  };
}

/** Moves the command's name ahead of any common options that stand before it. */
export function nameFirst(argv: string[]): string[] {
  let at = 0;
  while (/^--(json$|dir(=|$))/.test(argv[at] ?? '')) at += argv[at] === '--dir' ? 2 : 1;
  return at < argv.length ? [argv[at] as string, ...argv.toSpliced(at, 1)] : argv;
}

export interface Declaration {
  long: string;
  short: string | undefined;
  takesValue: boolean;
}

/** Reads a key of a command's `options`. */
export function readDeclaration(flags: string): Declaration {
  const [, short, long = '', value] = /^(?:-(\w), )?--([\w-]+)( <.*>)?$/.exec(flags) ?? [];
  return { long, short, takesValue: value !== undefined };
}

function toSpecs(declarations: string[]): OptionSpecs {
  const specs: OptionSpecs = {};
  for (const { long, short, takesValue } of declarations.map(readDeclaration))
    specs[long] = { type: takesValue ? 'string' : 'boolean', ...(short && { short }) };
  return specs;
}
