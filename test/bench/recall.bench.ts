// Prior attempts by path and by description, and the decisions that need review.
import assert from 'node:assert/strict';
import { logChange, openStore } from '../../src/index.ts';
import { ENV } from '../helpers/sandbox.ts';
import { HOOK } from '../hooks/payloads.ts';

export const atScale = true;

export async function bench(context) {
  const { repo, sample } = context;
  const [reject] = sample.rejects;
  const finds =
    (id) =>
    ({ stdout }) =>
      assert.ok(JSON.parse(stdout).some((row) => row.id === id));
  const isEmpty = ({ stdout }) => assert.deepEqual(JSON.parse(stdout), []);
  const described = (name, description, check) =>
    context.time(`CLI prior-attempts -d, ${name}`, {
      repo,
      cli: ['prior-attempts', '-d', description, '--json'],
      check,
      goal: { N: 4 },
      memory: 80,
    });

  await described('a hit', reject.reasoning, finds(reject.id));
  await described('a miss', 'render invoices with a headless browser', isEmpty);
  await described('only frequent words', 'retry the payment queue worker after a timeout');
  await context.time('CLI prior-attempts, a verdict with stale_when', {
    repo,
    cli: ['prior-attempts', sample.rejects.find((verdict) => verdict.stale_when).entity_path],
    goal: { N: 1.7 },
  });

  const request =
    'The payment worker is slow since the migration, and users see a timeout. '.repeat(3) + reject.reasoning;
  await context.time('prompt hook, a request that matches', {
    repo,
    bin: HOOK,
    cli: ['userprompt', '--agent', 'claude-code'],
    input: (round) =>
      JSON.stringify({
        hook_event_name: 'UserPromptSubmit',
        session_id: `prompt ${round} ${Math.random()}`,
        cwd: repo.path,
        prompt: request,
      }),
    check: ({ stdout }) => assert.ok(stdout.includes(reject.id.slice(0, 8))),
  });

  const stale = {
    cli: ['stale'],
    check: ({ stdout }) => assert.match(stdout, /expired/i),
    goal: { N: 2.5 },
    memory: 80,
  };
  await context.time('CLI stale', { ...stale, repo });
  if (!context.wants('CLI stale, after a write')) return;
  const copy = context.copy();
  const store = openStore({ cwd: copy.path, env: ENV });
  await context.time('CLI stale, after a write', {
    ...stale,
    repo: copy,
    before: (round) =>
      logChange(store, {
        entity_path: `src/new/${round}.ts`,
        change_type: 'reject',
        reasoning: 'No.',
        revisit_after: '1y',
      }),
  });
}
