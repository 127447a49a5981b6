// Writing and reading, through the built CLI and through the SDK's client.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { formatLine } from '../../src/record/line.ts';
import { connect } from '../helpers/mcp.ts';
import { CLI, ENV, Folder, gitRepo, tempDir } from '../helpers/sandbox.ts';
import { chained, DAY } from '../helpers/store.ts';

const WHY = 'A reason that is long enough to be of use';
const event = (entity_path, change_type, fields) => ({ change_type, entity_path, reasoning: WHY, ...fields });
const repoWith = (...events) => gitRepo().writeLog(chained(events).map(formatLine));
const ago = (span) => new Date(Date.now() - span).toISOString();
const paths = (rows) => rows.map((row) => row.entity_path);
const records = (repo) => repo.logLines().map((line) => JSON.parse(line));

const FLAGS = { changeset_id: 'changeset', session_id: 'session' };
const toFlags = (fields) =>
  Object.entries(fields).flatMap(([name, value]) => [`--${FLAGS[name] ?? name.replaceAll('_', '-')}`, value]);

/** Each gives the same few calls. A result is what `--json` prints, or what the tool returns. */
const INTERFACES = {
  CLI(_, repo) {
    const run = (...args) => {
      const { status, stdout } = repo.cli(...args, '--json');
      const result = JSON.parse(stdout);
      assert.equal(status, result.error || result[0]?.error ? (args[0] === 'blame' ? 1 : 2) : 0);
      return result;
    };
    return {
      log: ({ entity_path, change_type, ...fields }) => run('log', entity_path, change_type, ...toFlags(fields)),
      blame: (path) => run('blame', path),
      diff: (path) => run('diff', path),
      history: ({ entity_path, ...filter } = {}) => run('history', ...toFlags(filter), '-e', entity_path ?? ''),
      search: (query) => run('search', query),
      changeset: (id) => run('changeset', id),
      recall: (path) => run('prior-attempts', path),
      report: (path) => JSON.parse(repo.cli('prior-attempts', path, '--json-report').stdout),
    };
  },
  async MCP(t, repo) {
    const { call, rows } = await connect(t, repo.path);
    return {
      log: (input) => call('log_change', input),
      blame: (entity_path) => call('blame', { entity_path }),
      diff: (entity_path) => rows('diff', { entity_path }),
      history: (filter) => rows('history', filter),
      search: (query) => rows('search', { query }),
      changeset: (changeset_id) => rows('changeset', { changeset_id }),
      recall: (entity_path) => rows('prior_attempts', { entity_path }),
      report: (entity_path) => rows('prior_attempts', { entity_path, output_format: 'report-v1' }),
    };
  },
};

function throughBoth(title, makeRepo, check) {
  for (const [name, open] of Object.entries(INTERFACES)) {
    test(`${name}: ${title}`, async (t) => {
      const repo = makeRepo();
      await check(await open(t, repo), repo);
    });
  }
}

throughBoth(
  'm is minutes, mo is months, and any other time is an error',
  () => repoWith(event('old', 'add', { timestamp: ago(2 * DAY) }), event('new', 'add', { timestamp: ago(120_000) })),
  async (user, repo) => {
    assert.deepEqual(paths(await user.history({ since: '5m' })), ['new']);
    assert.deepEqual(paths(await user.history({ since: '5mo' })), ['new', 'old']);
    assert.match((await user.history({ since: '6M' }))[0].error, /ambiguous/);
    assert.match((await user.history({ since: 'yesterday' }))[0].error, /Cannot read since/);
    assert.equal((await user.log(event('a', 'add', { revisit_after: '6M' }))).status, 'error');
    assert.equal(repo.logLines().length, 2);
    await user.log(event('a', 'add', { revisit_after: '90D' }));
    assert.equal(records(repo)[2].revisit_after, '90d');
  },
);

throughBoth(
  'times sort by the instant that they denote',
  () =>
    repoWith(
      event('later', 'add', { timestamp: '2026-05-01T09:00:00-08:00' }),
      event('earlier', 'add', { timestamp: '2026-05-01T10:00:00+00:00' }),
    ),
  async (user) => assert.deepEqual(paths(await user.history()), ['later', 'earlier']),
);

throughBoth(
  'a path is found however it is spelled',
  () => repoWith(event('src/auth.py', 'reject')),
  async (user, repo) => {
    const [{ id }] = records(repo);
    assert.equal((await user.blame('./src/auth.py')).id, id);
    assert.equal((await user.diff('./src/auth.py'))[0].id, id);
    assert.equal((await user.history({ entity_path: './src/auth.py' }))[0].id, id);
    assert.equal((await user.recall('./src/auth.py'))[0].id, id);
    assert.equal((await user.recall(join(repo.path, 'src/auth.py')))[0].id, id);
  },
);

