// The gate on edits that make it read files, schemas and old diffs. The plain cases are in hooks.bench.ts.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { logChange, openStore } from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';
import { HOOK, shell } from '../hooks/payloads.ts';

const code = (name, count) =>
  Array.from({ length: count }, (_, at) => `const ${name}${at} = compute(${at}, limit);`).join('\n');

export async function bench(context) {
  const text = `${code('present', 400)}\n// end\n`;
  const repo = context
    .copy()
    .write({ 'src/pool.ts': text, 'src/cache.ts': text, 'src/plain.ts': text, 'src/models.ts': text });
  const store = openStore({ cwd: repo.path, env: ENV });
  const log = (entity_path, change_type, fields) =>
    logChange(store, { entity_path, change_type, reasoning: 'Rejected Redis', ...fields });
  await log('src/pool.ts', 'modify', { diff: code('tried', 20).replace(/^/gm, '+') });
  await log('src/pool.ts', 'revert');
  for (const entity of ['src/cache.ts', 'src/models.ts', 'users.sso_token']) await log(entity, 'reject');

  const edit = (path, new_string) => ({
    tool_name: 'Edit',
    tool_input: { file_path: join(repo.path, path), old_string: '// end', new_string },
  });
  for (const [name, fields, expected] of [
    ['passing 40 new lines', edit('src/plain.ts', code('fresh', 40)), /^$/],
    ['passing in a file with a revert', edit('src/pool.ts', code('fresh', 3)), /^$/],
    ['denying reverted code', edit('src/pool.ts', code('tried', 20)), /"deny"/],
    ['denying what a verdict names', edit('src/cache.ts', 'const client = new Redis();'), /"deny"/],
    ['denying in a watched file', edit('src/models.ts', 'const other = 1;'), /"deny"/],
    ['denying a column in a heredoc', shell('cat > 3.sql <<EOF\nALTER TABLE users ADD sso_token TEXT;\nEOF'), /"deny"/],
  ]) {
    await context.time(`gate, ${name}`, {
      repo,
      bin: HOOK,
      cli: ['pretooluse', '--agent', 'claude-code'],
      input: (round) => JSON.stringify({ session_id: `${name} ${round}`, cwd: repo.path, ...fields }),
      check: ({ stdout }) => assert.match(stdout, expected),
      goal: { N: 1.3 },
    });
  }
}
