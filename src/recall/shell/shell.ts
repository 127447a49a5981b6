// What a shell command would write. The command is played on a copy of the files it names, and never run.
import { basename, join } from 'node:path';
import { type FilePatch, parsePatch } from '../../common/patch.ts';
import { parseApplyPatch } from '../edits/apply-patch.ts';
import type { Change, Workspace } from '../edits/edit.ts';
import { MAX_TEXT, ShellFiles } from './files.ts';
import { installedBy } from './installs.ts';
import { afterSed } from './sed.ts';
import { type Command, parseShell, readArguments, withEscapes } from './syntax.ts';

/** Words after which the real command starts. */
const LEADS = new Set('sudo env time command exec nohup nice if then elif else do while until ! {'.split(' '));
const DATABASES = ['psql', 'mysql', 'mariadb', 'sqlite3', 'duckdb'];
const MAX_NESTING = 4;

/** A write whose text cannot be known (`make > out.sql`) is an edit that adds nothing. */
export function changeFromShell(script: string, workspace: Workspace): Change {
  const files = new ShellFiles(workspace);
  const shell = new Shell(files);
  shell.play(script, 0);
  return { edits: files.edits(), installs: shell.installs, sql: shell.sql };
}

class Shell {
  readonly installs: string[] = [];
  readonly sql: string[] = [];
  private readonly files: ShellFiles;

  constructor(files: ShellFiles) {
    this.files = files;
  }

  play(script: string, depth: number): void {
    const outerFolders = [this.files.cwd];
    let piped = '';
    for (const step of parseShell(script)) {
      if (step === '(') outerFolders.push(this.files.cwd);
      else if (step === ')') this.files.cwd = outerFolders.length > 1 ? outerFolders.pop() : this.files.cwd;
      else piped = this.playCommand(step, piped, depth);
    }
    this.files.cwd = outerFolders[0];
  }

  /** Returns what the next command reads. */
  private playCommand({ words, outputs, input, inputFile, pipes }: Command, piped: string, depth: number): string {
    const start = words.findIndex((word) => !LEADS.has(word) && !/^(?:-|\w+=)/.test(word));
    if (words[start] === '[[') return '';
    if (start < 0 || words[start] === 'export') this.files.assign(words);
    const stdin = input ?? (inputFile === undefined ? piped : (this.files.read(inputFile) ?? ''));
    const stdout = (start < 0 ? undefined : this.run(words.slice(start), stdin, depth)) ?? '';
    for (const { path, appends, isStdout } of outputs) this.files.output(path, isStdout ? stdout : '', appends);
    return pipes ? stdout : '';
  }

  /** Returns what the command prints, where that is known. */
  private run([name = '', ...args]: string[], stdin: string, depth: number): string | undefined {
    const program = basename(name);
    const { operands, has } = readArguments(args);
    switch (program) {
      case 'cd':
      case 'pushd':
        this.files.cwd = this.files.resolve(operands[0] ?? '~');
        break;
      case 'echo':
        return withEscapes(`${args.slice(/^-[neE]+$/.test(args[0] ?? '') ? 1 : 0).join(' ')}\n`);
      case 'printf':
        return printf(args[0] === '--' ? args.slice(1) : args);
      case 'cat':
        return operands.length === 0
          ? stdin
          : operands.map((path) => (path === '-' ? stdin : this.files.read(path))).join('');
      case 'tee':
        for (const path of operands) this.files.output(path, stdin, has('-a', '--append'));
        return stdin;
      case 'touch':
        for (const path of operands) this.files.output(path, '', true);
        break;
      case 'truncate':
        for (const path of readArguments(args, ['-s', '--size']).operands) this.files.write(path, '');
        break;
      case 'rm':
      case 'unlink':
        for (const path of this.files.expand(operands)) this.files.write(path, undefined);
        break;
      case 'cp':
      case 'mv':
      case 'install':
        this.copy(args, program === 'mv');
        break;
      case 'sed':
      case 'gsed':
      case 'perl':
        return this.sed(args, stdin);
      case 'patch':
        this.patch(args, stdin, false);
        break;
      case 'apply_patch':
        this.files.apply(parseApplyPatch(args[0] ?? stdin));
        break;
      case 'git':
        this.git(args, stdin);
        break;
      case 'sh':
      case 'bash':
      case 'zsh':
        if (depth < MAX_NESTING)
          this.play(operands.length === 0 ? stdin : has('-c') ? (operands[0] ?? '') : '', depth + 1);
        break;
      default:
        this.reachOut(program, args, stdin);
    }
    return undefined;
  }

