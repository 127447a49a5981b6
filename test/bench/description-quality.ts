// Scores description queries against real reverts. The queries and their labels are model-written.
//   tsx test/bench/description-quality.ts [--part tuning|held-out] [--prompt] [--list] NAME=CLONE...
// Each clone has had `selvedge import --from-git`. The labels were made at these commits:
//   libuv     libuv/libuv 6179e7af8741        requests  psf/requests 1f6589ec3a1e
//   vite      vitejs/vite a98c8d95d552        express   expressjs/express a3714473feb3
//   pytest    pytest-dev/pytest df87db7b0462  poetry    python-poetry/poetry f46702336862
//   tokio     tokio-rs/tokio ea91b33ca57f     gin       gin-gonic/gin dcaa4296d111
//   redux     reduxjs/redux 3084fc33bb23
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { parse } from 'csv-parse/sync';
import { openStore, priorAttempts } from '../../src/index.ts';
import { verdictsForRequest } from '../../src/operations/attempts/prior-attempts.ts';
import { read } from '../../src/operations/reading.ts';
import { isStanding } from '../../src/recall/verdicts/links.ts';
import { VERDICTS } from '../../src/record/keys.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { part: { type: 'string', default: 'tuning' }, prompt: { type: 'boolean' }, list: { type: 'boolean' } },
});
const clones = new Map(positionals.map((argument) => argument.split(/=(.*)/s)));
const table = readFileSync(new URL('description-queries.tsv', import.meta.url));
const queries = parse(table, { delimiter: '\t', columns: true, quote: false }).filter(
  ({ part, repository }) => part === values.part && clones.has(repository),
);

const chatty = (query) =>
  `Morning! The release went out fine yesterday. Could you ${query}? Run the tests afterwards and tell me what changed.`;
const ask = (store, description) =>
  values.prompt
    ? read(store, 'known', (reading) => verdictsForRequest(store, reading, chatty(description)))
    : priorAttempts(store, { description });

const stands = async (store, isRight) =>
  (
    await read(store, 'known', ({ records }) =>
      [...records.find([VERDICTS])].some(
        ({ record }) => isRight(record.git_commit ?? '') && isStanding(records, record),
      ),
    )
  ).result;

const counts = { positives: 0, found: 0, negatives: 0, falseAlarms: 0, stories: 0, rightStories: 0 };
for (const { repository, reverts, query } of queries) {
  const store = openStore({ cwd: clones.get(repository) });
  const wanted = reverts === '-' ? [] : reverts.split(' ');
  const isRight = (commit) => wanted.some((prefix) => commit.startsWith(prefix));
  // At the prompt only a verdict that still stands is an answer.
  if (values.prompt && wanted.length > 0 && !(await stands(store, isRight))) continue;
  const { result: rows } = await ask(store, query);
  // A story is one reverting commit, however many files it has rows for.
  const stories = [...new Map(rows.map((row) => [row.outcome_commit, row])).values()];
  const wrong = stories.filter((row) => !isRight(row.outcome_commit));
  const isFound = wrong.length < stories.length;
  counts[wanted.length > 0 ? 'positives' : 'negatives']++;
  counts.found += Number(isFound);
  counts.falseAlarms += Number(wanted.length === 0 && stories.length > 0);
  counts.stories += stories.length;
  counts.rightStories += stories.length - wrong.length;
  if (!values.list) continue;
  if (wanted.length > 0 && !isFound) console.log(`missed  ${query}`);
  for (const row of wrong)
    console.log(
      `wrong   ${query} -> ${row.outcome_commit.slice(0, 9)} ${row.similarity} ${row.reasoning.split('\n')[0]}`,
    );
}
const ratio = (part, whole) => `${(part / whole).toFixed(2)} (${part} of ${whole})`;
console.log(`precision ${ratio(counts.rightStories, counts.stories)}`);
console.log(`recall ${ratio(counts.found, counts.positives)}`);
console.log(`near misses answered ${ratio(counts.falseAlarms, counts.negatives)}`);