throughBoth(
  'search is literal, and a table does not cover a longer name',
  () => repoWith(event('users.email', 'add', { diff: 'stripeXcustomerXid' }), event('users_audit', 'add')),
  async (user) => {
    assert.deepEqual(await user.search('stripe_customer_id'), []);
    assert.deepEqual(await user.search('stripe%id'), []);
    assert.deepEqual(paths(await user.search('STRIPExCUSTOMER')), ['users.email']);
    assert.deepEqual(paths(await user.diff('users')), ['users.email']);
  },
);

throughBoth('bad input writes nothing, and an unknown entity type is other', gitRepo, async (user, repo) => {
  const { error, ...rest } = await user.log(event('a.ts', 'banana'));
  assert.match(error, /Unknown change_type "banana"/);
  assert.deepEqual(rest, { id: '', timestamp: '', status: 'error', warnings: [], supersedes: '', file: '' });
  assert.match((await user.log(event(' ', 'add'))).error, /blank/);
  assert.ok(!existsSync(join(repo.path, '.selvedge')));
  const { file } = await user.log(event('a.ts', 'add', { entity_type: 'banana' }));
  assert.equal(file, join(repo.path, '.selvedge/log.jsonl'));
  assert.equal(records(repo)[0].entity_type, 'other');
});

throughBoth('a thin reason is logged with two warnings', gitRepo, async (user) => {
  for (const reasoning of ['fix', 'Fixed', 'add']) {
    const { status, warnings } = await user.log(event('a.ts', 'modify', { reasoning }));
    assert.equal(status, 'logged');
    assert.match(warnings.join('\n'), /short.*\n.*generic/);
  }
});

throughBoth(
  'a rename keeps its conditions on the new path, and says where it came from',
  gitRepo,
  async (user, repo) => {
    const conditions = { revisit_after: '90d', constraint: 'One job to a file', stale_when: 'sessions move out' };
    const { id } = await user.log(
      event('b.ts', 'rename', { rename_from: 'a.ts', changeset_id: 'move', ...conditions }),
    );
    const [rename, create, ...others] = records(repo);
    assert.deepEqual([rename.entity_path, create.id, others], ['a.ts', id, []]);
    for (const [name, value] of Object.entries(conditions))
      assert.deepEqual([rename[name], create[name]], [undefined, value]);
    for (const read of [
      () => user.diff('b.ts'),
      user.history,
      () => user.search('b.ts'),
      () => user.changeset('move'),
    ]) {
      assert.equal((await read()).find((row) => row.id === id).metadata.renamed_from, 'a.ts');
    }
  },
);

throughBoth('a rejection follows two renames', gitRepo, async (user) => {
  const { id } = await user.log(event('src/a.ts', 'reject'));
  await user.log(event('src/b.ts', 'rename', { rename_from: 'src/a.ts' }));
  await user.log(event('lib/c.ts', 'rename', { rename_from: 'src/b.ts' }));
  for (const path of ['lib/c.ts', 'lib'])
    assert.deepEqual(
      (await user.recall(path)).map((row) => row.id),
      [id],
    );
});

throughBoth(
  'a bound inside a character drops it whole, with a warning',
  () => repoWith().write({ '.selvedge/config.toml': 'diff_bytes = 1025\n' }),
  async (user, repo) => {
    const { warnings } = await user.log(event('a.ts', 'modify', { diff: 'é'.repeat(600) }));
    assert.equal(records(repo)[0].diff, `${'é'.repeat(512)}…[truncated 176B]`);
    assert.match(warnings[0], /truncated/);
  },
);

throughBoth('a secret is named by its kind and kept nowhere, and a hash is no secret', gitRepo, async (user, repo) => {
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const logged = await user.log(event('a.ts', 'modify', { reasoning: `The job was using ${secret} to push` }));
  assert.match(logged.warnings[0], /github-token/);
  assert.ok(!JSON.stringify([logged, repo.logLines()]).includes(secret));
  const reasoning = `Follows ${'3f2a9c1e'.repeat(5)} and ${crypto.randomUUID()}`;
  assert.deepEqual((await user.log(event('a.ts', 'modify', { reasoning }))).warnings, []);
});

