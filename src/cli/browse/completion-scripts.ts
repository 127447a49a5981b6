// Completion scripts for each shell. They hold every word, so pressing Tab starts no program.
// Where nothing else fits they offer file names, since most entities are files.
import { singleQuoted } from '../../common/wording.ts';
import type { Declaration } from '../arguments.ts';

export interface Completable {
  name: string;
  summary: string;
  options: (Declaration & { help: string })[];
  choice: { position: number; words: string[] } | undefined;
}

const spellings = ({ long, short }: Declaration): string[] => [...(short ? [`-${short}`] : []), `--${long}`];

function bash(commands: Completable[]): string {
  const branch = ({ name, options, choice }: Completable): string => {
    const valued = options.filter(({ takesValue }) => takesValue).flatMap(spellings);
    const choices = choice ? ` position=${choice.position} choices='${choice.words.join(' ')}'` : '';
    return `    ${name}) options='${options.map(({ long }) => `--${long}`).join(' ')}' valued='${valued.join(' ')}'${choices} ;;`;
  };
  return `_selvedge() {
  local current=\${COMP_WORDS[COMP_CWORD]} options='--help --version' valued= position=0 choices= words= at argument=1
  case \${COMP_WORDS[1]} in
${commands.map(branch).join('\n')}
  esac
  # Bash splits words at = and :, as in --agent=codex and a.ts::load.
  for ((at = 2; at < COMP_CWORD; at++)); do
    if [[ " $valued " == *" \${COMP_WORDS[at]} "* && \${COMP_WORDS[at + 1]} != = ]]; then at=$((at + 1))
    elif [[ \${COMP_WORDS[at]} =~ ^[=:]+$ ]]; then at=$((at + 1))
    elif [[ \${COMP_WORDS[at]} != -* ]]; then argument=$((argument + 1))
    fi
  done
  if ((COMP_CWORD > 1 && at > COMP_CWORD)); then words=
  elif [[ $current == -* ]]; then words=$options
  elif [[ $COMP_CWORD == 1 || \${COMP_WORDS[1]} == help ]]; then words='${commands.map(({ name }) => name).join(' ')}'
  elif ((argument == position)); then words=$choices
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _selvedge selvedge`;
}

function zsh(commands: Completable[]): string {
  const branch = ({ name, options, choice }: Completable): string => {
    const flags = options.flatMap((option) => {
      const help = option.help.replace(/[\\[\]:]/g, '\\$&');
      return spellings(option).map((flag) => `*${flag}[${help}]${option.takesValue ? ':value:_files' : ''}`);
    });
    const before = Array.from({ length: (choice?.position ?? 1) - 1 }, () => ':entity:_files');
    const rest = choice ? [...before, `:word:(${choice.words.join(' ')})`] : ['*:file:_files'];
    return `    ${name}) _arguments ${[...flags, ...rest].map(singleQuoted).join(' ')} ;;`;
  };
  return `#compdef selvedge
_selvedge() {
  if [[ $CURRENT == 2 || $words[2] == help ]]; then
    local -a names=(${commands.map(({ name, summary }) => singleQuoted(`${name}:${summary}`)).join(' ')})
    _describe command names
    return
  fi
  shift words
  (( CURRENT-- ))
  case $words[1] in
${commands.map(branch).join('\n')}
  esac
}
if [[ $funcstack[1] == _selvedge ]]; then _selvedge "$@"; else compdef _selvedge selvedge; fi`;
}

function fish(commands: Completable[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const lines = commands.flatMap(({ name, summary, options, choice }) => [
    `-n __fish_use_subcommand -f -a ${name} -d ${quoted(summary)}`,
    ...options.map(
      ({ long, short, takesValue, help }) =>
        `-n '__selvedge_is ${name}'${short ? ` -s ${short}` : ''} -l ${long}${takesValue ? ' -r' : ''} -d ${quoted(help)}`,
    ),
    ...(choice
      ? [`-n '__selvedge_is ${name}; and __fish_is_nth_token ${choice.position + 1}' -f -a '${choice.words.join(' ')}'`]
      : []),
  ]);
  return `function __selvedge_is
  set -l words (commandline -opc)
  test "$words[2]" = $argv[1]
end
${lines.map((line) => `complete -c selvedge ${line}`).join('\n')}`;
}

export const SCRIPTS = new Map(Object.entries({ bash, zsh, fish }));