  /** Package managers and database clients, also behind `python -m` and `docker exec`. */
  private reachOut(program: string, args: string[], stdin: string): void {
    const isClient = (program.startsWith('docker') ? args : [program]).some((word) => DATABASES.includes(word));
    const isModule = program.startsWith('python') && args[0] === '-m';
    const installs = isModule ? installedBy(args[1] ?? '', args.slice(2)) : installedBy(program, args);
    if ((!isClient && installs.length === 0) || this.files.locate('package.json') === undefined) return;
    this.installs.push(...installs);
    if (!isClient) return;
    const { operands, values } = readArguments(args, ['-c', '-e', '-f', '--command', '--execute', '--file']);
    const files = values('-f', '--file').map((path) => this.files.read(path) ?? '');
    this.sql.push(
      ...[...values('-c', '-e', '--command', '--execute'), ...operands.slice(1), ...files, stdin].filter((text) =>
        text.includes(' '),
      ),
    );
  }

  private git(args: string[], stdin: string): void {
    const outer = this.files.cwd;
    let at = 0;
    for (; args[at]?.startsWith('-'); at += args[at] === '-C' || args[at] === '-c' ? 2 : 1) {
      if (args[at] === '-C') this.files.cwd = this.files.resolve(args[at + 1] ?? '.');
    }
    const rest = args.slice(at + 1);
    const { operands, has } = readArguments(rest, ['-s', '--source']);
    const leavesFiles = has('-n', '--dry-run', '--cached') || (has('--staged', '-S') && !has('--worktree', '-W'));
    const subcommand = leavesFiles ? undefined : args[at];
    if (subcommand === 'apply') this.patch(rest, stdin, true);
    else if (subcommand === 'rm') this.run(['rm', '--', ...operands], '', 0);
    else if (subcommand === 'mv') this.copy(rest, true);
    else if (subcommand === 'restore' || (subcommand === 'checkout' && rest.includes('--'))) {
      for (const path of subcommand === 'restore' ? operands : rest.slice(rest.indexOf('--') + 1)) {
        if (this.files.read(path) !== undefined) this.files.output(path, '', true);
      }
    }
    this.files.cwd = outer;
  }

  private copy(args: string[], moves: boolean): void {
    const { operands, values } = readArguments(args, ['-t', '-m', '--target-directory']);
    const [folder] = values('-t', '--target-directory');
    const destination = folder ?? operands.pop() ?? '';
    const isFolder = folder !== undefined || destination.endsWith('/') || this.files.list(destination) !== undefined;
    for (const source of this.files.expand(operands)) {
      const target = isFolder ? join(destination, basename(source)) : destination;
      if (moves) this.files.move(source, target);
      else this.files.write(target, this.files.read(source) ?? '');
    }
  }

  private sed(args: string[], stdin: string): string | undefined {
    const inPlace = (arg: string): boolean => /^(?:-[a-zE0]*?i|--in-place)/.test(arg);
    // The rest of `-i.bak` is a suffix, as is the empty word that macOS wants after `-i`.
    const rest = args.filter((arg) => arg !== '' && !inPlace(arg));
    const { operands, values } = readArguments(rest, ['-e', '-f', '--expression']);
    const script = values('-e', '-f', '--expression').join('\n') || (operands.shift() ?? '');
    if (!args.some(inPlace)) return afterSed(script, this.run(['cat', '--', ...operands], stdin, 0) ?? '');
    for (const path of this.files.expand(operands)) {
      const text = this.files.read(path);
      if (text !== undefined) this.files.write(path, afterSed(script, text));
    }
    return undefined;
  }

  private patch(args: string[], stdin: string, isGit: boolean): void {
    const { operands, has, values } = readArguments(args, ['-p', '-i', '--input']);
    if (has('--check', '--dry-run', '--stat', '--numstat', '--summary', '--cached')) return;
    const [named] = isGit ? [] : operands.splice(0, 1);
    const text = this.run(['cat', '--', ...operands, ...values('-i', '--input')], stdin, 0) ?? '';
    const patches = parsePatch(text).map((patch) => ({ ...patch, path: named ?? patch.path }));
    this.files.apply(has('-R', '--reverse') ? patches.map(reversed) : patches);
  }
}

/** The format is used again until the values run out. */
function printf([format = '', ...values]: string[]): string {
  const template = withEscapes(format);
  let text = '';
  let next = 0;
  do text += template.replace(/%[sdb]/g, () => values[next++] ?? '');
  while (next > 0 && next < values.length && text.length < MAX_TEXT);
  return text;
}

function reversed(patch: FilePatch): FilePatch {
  const flip = (line: string): string => (line[0] === '+' ? '-' : line[0] === '-' ? '+' : ' ') + line.slice(1);
  return { ...patch, created: patch.deleted, deleted: patch.created, hunks: patch.hunks.map((hunk) => hunk.map(flip)) };
}
