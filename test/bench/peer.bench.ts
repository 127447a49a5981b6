// Side by side with Python Selvedge, on the same events: npm run bench -- --areas peer --peer PATH/TO/selvedge
// Its server is expected beside it, as selvedge-server. A row's goal is half the peer's time.

import assert from 'node:assert/strict';
import { connect } from '../helpers/mcp.ts';
import { Folder } from '../helpers/sandbox.ts';
import { runProgram } from './harness.ts';

/** The peer imports no JSON, so the events go straight into the columns that its database has. */
const LOAD = `
import json, sqlite3, sys
db = sqlite3.connect('.selvedge/selvedge.db')
columns = [row[1] for row in db.execute('PRAGMA table_info(events)')]
rows = ([event.get(name, '{}' if name == 'metadata' else '') for name in columns] for event in map(json.loads, open(sys.argv[1], encoding='utf8')))
db.executemany('INSERT INTO events VALUES (%s)' % ','.join('?' * len(columns)), rows)
db.commit()
`;

export async function bench(context) {
  const { peer: program } = context.options;
  if (!program) return;
  const repo = context.copy();
  const theirs = new Folder();
  const env = { SELVEDGE_NO_UPDATE_CHECK: '1', SELVEDGE_NO_TELEMETRY: '1' };
  const runPeer = (name, args) => {
    const { status, stdout, stderr } = theirs.run(name, args, { env });
    assert.equal(status, 0, stderr);
    return stdout;
  };
  runPeer(program, ['init']);
  runPeer(program, ['status']);
  runPeer('python3', ['-c', LOAD, `${repo.path}/.selvedge/log.jsonl`]);
  const [{ entity_path, id, changeset_id }] = context.sample.reverts;
  assert.ok(runPeer(program, ['diff', entity_path, '-n', '1000', '--json']).includes(id));

  const commands = [
    ['blame', entity_path],
    ['diff', entity_path],
    ['history'],
    ['changeset', changeset_id],
    ['search', 'no such text here'],
    ['status'],
    ['log', 'src/new.ts', 'modify', '-r', 'A reason that is long enough to pass'],
  ];
  for (const cli of commands) {
    await context.time(`beside the peer: CLI ${cli[0]}`, {
      repo,
      cli,
      baselines: { peer: () => runProgram(theirs, program, cli, { env }) },
      goal: { peer: 0.5 },
    });
  }

  const stops = [];
  const lifetime = { after: (stop) => stops.push(stop) };
  const start = async (path, options) => {
    const { client } = await connect(lifetime, path, options);
    await client.listTools();
    return client;
  };
  const [startOurs, startTheirs] = [
    () => start(repo.path),
    () => start(theirs.path, { command: `${program}-server`, args: [], stderr: 'ignore', env }),
  ];
  await context.time('beside the peer: MCP start', {
    run: startOurs,
    baselines: { peer: startTheirs },
    goal: { peer: 0.5 },
    runs: 3,
  });
  const [ourClient, theirClient] = [await startOurs(), await startTheirs()];
  const calls = {
    blame: { entity_path },
    diff: { entity_path },
    history: {},
    search: { query: 'no such text here' },
    log_change: { entity_path: 'src/new.ts', change_type: 'modify' },
  };
  for (const [name, input] of Object.entries(calls)) {
    const call = (client) => async () => assert.ok(!(await client.callTool({ name, arguments: input })).isError);
    await context.time(`beside the peer: MCP ${name}`, {
      run: call(ourClient),
      baselines: { peer: call(theirClient) },
      goal: { peer: 0.5 },
    });
  }
  await Promise.all(stops.map((stop) => stop()));
}
