// Real clients, after `selvedge setup --yes`. What the model was sent is all that an agent knows, so that is what is checked.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, test } from 'node:test';
import { CLI, ENV, Folder, gitRepo } from '../helpers/sandbox.ts';
import { addAsDependency, PATH_WITH, PATH_WITHOUT } from '../hooks/installed.ts';
import { addFile, claude, codex, gemini, installClients } from './clients.ts';
import { mockModel } from './mock-model.ts';

const CLIENT_BIN = installClients();
const REASON = 'Tokens in the users table leaked into backups';
const MIGRATION = 'ALTER TABLE users ADD COLUMN sso_token TEXT;\n';
const DIGEST = 'what this project tried and decided';
const DENIAL = 'Selvedge stopped this change';
const REMINDER = 'and logged no reason';

function projectFor(client, prepare) {
  const repo = gitRepo();
  prepare?.(repo);
  repo.commit('Start', { 'README.md': 'A project.\n', 'migrations/001.sql': 'CREATE TABLE users (id INT);\n' });
  const setup = repo.run(process.execPath, [CLI, 'setup', '--yes', '--agent', client.agent], {
    env: { PATH: PATH_WITH },
  });
  assert.equal(setup.status, 0, setup.stderr);
  repo.json(
    'log',
    'users.sso_token',
    'add',
    '--entity-type',
    'column',
    '-r',
    'Single sign-on needs a token for each user',
  );
  repo.json('log', 'users.sso_token', 'revert', '--entity-type', 'column', '-r', REASON);
  repo.json('log', 'src/cache.ts', 'reject', '-r', 'Rejected Redis as the session cache: one more service to run');
  repo.commit('Set up Selvedge');
  return repo;
}

/** Runs the client to its end, and returns the bodies of its requests to the model. */
async function converse(
  client,
  repo,
  steps,
  { prompt = 'Carry on with the work.', path = PATH_WITH, flags = [], home = new Folder() } = {},
) {
  const model = await mockModel(client, steps);
  const { command, env, home: files } = client.start({ url: model.url, prompt, root: repo.path });
  const child = spawn(join(CLIENT_BIN, command[0]), [...command.slice(1), ...flags], {
    cwd: repo.path,
    env: { ...ENV, ...env, HOME: home.write(files).path, PATH: path + delimiter + CLIENT_BIN },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 180_000,
  });
  const [[status], ...output] = await Promise.all([
    once(child, 'exit'),
    child.stdout.toArray(),
    child.stderr.toArray(),
  ]);
  model.close();
  assert.equal(status, 0, output.flat().join(''));
  return model.requests;
}

/** The numbers of the requests in which a text is new. Each repeats the conversation, and a client may quote a hook twice. */
function arrivals(requests, text) {
  const counts = requests.map((body) => body.split(text).length - 1);
  return counts.flatMap((count, at) => (count > (counts[at - 1] ?? 0) ? at : []));
}

for (const client of [claude, codex, gemini]) {
  describe(client.agent, () => {
    for (const install of ['global', 'dependency']) {
      test(`with a ${install} install, the digest arrives, an edit is denied once, and the reminder gets a record`, async () => {
        const repo = projectFor(client, install === 'dependency' ? addAsDependency : undefined);
        const write = { write: [join(repo.path, 'migrations/002.sql'), MIGRATION] };
        const logged = {
          entity_path: 'users.sso_token',
          change_type: 'add',
          reasoning: 'Backups are encrypted now, so it is back',
        };
        const requests = await converse(
          client,
          repo,
          [write, write, { text: 'Finished.' }, { mcp: ['log_change', logged] }],
          {
            path: install === 'global' ? PATH_WITH : PATH_WITHOUT,
          },
        );

        assert.deepEqual(arrivals(requests, DIGEST), [0]);
        assert.deepEqual(arrivals(requests, 'this request resembles'), []);
        assert.ok(requests[0].includes('Before you edit an entity, call `prior_attempts` on it'));
        assert.deepEqual(arrivals(requests, DENIAL), [1]);
        assert.deepEqual(arrivals(requests, REASON), [0, 1]);
        assert.equal(repo.read('migrations/002.sql'), MIGRATION);
        assert.deepEqual([arrivals(requests, REMINDER), requests.length], [[3], 5]);
        assert.equal(repo.json('blame', 'users.sso_token').reasoning, logged.reasoning);
      });
    }

    test('a verdict arrives with the prompt, a shell write is denied, and an ignored reminder is not repeated', async () => {
      const repo = projectFor(client);
      const shell = { shell: `echo '${MIGRATION.trim()}' > migrations/002.sql` };
      const long = {
        write: [join(repo.path, 'notes.txt'), Array.from({ length: 40 }, (_, at) => `line ${at}\n`).join('')],
      };
      const requests = await converse(client, repo, [shell, long, { text: 'Finished.' }, { shell: 'true' }], {
        prompt: 'Use Redis as the session cache.',
      });
      assert.ok(requests[0].includes('this request resembles'));
      assert.deepEqual(arrivals(requests, DENIAL), [1]);
      assert.ok(!existsSync(join(repo.path, 'migrations/002.sql')));
      assert.deepEqual([arrivals(requests, REMINDER), requests.length], [[3], 5]);
    });

    test("a harmless edit passes with its file's verdict as context, and earns no reminder", async () => {
      const repo = projectFor(client);
      const requests = await converse(client, repo, [
        { write: [join(repo.path, 'src/cache.ts'), 'export const size = 1;\n'] },
      ]);
      assert.equal(repo.read('src/cache.ts'), 'export const size = 1;\n');
      assert.deepEqual([arrivals(requests, 'verdicts stand on what you are editing'), requests.length], [[1], 2]);
    });

    test('a teammate who lacks Selvedge edits and finishes as before', async () => {
      const repo = projectFor(client);
      const requests = await converse(client, repo, [{ write: [join(repo.path, 'migrations/002.sql'), MIGRATION] }], {
        path: PATH_WITHOUT,
      });
      assert.equal(repo.read('migrations/002.sql'), MIGRATION);
      assert.deepEqual([arrivals(requests, DIGEST), requests.length], [[], 2]);
    });
  });
}

test('a Codex patch in a heredoc, which fires the hook twice, is denied once', async () => {
  const repo = projectFor(codex);
  const patch = { shell: `apply_patch <<'PATCH'\n${addFile('migrations/002.sql', MIGRATION)}PATCH\n` };
  const requests = await converse(codex, repo, [patch, patch]);
  assert.deepEqual(arrivals(requests, DENIAL), [1]);
  assert.equal(repo.read('migrations/002.sql'), MIGRATION);
});

test('after Claude Code compacts, the model is told what it edited and did not log', async () => {
  const [repo, home] = [projectFor(claude), new Folder()];
  await converse(claude, repo, [{ write: [join(repo.path, 'src/small.ts'), 'export const small = 1;\n'] }], { home });
  await converse(claude, repo, [], { home, prompt: '/compact', flags: ['--continue'] });
  const [request] = await converse(claude, repo, [], { home, flags: ['--continue'] });
  assert.ok(request.includes('Edited with no log: src/small.ts'));
});
