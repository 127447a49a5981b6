// Many writers at once. WRITER_ROUNDS sets how often each one writes.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { verify } from '../../src/index.ts';
import { connect } from '../helpers/mcp.ts';
import { CLI, Folder, tempDir } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { JOURNAL, LOG, linesOf, oldEvents, start, withLog } from './helpers.ts';

const ROUNDS = Number(process.env.WRITER_ROUNDS ?? 1);
const CALLS_PER_ROUND = 5;
const reasoning = 'It made the cart page slow';

function worktreeOf(repo, branch) {
  const path = join(tempDir(), branch);
  repo.git('worktree', 'add', '-q', '-b', branch, path);
  return new Folder(path);
}

async function writeByCli(folder, name) {
  const ids = [];
  for (let round = 0; round < ROUNDS; round++) {
    const args = [CLI, 'log', `${name}/${round}`, 'reject', '-r', reasoning, '--json'];
    const { status, stdout, stderr } = await start(folder, process.execPath, args).ended;
    assert.equal(status, 0, stderr);
    ids.push(JSON.parse(stdout).id);
  }
  return ids;
}

async function writeByMcp({ call }, name) {
  const ids = [];
  for (let count = 0; count < ROUNDS * CALLS_PER_ROUND; count++) {
    const { id, error } = await call('log_change', {
      entity_path: `${name}/${count}`,
      change_type: 'reject',
      reasoning,
    });
    assert.ok(id, error);
    ids.push(id);
  }
  return ids;
}

test('16 writers in three worktrees lose nothing while git switches branches under the servers', async (t) => {
  const { repo } = await withLog(50);
  const [steady, alsoSteady] = ['one', 'two'].map((branch) => worktreeOf(repo, branch));
  repo.git('switch', '-q', '-c', 'side');
  const lines = repo.logLines();
  repo.writeLog([...lines, ...linesOf(oldEvents(20, 'side'), [JSON.parse(lines.at(-1))])]).commit('Side');

  const places = [repo, repo, repo, repo, steady, steady, alsoSteady, alsoSteady];
  const servers = await Promise.all(places.map((folder) => connect(t, folder.path)));
  let isWriting = true;
  let switches = 0;
  const switching = (async () => {
    for (; isWriting; switches++) {
      // It throws uncommitted records away, which is the worst that a switch can do.
      const { status, stderr } = await start(repo, 'git', ['switch', '-qf', switches % 2 ? 'side' : 'main']).ended;
      assert.equal(status, 0, stderr);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  })();
  const writing = Promise.all(
    places.map(async (folder, at) => {
      const ids = await Promise.all([writeByCli(folder, `cli-${at}`), writeByMcp(servers[at], `mcp-${at}`)]);
      return ids.flat().map((id) => ({ id, folder }));
    }),
  ).finally(() => (isWriting = false));
  const acknowledged = (await Promise.all([writing, switching]))[0].flat();

  const journal = repo
    .read(JOURNAL)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).record.id);
  assert.deepEqual(journal.toSorted(), acknowledged.map(({ id }) => id).sort());
  for (const folder of [steady, alsoSteady]) {
    const own = acknowledged.filter((written) => written.folder === folder).map(({ id }) => id);
    const records = folder.logLines().map((line) => JSON.parse(line));
    assert.deepEqual(
      records
        .slice(50)
        .map(({ id }) => id)
        .sort(),
      own.sort(),
    );
    assert.equal(records.at(-1).seq, records.length, 'the chain never forked');
  }
  for (const folder of [repo, steady, alsoSteady]) {
    const { exit_code, checks } = (await verify(project(folder).store)).result;
    assert.equal(exit_code, 0, JSON.stringify(checks) + folder.read(LOG).slice(-2000));
  }
  // Whatever the switches threw away, a running server still knows.
  for (const entity_path of ['cli-0/0', 'mcp-1/0', 'mcp-7/0'])
    assert.equal((await servers[0].rows('prior_attempts', { entity_path })).length, 1);
  t.diagnostic(`${acknowledged.length} writes, ${switches} switches`);
});
