// Running the user's command as if Selvedge were not there, while its output is hashed on the way through.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants as system, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { isatty } from 'node:tty';
import { ifPossible } from '../store/files.ts';
import type { Store } from '../store/locate.ts';

export interface Outcome {
  /** As a shell gives it: 128 plus the signal's number for a command that a signal ended. */
  exit: number;
  /** The signal that ended the command, or that it was sent and handled. */
  signal: NodeJS.Signals | undefined;
  /** SHA-256 of all that it printed. */
  output: string;
}

const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/** Runs `argv` with this process's standard input, and passes it the signals that this process gets meanwhile. */
export async function runChild(
  store: Store,
  argv: readonly string[],
  stdout: Writable,
  stderr: Writable,
): Promise<Outcome> {
  const [program = '', ...args] = argv;
  // Two streams that go to one place share a pipe, which keeps their order.
  const sinks = stdout === stderr || isSamePlace(stdout, stderr) ? [stdout] : [stdout, stderr];
  // On Windows, npm and its like are scripts that only cmd.exe runs.
  const start = process.platform === 'win32' ? (await import('cross-spawn')).default : spawn;
  const pipes = makePipes(sinks.length);
  const [out = 'pipe', err = out] = pipes?.map(({ writeEnd }) => writeEnd) ?? [];
  let child: ChildProcess;
  try {
    child = start(program, args, { cwd: store.cwd, env: store.env, stdio: ['inherit', out, err] });
  } finally {
    for (const { writeEnd } of pipes ?? []) closeSync(writeEnd);
  }
  const sources = pipes?.map(({ readEnd }) => readEnd) ?? ([child.stdout, child.stderr] as Readable[]);
  const hash = createHash('sha256');
  const copies = sources.map((source, at) =>
    copy(
      source.on('data', (chunk) => hash.update(chunk)),
      sinks[at] ?? stdout,
    ),
  );

  let received: NodeJS.Signals | undefined;
  const forward = (signal: NodeJS.Signals): void => {
    received = signal;
    // What the command left running may still hold its output open.
    if (child.exitCode !== null || child.signalCode !== null) for (const source of sources) source.destroy();
    // A terminal has sent its Ctrl-C to the command already, and many take a second one as "skip the clean-up".
    else if (!((signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some(isatty))) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = await new Promise<[number | null, NodeJS.Signals | null]>((resolve, reject) => {
      child.on('exit', (...ending) => resolve(ending)).on('error', reject);
    });
    if (received) setTimeout(forward, 500, received).unref();
    await Promise.all(copies);
    return {
      exit: code ?? 128 + (signal ? system.signals[signal] : 0),
      signal: signal ?? received,
      output: hash.digest('hex'),
    };
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}

/** When the reader goes away the pipe is closed, so the command learns of it as it would without Selvedge. */
async function copy(source: Readable, sink: Writable): Promise<void> {
  const hangUp = (): void => void source.destroy();
  source.pipe(sink.on('error', hangUp), { end: false });
  await new Promise((resolve) => source.on('close', resolve).on('error', resolve));
  source.unpipe(sink.off('error', hangUp));
}

function isSamePlace(...sinks: (Writable & { fd?: number })[]): boolean {
  const [a, b] = sinks.map(({ fd }) => (fd === undefined ? undefined : ifPossible(() => fstatSync(fd))));
  return a !== undefined && a.ino !== 0 && a.ino === b?.ino && a.dev === b.dev;
}

/** Node's own pipes are sockets, on which a script's `> /dev/stderr` fails. Undefined where there is no mkfifo. */
function makePipes(count: number): { readEnd: Readable; writeEnd: number }[] | undefined {
  const folder = process.platform === 'win32' ? undefined : ifPossible(() => mkdtempSync(join(tmpdir(), 'selvedge-')));
  if (folder === undefined) return undefined;
  try {
    const paths = Array.from({ length: count }, (_, at) => join(folder, `${at}`));
    if (spawnSync('/usr/bin/mkfifo', paths).status !== 0) return undefined;
    return paths.map((path) => {
      const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      return { writeEnd: openSync(path, 'w'), readEnd: new Socket({ fd, writable: false }) };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
