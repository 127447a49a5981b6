import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runGit } from '../../git/run.ts';
import { init } from '../../operations/init.ts';
import { MINUTE } from '../../record/time.ts';
import { openStore, type Store } from '../../store/locate.ts';
import { parseCall } from '../arguments.ts';
import type { Call, Command } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { plain } from '../output.ts';
import { color, screenWidth, shellWord } from '../style.ts';
import { wrap } from '../width.ts';
import { type Scene, STORY } from './demo-story.ts';
import { spaced } from './event-lines.ts';

export interface Step {
  command: string;
  /** What the command prints with --json. */
  result?: unknown;
  output: string[];
}

export interface Played extends Omit<Scene, 'runs'> {
  steps: Step[];
}

const GIT_IDENTITY = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
  [`GIT_${role}_NAME`, 'Selvedge demo'],
  [`GIT_${role}_EMAIL`, 'demo@example.com'],
]);

export const command: Command = {
  options: {
    '--keep': 'Keep the repository, to look around in it',
    '--mcp': 'Instead, record a verdict through the MCP server, restart that, and recall it',
  },
  examples: ['selvedge demo', 'selvedge demo --keep', 'selvedge demo --mcp'],
  async run(call) {
    const folder = mkdtempSync(join(tmpdir(), 'selvedge-demo-'));
    const kept = call.flag('keep') ? folder : '';
    try {
      const scenes = await play(folder, call.store, call.flag('mcp'));
      return call.show({ result: { scenes, kept }, warnings: [] }, () =>
        spaced([...scenes.map(sceneLines), ending(kept)]),
      );
    } finally {
      if (!kept) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  },
};

/** Runs the story's commands for real, on its own clock, and out of reach of the user's settings and hooks. */
async function play(folder: string, outer: Store, overMcp: boolean): Promise<Played[]> {
  const inherited = Object.entries(outer.env).filter(([name]) => !/^(GIT|SELVEDGE)_/.test(name));
  const isolation = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: join(folder, 'none'), XDG_CONFIG_HOME: folder };
  const env = { ...Object.fromEntries([...inherited, ...GIT_IDENTITY]), ...isolation };
  let now = Date.parse(STORY[0]?.date ?? '');
  const open = (): Store => openStore({ cwd: folder, env, now: () => now });
  const git = (...args: string[]): Promise<Buffer> => {
    const date = new Date(now).toISOString();
    return runGit(open(), args, { cwd: folder, env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
  };
  await git('init', '-b', 'main');
  await init(open());
  await git('add', '.');
  await git('commit', '-m', 'Start the record');
  if (overMcp) return (await import('./demo-mcp.ts')).playOverMcp(open());
  const scenes: Played[] = [];
  for (const { runs, ...scene } of STORY) {
    now = Date.parse(`${scene.date}T09:00Z`);
    const steps: Step[] = [];
    for (const [program, ...args] of runs) {
      now += 20 * MINUTE;
      const shown =
        program === 'git' ? await git(...args).then(() => ({ output: [] })) : await runCommand(open(), args);
      steps.push({ command: [program, ...args].map(shellWord).join(' '), ...shown });
    }
    scenes.push({ ...scene, steps });
  }
  return scenes;
}

async function runCommand(store: Store, [name = '', ...argv]: string[]): Promise<Omit<Step, 'command'>> {
  const { command } = await (COMMANDS[name] as (typeof COMMANDS)[string])[1]();
  let shown: Omit<Step, 'command'> = { output: [] };
  const code = await command.run({
    ...(parseCall(name, command, argv) as Call),
    store,
    show({ result }, render) {
      shown = { result, output: render(result) };
    },
  });
  if (code) throw new Error(`The demo's ${name} exited with ${code}:\n${shown.output.join('\n')}`);
  return shown;
}

function sceneLines({ date, says, steps }: Played): string[] {
  const typed = (line: string): string[] =>
    wrap(line, screenWidth() - 2).map((part, at) => color.cyan(`${at === 0 ? '$' : ' '} ${part}`));
  return [
    ...wrap(`${date}  ${says}`, screenWidth()).map(color.bold),
    ...steps.flatMap(({ command, output }) => [...typed(command), ...output]),
  ];
}

const ending = (kept: string): string[] => [
  plain(kept ? `The repository is in ${kept}` : 'That ran in a temporary repository, now deleted (--keep keeps it).'),
  `In your own: ${color.bold('selvedge init && selvedge import --from-git && selvedge setup')}`,
];
