// SIGKILL at a random moment of a command's own work. KILL_ROUNDS sets how many kills land in all, KILL_SEED where.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { fold, history, importFile, priorAttempts, prune, repair, verify } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { CLI, tempDir } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { contentsOf, LOG, linesOf, oldEvents, POSIX_ONLY, start, withLog } from './helpers.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const DESTRUCTIVE = { SELVEDGE_DESTRUCTIVE: '1' };
const STATE = ['.selvedge', '.git/selvedge'];
const LOCKS = ['.selvedge/local/lock', '.git/selvedge/_selvedge/lock'];

/** `args` is what is killed, and `again` the same through the library. With `grows`, any part of its writes may land. */
const COMMANDS = {
  log: { args: [CLI, 'log', 'deps/redis', 'reject', '-r', 'One more service to run', '--json'], grows: true },
  'a run of writes': { args: [fixture('write-many.cjs')], grows: true },
  import: {
    prepare: ({ repo }) => repo.commit('Export', { 'events.json': JSON.stringify(oldEvents(600, 'new')) }),
    args: [CLI, 'import', 'events.json'],
    again: (store) => importFile(store, { path: 'events.json' }),
  },
  prune: {
    args: [CLI, 'prune', '--include-events', '--event-days', '1', '--yes'],
    again: (store) => prune(store, { includeEvents: true, eventDays: 1 }),
  },
  fold: {
    hosted: true,
    prepare({ repo }) {
      const head = JSON.parse(repo.logLines().at(-1));
      const file = (_, at) => [
        `.selvedge/incoming/${at}.jsonl`,
        `${linesOf(oldEvents(5, `in${at}`), [head]).join('\n')}\n`,
      ];
      repo.commit('Merge', Object.fromEntries(Array.from({ length: 20 }, file)));
    },
    args: [CLI, 'fold'],
    again: fold,
  },
  repair: {
    prepare: ({ repo }) => repo.writeLog(repo.logLines().with(100, '=======')),
    args: [CLI, 'repair', '--apply'],
    again: (store) => repair(store, { apply: true }),
  },
  'an index build': { args: [CLI, 'index', '--rebuild'] },
};

const ROUNDS = Math.ceil(Number(process.env.KILL_ROUNDS ?? 7) / Object.keys(COMMANDS).length);

async function answers(store) {
  const { result: rows, warnings } = await history(store, { limit: 1000 });
  const verdicts = (await priorAttempts(store, { entity_path: 'src', limit: 1000 })).result;
  return { ids: rows.map(({ id }) => id), verdicts: verdicts.map(({ id }) => id), isDamaged: warnings.length > 0 };
}

async function assertVerifies(store) {
  const { exit_code, checks } = (await verify(store)).result;
  assert.equal(exit_code, 0, JSON.stringify(checks));
}

/** Kills the command so many milliseconds into its work, or lets it finish. `worked` is how long it ran. */
async function run(repo, args, delay) {
  const { child, ended } = start(repo, process.execPath, ['-r', fixture('announce-work.cjs'), ...args], DESTRUCTIVE);
  await Promise.race([once(child.stdio[3], 'data'), ended]);
  const began = performance.now();
  const timer = delay === undefined ? undefined : setTimeout(() => child.kill('SIGKILL'), delay);
  const result = await ended;
  clearTimeout(timer);
  assert.ok(result.signal || result.status === 0, result.stderr);
  return { ...result, worked: performance.now() - began };
}

function copyState(from, to) {
  for (const folder of STATE) {
    rmSync(join(to, folder), { recursive: true, force: true });
    if (existsSync(join(from, folder))) cpSync(join(from, folder), join(to, folder), { recursive: true });
  }
}

for (const [name, { hosted, prepare, args, again, grows }] of Object.entries(COMMANDS)) {
  test(`${name} loses nothing to SIGKILL, and leaves the answers of before or of after`, POSIX_ONLY, async (t) => {
    const random = seeded(Number(process.env.KILL_SEED ?? 1));
    const { repo, store, log } = project((await withLog(300, { hosted })).repo, DESTRUCTIVE);
    prepare?.({ repo });
    const saved = tempDir();
    copyState(repo.path, saved);
    const before = await answers(store);
    const logs = () => Object.entries(contentsOf(store.dir)).filter(([path]) => path.endsWith('.jsonl'));
    const logsBefore = logs();
    let { worked } = await run(repo, args);
    const after = await answers(store);
    const seen = { kills: 0, locked: 0, changed: 0, torn: 0 };

    while (seen.kills < ROUNDS) {
      copyState(saved, repo.path);
      if (random.chance(0.5)) await answers(store);
      // The files change late in a command's work, so later moments are likelier.
      const ended = await run(repo, args, worked * Math.sqrt(random.next()));
      if (!ended.signal) {
        worked = ended.worked;
        continue;
      }
      seen.kills++;
      seen.changed += Number(!isDeepStrictEqual(logs(), logsBefore));
      const held = LOCKS.map((lock) => join(repo.path, lock)).filter(existsSync);
      seen.locked += Number(held.length > 0);
      // Instead of waiting for them to grow stale, which lock.test.ts does.
      for (const lock of held) utimesSync(lock, 1, 1);

      const now = await answers(store);
      if (grows) {
        const acknowledged = [...before.ids, ...(ended.stdout.match(/[\da-f-]{36}/g) ?? [])];
        assert.deepEqual(
          acknowledged.filter((id) => !now.ids.includes(id)),
          [],
        );
      } else {
        const rows = { ...now, isDamaged: undefined };
        assert.ok([before, after].some((allowed) => isDeepStrictEqual(rows, { ...allowed, isDamaged: undefined })));
      }
      if (now.isDamaged && !before.isDamaged) {
        // The kernel may stop between two pages of one append. Every read then says so.
        seen.torn++;
        assert.ok(!repo.read(LOG).endsWith('\n'));
        await repair(store, { apply: true });
      }
      await again?.(store);
      if (!grows) assert.deepEqual(await answers(store), after);
      await log('afterwards', 'add');
      await assertVerifies(store);
      assert.doesNotMatch(repo.git('status', '--porcelain', '-uall'), /local|\.tmp/);
    }
    t.diagnostic(JSON.stringify(seen));
  });
}
