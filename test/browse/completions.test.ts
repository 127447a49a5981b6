import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMMANDS } from '../../src/cli/commands.ts';
import { Folder } from '../helpers/sandbox.ts';

const folder = new Folder();
const scriptFor = (shell) => folder.write({ [shell]: folder.cli('completions', shell).stdout }) && `./${shell}`;
const missing = (shell) => folder.run(shell, ['--version']).status !== 0 && `${shell} is not installed`;

test('bash completes commands, options and types, and leaves the rest to file names', () => {
  const script = `source ${scriptFor('bash')}; COMP_WORDS=(selvedge "$@"); COMP_CWORD=$#; _selvedge; echo "\${COMPREPLY[*]}"`;
  const complete = (...words) => folder.run('bash', ['-c', script, 'bash', ...words]).stdout.trim();
  assert.equal(complete(''), Object.keys(COMMANDS).join(' '));
  for (const [words, expected] of [
    [['prior'], 'prior-attempts'],
    [['help', 'wat'], 'watch'],
    [['watch', '--i'], '--interval'],
    [['log', 'a.ts', 'rej'], 'reject'],
    [['log', '-r', 'why', 'a.ts', '--json', 'rej'], 'reject'],
    [['log', '--agent', '=', 'codex', 'a.ts', '::', 'load', 'rej'], 'reject'],
    [['log', 'rej'], ''],
    [['log', 'a.ts', '-r', 'rej'], ''],
    [['completions', ''], 'bash zsh fish'],
  ])
    assert.equal(complete(...words), expected, words.join(' '));
});

test('fish completes commands, options and types', { skip: missing('fish') }, () => {
  const lines = ['prior', 'watch --i', 'log a.ts rej'].map((line) => `complete -C 'selvedge ${line}'`);
  const { stdout, stderr } = folder.run('fish', ['-c', [`source ${scriptFor('fish')}`, ...lines].join(';')]);
  assert.equal(stderr, '');
  assert.match(stdout, /^prior-attempts\t.*^--interval\t.*^reject$/ms);
});

test('zsh takes its script', { skip: missing('zsh') }, () => {
  const script = `autoload compinit; compinit -uD; source ${scriptFor('zsh')}; echo $_comps[selvedge]`;
  const { stdout, stderr } = folder.run('zsh', ['-fc', script]);
  assert.deepEqual([stdout, stderr], ['_selvedge\n', '']);
});

test('another shell is refused', () => {
  const { status, stderr } = folder.cli('completions', 'constructor');
  assert.equal(status, 2);
  assert.match(stderr, /bash, zsh or fish/);
});