throughBoth(
  'a supersede needs something on its own path to lift',
  () => repoWith(event('a.ts', 'add'), event('b.ts', 'reject')),
  async (user, repo) => {
    assert.match((await user.log(event('a.ts', 'supersede'))).error, /nothing to supersede/);
    assert.match(
      (await user.log(event('a.ts', 'supersede', { supersedes: records(repo)[1].id }))).error,
      /not on a.ts/,
    );
    assert.equal(repo.logLines().length, 2);
  },
);

throughBoth(
  'an edited record is still served, and labelled',
  () => repoWith(event('a.ts', 'reject'), event('b.ts', 'add')),
  async (user, repo) => {
    assert.equal((await user.report('a.ts')).integrity.status, 'intact');
    repo.writeLog(repo.logLines().map((line, at) => (at === 0 ? line.replace('A reason', 'No reason') : line)));
    const [row] = await user.recall('a.ts');
    assert.deepEqual([row.outcome, row.labels], ['rejected', ['altered']]);
    assert.match(row.note, /selvedge verify/);
    assert.equal((await user.report('a.ts')).integrity.status, 'failed');
    assert.match(repo.cli('prior-attempts', 'a.ts').stderr, /^warning: .*changed after/);
    const { status, stdout } = repo.cli('verify');
    assert.deepEqual([status, stdout.includes(row.id.slice(0, 8))], [1, true]);
  },
);

throughBoth(
  'blame has the same keys for a miss as for a hit',
  () => repoWith(event('a.ts', 'add')),
  async (user) => {
    const [hit, miss] = [await user.blame('a.ts'), await user.blame('unknown')];
    assert.deepEqual(Object.keys(miss), Object.keys(hit));
    assert.deepEqual([hit.error, hit.status, miss.id], ['', 'active', '']);
    assert.match(miss.error, /unknown/);
  },
);

throughBoth(
  'a new record never shares a line with an unfinished one',
  () => repoWith(event('a.ts', 'add')),
  async (user, repo) => {
    repo.write({ '.selvedge/log.jsonl': repo.logLines()[0] });
    await user.log(event('b.ts', 'add'));
    assert.deepEqual(paths(records(repo)), ['a.ts', 'b.ts']);
    repo.write({ '.selvedge/log.jsonl': repo.read('.selvedge/log.jsonl').slice(0, -100) });
    assert.match((await user.log(event('c.ts', 'add'))).warnings.join(), /damaged/);
    assert.equal(JSON.parse(repo.logLines().at(-1)).entity_path, 'c.ts');
    assert.deepEqual(paths(await user.history()).sort(), ['a.ts', 'c.ts']);
  },
);

test("a write from a worktree's subfolder changes only that worktree's log", async (t) => {
  const main = repoWith(event('a.ts', 'add'));
  main.commit('Start', { 'src/a.ts': '' });
  const linked = new Folder(join(tempDir(), 'linked'));
  main.git('worktree', 'add', '-q', linked.path);
  const inside = new Folder(join(linked.path, 'src'));
  for (const open of Object.values(INTERFACES)) await (await open(t, inside)).log(event('b.ts', 'add'));
  const started = await INTERFACES.MCP(t, main);
  const { file } = await started.log(event('c.ts', 'add', { cwd: inside.path }));
  assert.equal(file, join(linked.path, '.selvedge/log.jsonl'));
  assert.match((await started.log(event('c.ts', 'add', { cwd: gitRepo().path }))).error, /not a folder in a worktree/);
  assert.deepEqual([main.logLines().length, linked.logLines().length], [1, 4]);
});

function assertOneChain(repo, length) {
  assert.equal(repo.cli('verify').status, 0);
  assert.deepEqual(
    records(repo).map(({ seq }) => seq),
    Array.from({ length }, (_, at) => at + 1),
  );
  assert.equal(new Set(paths(records(repo))).size, length);
}

const times = (count, work) => Array.from({ length: count }, (_, at) => work(at));

test('twenty processes and twenty tool calls at once give forty records in one chain', async (t) => {
  const repo = gitRepo();
  const server = await INTERFACES.MCP(t, repo);
  const options = { cwd: repo.path, env: ENV };
  await Promise.all([
    ...times(20, (at) => promisify(execFile)(process.execPath, [CLI, 'log', `cli/${at}`, 'add'], options)),
    ...times(20, (at) => server.log(event(`mcp/${at}`, 'add'))),
  ]);
  assertOneChain(repo, 40);
});

test('eight servers that write 25 events each give 200 in one chain', async (t) => {
  const repo = gitRepo();
  const servers = await Promise.all(times(8, () => INTERFACES.MCP(t, repo)));
  await Promise.all(
    servers.flatMap((server, number) => times(25, (at) => server.log(event(`${number}/${at}`, 'add')))),
  );
  assertOneChain(repo, 200);
});
