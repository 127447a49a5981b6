// Real folders, real git and the built CLI, cut off from the machine's own settings.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'bin/selvedge.js');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'selvedge-test-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const tempDir = () => mkdtempSync(join(scratch, 'dir-'));

export const ENV = {
  PATH: process.env.PATH,
  HOME: tempDir(),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_EDITOR: 'true',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  // Set these to run the whole suite on reftable or SHA-256 repositories.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('GIT_DEFAULT_'))),
};

export class Folder {
  constructor(path = tempDir()) {
    this.path = path;
  }

  /** Runs a program here and returns { status, stdout, stderr }. Options: input, env, cwd. */
  run(program, args, options = {}) {
    const env = { ...ENV, ...options.env };
    return spawnSync(program, args, { cwd: this.path, encoding: 'utf8', maxBuffer: 1 << 28, ...options, env });
  }

  /** Runs git, which must succeed, and returns its trimmed output. */
  git(...args) {
    const { status, stdout, stderr } = this.run('git', args);
    assert.equal(status, 0, `git ${args.join(' ')}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  cli(...args) {
    return this.run(process.execPath, [CLI, ...args]);
  }

  /** Runs a command with --json, which must succeed, and returns what it printed. */
  json(...args) {
    const { status, stdout, stderr } = this.cli(...args, '--json');
    assert.equal(status, 0, `selvedge ${args.join(' ')}\n${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), content);
    }
    return this;
  }

  read(name) {
    return readFileSync(join(this.path, name), 'utf8');
  }

  /** Writes the files, commits everything, and returns the commit's id. */
  commit(message, files = {}) {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  clone(...flags) {
    const copy = new Folder();
    copy.git('clone', '-q', ...flags, `file://${this.path}`, '.');
    return copy;
  }

  logLines() {
    return this.read('.selvedge/log.jsonl').split('\n').filter(Boolean);
  }

  writeLog(lines) {
    return this.write({ '.selvedge/log.jsonl': lines.map((line) => `${line}\n`).join('') });
  }
}

/** A new repository on the branch main, with no commit. */
export function gitRepo(...initFlags) {
  const repo = new Folder();
  repo.git('init', '-q', '-b', 'main', ...initFlags);
  return repo;
}
