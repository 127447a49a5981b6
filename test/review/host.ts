// A mock of GitHub's REST API on loopback, and a runner for the shell steps of an action or a workflow.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { CLI, ENV, tempDir } from '../helpers/sandbox.ts';

export const TOKEN = 'test-token';

/** Serves pull request 7 of team/shop. Set `readOnly` to answer as for a fork's token. */
export async function mockHost(t) {
  const host = { comments: [], pulls: [], writes: [], readOnly: false };
  function answer(method, { pathname, searchParams: query }, content) {
    const route = `${method} ${pathname.replace('/repos/team/shop/', '')}`;
    if (route === 'GET /user' || (host.readOnly && method !== 'GET')) return [403, {}];
    if (method !== 'GET') host.writes.push(method);
    if (route === 'GET issues/7/comments') {
      const [size, page] = [Number(query.get('per_page') ?? 30), Number(query.get('page') ?? 1)];
      return [200, host.comments.slice(size * (page - 1), size * page)];
    }
    if (route === 'POST issues/7/comments')
      return [201, { id: host.comments.push({ id: host.comments.length + 1, user: { type: 'Bot' }, ...content }) }];
    if (route === 'GET pulls') return [200, host.pulls.filter(({ head }) => `team:${head}` === query.get('head'))];
    if (route === 'POST pulls') return [201, { number: host.pulls.push(content) }];
    const at = host.comments.findIndex(({ id }) => route === `${method} issues/comments/${id}`);
    if (at >= 0 && method === 'PATCH') return [200, Object.assign(host.comments[at], content)];
    if (at < 0 || method !== 'DELETE') return [404, {}];
    host.comments.splice(at, 1);
    return [204];
  }
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const content = ['POST', 'PATCH'].includes(method) ? await json(request) : undefined;
    const isKnown = headers.authorization === `Bearer ${TOKEN}`;
    const [status, body] = isKnown ? answer(method, new URL(url, 'http://127.0.0.1'), content) : [401, {}];
    response.writeHead(status, { connection: 'close' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  host.env = {
    GITHUB_API_URL: url,
    GITHUB_SERVER_URL: url,
    GITHUB_REPOSITORY: 'team/shop',
    GITHUB_REPOSITORY_OWNER: 'team',
  };
  return host;
}

const bin = tempDir();
symlinkSync(CLI, join(bin, 'selvedge'));

/** Runs steps until one fails, as the runner does. `values` holds the value of each expression. */
export async function runSteps(steps, { cwd, env, values = {} }) {
  const expand = (text) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => expand(values[name] ?? assert.fail(`No value for ${name}`)));
  const result = { status: 0, output: '' };
  for (const step of steps) {
    assert.doesNotMatch(step.run, /\$\{\{/, 'An expression in a script could be run as code');
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, expand(text)]));
    const options = {
      cwd: expand(step['working-directory'] ?? cwd),
      env: { ...ENV, PATH: bin + delimiter + ENV.PATH, ...env, ...own },
    };
    await new Promise((resolve) => {
      execFile('bash', ['-e', '-o', 'pipefail', '-c', step.run], options, (error, stdout, stderr) => {
        resolve(Object.assign(result, { status: error?.code ?? 0, output: result.output + stdout + stderr }));
      });
    });
    if (result.status !== 0) break;
  }
  return result;
}
