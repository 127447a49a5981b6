// The action's work: find the base, publish the review, and exit as the audit does. Selvedge itself opens no network.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { updateComment } from './comment.mjs';

const CLI = fileURLToPath(new URL('../../../bin/selvedge.js', import.meta.url));
const { REVIEW_TOKEN: token, ...env } = process.env;
const event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8'));

const git = (args, more) => execFileSync('git', args, { encoding: 'utf8', env: { ...env, ...more } }).trim();

/** The event's base may be older than the one that the host made its trial merge with. */
function findBase() {
  const header = git(['cat-file', 'commit', 'HEAD']).split('\n\n', 1)[0];
  const [first, second] = [...header.matchAll(/^parent (\w+)$/gm)].map((match) => match[1]);
  const pull = event.pull_request;
  return pull && second === pull.head.sha ? first : (pull?.base.sha ?? event.merge_group?.base_sha);
}

/** The token travels in the environment, and only to the host. The empty value drops a header that the checkout kept. */
function fetchHistory(base) {
  const key = `http.${env.GITHUB_SERVER_URL}/.extraheader`;
  git(['fetch', '--quiet', '--no-tags', '--unshallow', '--', 'origin', git(['rev-parse', 'HEAD']), base], {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: '',
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
  });
}

function selvedge(args, stdout) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', env, stdio: ['ignore', stdout, 'inherit'] });
}

function fail(message) {
  console.log(`::error::${message}`);
  return 1;
}

async function main() {
  // On this event the checkout is the base, and would pass whatever the pull request holds.
  if (env.GITHUB_EVENT_NAME === 'pull_request_target') return fail('Run this action on pull_request.');
  if (!existsSync('.git')) return fail('There is no repository here. Run actions/checkout before this action.');
  const base = env.REVIEW_BASE || findBase();
  if (!base) return fail('This event has no base. Run this action on pull_request or merge_group, or set base.');
  if (git(['rev-parse', '--is-shallow-repository']) === 'true') fetchHistory(base.replace(/^origin\//, ''));

  const written = selvedge(['pr-comment', '--json', `--base=${base}`], 'pipe');
  if (written.status !== 0) return written.status ?? 1;
  const comment = JSON.parse(written.stdout);
  if (comment.body) appendFileSync(env.GITHUB_STEP_SUMMARY, `${comment.body}\n`);
  if (event.pull_request && env.REVIEW_COMMENT.toLowerCase() !== 'false') {
    const host = { api: env.GITHUB_API_URL, repository: env.GITHUB_REPOSITORY, token };
    // A fork's token cannot write. That, or a host that is down, must not decide the check.
    await updateComment(host, event.pull_request.number, comment).catch((error) =>
      console.log(`::notice::The comment was not updated (${error.message}). The review is in the job's summary.`),
    );
  }
  return (
    selvedge(['audit', '--format=github', `--base=${base}`, `--fail-on=${env.REVIEW_FAIL_ON}`], 'inherit').status ?? 1
  );
}

process.exitCode = await main();
