// A disk that is full, and a checkout that cannot be written.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { CLI, Folder, PROJECT, tempDir } from '../helpers/sandbox.ts';
import { write } from '../hooks/payloads.ts';
import { assertRefused, contentsOf, LOG, oldEvents, POSIX_ONLY, withLog } from './helpers.ts';

const env = { SELVEDGE_DESTRUCTIVE: '1' };
const REJECT = ['log', 'deps/redis', 'reject', '-r', 'One more service to run. '.repeat(400)];
const WRITES = [
  REJECT,
  ['import', 'events.json'],
  ['prune', '--include-events', '--event-days', '1', '--yes'],
  ['repair', '--apply'],
  ['fold'],
];
const READS = [
  ['history', '-n', '1000'],
  ['prior-attempts', 'src'],
  ['prior-attempts', '-d', 'keep the cache warm'],
  ['blame', 'src/old/1.ts'],
  ['stale'],
  ['verify'],
];

/** A log in which each of WRITES has something to do. */
async function withWorkToDo() {
  const { repo } = await withLog(300);
  const lines = repo.logLines();
  const typed = JSON.stringify({ change_type: 'add', entity_path: 'typed', reasoning: 'By hand. '.repeat(900) });
  repo.writeLog([...lines.slice(0, -1), typed]).commit('More', {
    '.selvedge/incoming/1.jsonl': `${lines.at(-1)}\n`,
    'events.json': JSON.stringify(oldEvents(600, 'new')),
  });
  return repo;
}

const logsOf = (repo) =>
  Object.entries(contentsOf(join(repo.path, '.selvedge'))).filter(([path]) => /\.(jsonl|tmp)$/.test(path));

/** Reads answer as they do afterwards, writes fail and change nothing, and they work once `lift` has run. */
function assertCopes(repo, run, message, lift) {
  const before = logsOf(repo);
  const answers = READS.map((args) => run([...args, '--json']));
  for (const args of WRITES) {
    assertRefused(run(args), message);
    assert.deepEqual(logsOf(repo), before, args[0]);
  }
  lift();
  for (const [at, args] of READS.entries()) {
    const { status, stdout } = repo.cli(...args, '--json');
    assert.deepEqual([answers[at].status, answers[at].stdout], [status, stdout], `${args[0]}: ${answers[at].stderr}`);
  }
  assert.equal(repo.cli(...REJECT).status, 0);
  assert.equal(repo.cli('verify').status, 0);
  assert.doesNotMatch(repo.git('status', '--porcelain', '-uall'), /local/);
}

test('on a full disk reads work, and a write fails whole', async (t) => {
  const disk = tempDir();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', disk]).status !== 0)
    return t.skip('needs the right to mount a tmpfs');
  t.after(() => spawnSync('umount', [disk]));
  const repo = new Folder(join(disk, 'project'));
  cpSync((await withWorkToDo()).path, repo.path, { recursive: true });
  const filler = join(disk, 'filler');
  assert.throws(() => writeFileSync(filler, Buffer.alloc(4 << 20)), { code: 'ENOSPC' });
  const run = (args) => repo.run(process.execPath, [CLI, ...args], { env });
  assertCopes(repo, run, /Free some disk space/, () => rmSync(filler));
});

test('an append that a limit on file size cuts short is taken back', POSIX_ONLY, async () => {
  const { repo } = await withLog(20);
  const before = repo.read(LOG);
  // The unit is 512 bytes. The limit falls inside the new line.
  const limited = `ulimit -f ${Math.ceil(statSync(join(repo.path, LOG)).size / 512) + 1}; exec "$@"`;
  assertRefused(repo.run('sh', ['-c', limited, 'sh', process.execPath, CLI, ...REJECT]), /Cannot write to .*EFBIG/);
  assert.equal(repo.read(LOG), before);
});

test('in a read-only checkout reads and hooks work, and a write says why it cannot', POSIX_ONLY, async (t) => {
  const repo = await withWorkToDo();
  // Root may write anywhere, so it plays another user, who must be able to reach the program and own the repository.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const program = tempDir();
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(PROJECT, part), join(program, part), { recursive: true });
  for (const folder of [dirname(program), program]) chmodSync(folder, 0o755);
  const setOwner = (uid) => user.uid && repo.run('chown', ['-R', `${uid}`, '.']);
  const lift = () => [repo.run('chmod', ['-R', 'u+w', '.']), setOwner(0)];
  t.after(lift);
  setOwner(user.uid);
  repo.run('chmod', ['-R', 'a-w', '.']);
  const runAs = (bin, args, input) =>
    repo.run(process.execPath, [join(program, 'bin', bin), ...args], {
      ...user,
      input,
      env: { ...env, HOME: program },
    });
  if (runAs('selvedge.js', ['--version']).error) return t.skip('another user cannot run this Node');

  const input = JSON.stringify({ session_id: 's', cwd: repo.path, ...write('src/old/10.ts', 'x') });
  for (const hook of ['sessionstart', 'pretooluse']) {
    const { status, stdout, stderr } = runAs('selvedge-hook.js', [hook], input);
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /keeps the cache warm/);
  }
  assertCopes(repo, (args) => runAs('selvedge.js', args), /Check that the folder is writable/, lift);
});

test('a crash that left the ignore file empty does not let git see the local folder', async () => {
  const { repo, log } = await withLog(3);
  repo.write({ '.selvedge/local/.gitignore': '' });
  await log('first', 'add');
  assert.equal(readFileSync(join(repo.path, '.selvedge/local/.gitignore'), 'utf8'), '*\n');
});
