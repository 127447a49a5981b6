// Runs the gate and the usual commands, so that their bytecode holds the functions that they call and no others: loading
// the rest would take a tenth of the gate's time. A function that is left out still runs; V8 then compiles it first.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const COMPILER = 'src/build/bytecode.cjs';

const code = (name: string): string =>
  Array.from({ length: 80 }, (_, at) => `const ${name}${at} = compute(${at});`).join('\n');

const edit = (file_path: string, new_string: string): object => ({
  tool_name: 'Edit',
  tool_input: { file_path, old_string: 'present0', new_string },
});

const EVENTS = [
  ['src/pool.ts', 'modify', '--diff', code('tried').replace(/^/gm, '+')],
  ['src/pool.ts', 'revert', '-r', 'It leaked.'],
  ['src/cache.ts', 'reject', '-r', 'Rejected Redis.'],
  ['deps/redis', 'reject', '-r', 'One more thing to run.'],
];

const CALLS = [
  edit('src/pool.ts', code('fresh')),
  edit('src/pool.ts', code('tried')),
  edit('src/cache.ts', 'new Redis()'),
  { tool_name: 'Write', tool_input: { file_path: 'src/new.ts', content: code('fresh') } },
  { tool_name: 'Bash', tool_input: { command: 'npm install redis' } },
];

const COMMANDS = ['blame src/pool.ts', 'prior-attempts src', 'history', 'stale', 'log src/new.ts add'];

export function rehearse(): void {
  // The one folder that a build is sure to be able to write.
  const home = resolve('dist');
  const cwd = mkdtempSync(join(home, 'rehearsal-'));
  const node = (script: string, args: string[], payload?: object): unknown =>
    execFileSync(process.execPath, [resolve(script), ...args], {
      cwd,
      input: JSON.stringify(payload),
      stdio: 'pipe',
      env: { HOME: home, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    });
  try {
    for (const folder of ['src', '.git/objects', '.git/refs']) mkdirSync(join(cwd, folder), { recursive: true });
    writeFileSync(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
    for (const name of ['pool.ts', 'cache.ts']) writeFileSync(join(cwd, 'src', name), code('present'));
    for (const event of EVENTS) node('bin/selvedge.js', ['log', ...event]);
    // The first round builds the indexes, which a usual edit finds ready.
    for (const call of CALLS) node('bin/selvedge-hook.js', ['pretooluse'], { cwd, ...call });
    for (const call of CALLS) node(COMPILER, ['hook.cjs', 'pretooluse'], { cwd, session_id: 'second', ...call });
    for (const command of COMMANDS) node(COMPILER, ['cli.cjs', ...command.split(' ')]);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
