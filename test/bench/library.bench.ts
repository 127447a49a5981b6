// Each function of the built library, in a process that lives on. Work that reads the whole log is timed through the CLI.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { ENV } from '../helpers/sandbox.ts';

export async function bench(context) {
  if (!context.wants('library')) return;
  const library = createRequire(import.meta.url)('../../dist/index.cjs');
  const store = library.openStore({ cwd: context.copy().path, env: ENV });
  const [{ entity_path, id, changeset_id }] = context.sample.reverts;
  const { rejects } = context.sample;
  const reasoning = 'A reason that is long enough to pass';
  const change = { edits: [library.editFromTexts(entity_path, '', 'const fresh = compute(1);\n')] };
  const inputs = {
    blame: { entity_path },
    diff: { entity_path },
    history: {},
    changeset: { changeset_id },
    listChangesets: {},
    search: { query: entity_path },
    show: { id },
    priorAttempts: { entity_path },
    priorAttemptsReport: { entity_path },
    staleDecisions: {},
    status: undefined,
    checkChange: change,
    sessionDigest: {},
    listRecoverable: {},
    stats: {},
    logChange: { entity_path: 'src/new.ts', change_type: 'modify', reasoning },
    supersede: (round) => ({
      entity_path: rejects[round % rejects.length].entity_path,
      supersedes: rejects[round % rejects.length].id,
      reasoning,
    }),
    decide: { text: 'Keep one queue', rationale: reasoning },
  };
  for (const [name, input] of Object.entries(inputs)) {
    await context.time(`library ${name}`, {
      run: (round) => library[name](store, typeof input === 'function' ? input(round) : input),
      check: ({ result }) => assert.notEqual(result, undefined),
    });
  }
}
