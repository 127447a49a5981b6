// Scores description queries against real reverts. The queries and their labels are model-written.
//   tsx test/bench/description-quality.ts [--part tuning|free|held-out] [--prompt] [--list] NAME=CLONE... [shop]
// Each clone has had `selvedge import --from-git`. The labels were made at these commits:
//   alacritty   alacritty/alacritty bdb72b32eeb0        bat         sharkdp/bat 2ba8db9c14e5
//   caddy       caddyserver/caddy 0cf03d32f7d9          celery      celery/celery 5dc781f0bd5f
//   clap        clap-rs/clap 6982fb1c98c7               composer    composer/composer eba7baa59eb1
//   devise      heartcombo/devise 7ca7ed9c1745          express     expressjs/express a3714473feb3
//   fastify     fastify/fastify 83e69762aff0            fish-shell  fish-shell/fish-shell ff724192d035
//   fmt         fmtlib/fmt 60ccad511fd6                 fzf         junegunn/fzf 956562daaa82
//   gin         gin-gonic/gin dcaa4296d111              grpc-go     grpc/grpc-go 4793ad047466
//   guzzle      guzzle/guzzle 2779e868a002              helix       helix-editor/helix 079a789e8cb0
//   hugo        gohugoio/hugo 7b5199fdeff7              jekyll      jekyll/jekyll 202df571314b
//   jq          jqlang/jq 579e6f76cffd                  libuv       libuv/libuv 6179e7af8741
//   mocha       mochajs/mocha e6b9ee773481              nats-server nats-io/nats-server 1787eee035cf
//   okhttp      square/okhttp 1682d9bac8c0              phoenix     phoenixframework/phoenix 167c46950cf5
//   poetry      python-poetry/poetry f46702336862       preact      preactjs/preact f6c6cda581e1
//   prometheus  prometheus/prometheus d15adb9ad7e5      puma        puma/puma ff2e2126ee2f
//   pydantic    pydantic/pydantic 2151025aa512          pytest      pytest-dev/pytest df87db7b0462
//   rack        rack/rack 8bf4eb078498                  redis       redis/redis 4f8cdc2a1ea5
//   redux       reduxjs/redux 3084fc33bb23              requests    psf/requests 1f6589ec3a1e
//   rollup      rollup/rollup 89bda2cd8e9d              scrapy      scrapy/scrapy 11079cb1c85b
//   sequelize   sequelize/sequelize c77009449259        serde       serde-rs/serde 1023d077510b
//   sidekiq     sidekiq/sidekiq 1bb4aa06e5aa            sinatra     sinatra/sinatra cb22afd7902b
//   starship    starship/starship 6f33dcec91b7          tokio       tokio-rs/tokio ea91b33ca57f
//   tornado     tornadoweb/tornado e530031405e2         undici      nodejs/undici 7eb7c8ec8f23
//   urllib3     urllib3/urllib3 6a8536b6e1b0            vite        vitejs/vite a98c8d95d552
//   vue         vuejs/core e2bede96134f
// Two logs were written, not imported. `selvedge=.` is this project's, and its labels are ids. `shop` is made here from
// description-verdicts.tsv, which is model-written too, and its labels are entity paths.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { parse } from 'csv-parse/sync';
import { logChange, openStore, priorAttempts } from '../../src/index.ts';
import { verdictsForRequest } from '../../src/operations/attempts/prior-attempts.ts';
import { read } from '../../src/operations/reading.ts';
import { isStanding } from '../../src/recall/verdicts/links.ts';
import { VERDICTS } from '../../src/record/keys.ts';
import { gitRepo } from '../helpers/sandbox.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { part: { type: 'string', default: 'tuning' }, prompt: { type: 'boolean' }, list: { type: 'boolean' } },
});
const clones = new Map(positionals.map((argument) => argument.split(/=(.*)/s)));
const table = (name) =>
  parse(readFileSync(new URL(name, import.meta.url)), { delimiter: '\t', columns: true, quote: false });
const queries = table('description-queries.tsv').filter(
  ({ part, repository }) => part === values.part && clones.has(repository),
);

if (clones.has('shop')) {
  const repo = gitRepo();
  repo.json('init');
  clones.set('shop', repo.path);
  for (const verdict of table('description-verdicts.tsv'))
    await logChange(openStore({ cwd: repo.path }), { ...verdict, change_type: 'reject' });
}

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
        ({ record }) => isRight(record.git_commit, record) && isStanding(records, record),
      ),
    )
  ).result;

const counts = { positives: 0, found: 0, negatives: 0, falseAlarms: 0, stories: 0, rightStories: 0 };
for (const { repository, reverts, query } of queries) {
  const store = openStore({ cwd: clones.get(repository) });
  const wanted = reverts === '-' ? [] : reverts.split(' ');
  const isRight = (commit, { id, entity_path }) =>
    wanted.some((label) => (commit || id).startsWith(label) || label === entity_path);
  // At the prompt only a verdict that still stands is an answer.
  if (values.prompt && wanted.length > 0 && !(await stands(store, isRight))) continue;
  const { result: rows } = await ask(store, query);
  // A story is one reverting commit, however many files it has rows for.
  const stories = [...new Map(rows.map((row) => [row.outcome_commit || row.id, row])).values()];
  const wrong = stories.filter((row) => !isRight(row.outcome_commit, row));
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
      `wrong   ${query} -> ${(row.outcome_commit || row.id).slice(0, 9)} ${row.similarity} ${row.reasoning.split('\n')[0]}`,
    );
}
const ratio = (part, whole) => `${(part / whole).toFixed(2)} (${part} of ${whole})`;
console.log(`precision ${ratio(counts.rightStories, counts.stories)}`);
console.log(`recall ${ratio(counts.found, counts.positives)}`);
console.log(`near misses answered ${ratio(counts.falseAlarms, counts.negatives)}`);
