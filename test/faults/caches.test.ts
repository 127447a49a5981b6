// Views, key families and every other cache: whatever happens to them, the answers are those of the log alone.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as selvedge from '../../src/index.ts';
import { discardIndex } from '../../src/store/read.ts';
import { seeded } from '../helpers/random.ts';
import { withLog } from './helpers.ts';

/** Between them they fill each kind of cache. */
const QUESTIONS = [
  (store) => selvedge.priorAttempts(store, { entity_path: 'deps' }),
  (store) => selvedge.priorAttempts(store, { description: 'one more service to run' }),
  (store) => selvedge.listChangesets(store),
  (store) => selvedge.blame(store, { entity_path: 'deps/redis' }),
  (store) => selvedge.staleDecisions(store),
  (store) => selvedge.status(store),
  (store) => selvedge.listRecoverable(store),
  (store) => selvedge.sessionDigest(store, { dryRun: true }),
];

async function filled(name) {
  const setting = await withLog(100);
  const { repo, store, log } = setting;
  const reasoning = 'One more service to run';
  await log('deps/redis', 'reject', { reasoning, changeset_id: name, expires_when: 'date:2020-01-01' });
  repo.commit('Reject');
  await log(`deps/${name}`, 'reject', { reasoning });
  repo.git('checkout', '.');
  const folder = join(store.dir, 'local/index');
  const ask = async () => {
    const answers = [];
    for (const question of QUESTIONS) answers.push(await question(store));
    return answers;
  };
  const expected = await ask();
  const saved = readdirSync(folder).map((file) => [join(folder, file), readFileSync(join(folder, file))]);
  /** Forgets what this process holds in memory, and puts the files back as `change` leaves them. */
  const spoil = (change) => {
    discardIndex(store);
    for (const [path, bytes] of saved) writeFileSync(path, bytes);
    for (const [path] of saved) change(path);
  };
  return { ...setting, ask, expected, spoil, paths: saved.map(([path]) => path) };
}

test('caches that are cut, corrupt, missing or swapped change no answer', async () => {
  const random = seeded(3);
  const { ask, expected, spoil, paths } = await filled('memcached');
  for (const kind of ['values-', 'strays', 'segment-'])
    assert.ok(
      paths.some((path) => path.includes(kind)),
      kind,
    );
  const faults = [
    (path) => truncateSync(path, random.below(statSync(path).size)),
    (path) =>
      writeFileSync(
        path,
        readFileSync(path).map((byte) => (random.chance(0.01) ? byte ^ 1 : byte)),
      ),
    (path) => writeFileSync(path, Buffer.alloc(statSync(path).size)),
    (path) => writeFileSync(path, readFileSync(random.pick(paths))),
    rmSync,
  ];
  for (const [at, fault] of faults.entries()) {
    // With the manifest and the main table whole, nothing is rebuilt unless its own fault is seen.
    const spared = at % 2 ? /(manifest|segment-\w+)$/ : /manifest$/;
    spoil((path) => spared.test(path) || fault(path));
    assert.deepEqual(await ask(), expected);
  }
});

test("caches that came with someone else's commit change no answer", async () => {
  const [ours, theirs] = [await filled('memcached'), await filled('valkey')];
  discardIndex(ours.store);
  cpSync(join(theirs.store.dir, 'local'), join(ours.store.dir, 'local'), { recursive: true });
  assert.deepEqual(await ours.ask(), ours.expected);
});
