// Whether the store is set up so that its records reach the team, and survive there.

import { join, relative } from 'node:path';
import { remember } from '../../common/collections.ts';
import { counted, formatSize } from '../../common/wording.ts';
import { type Git, openGit } from '../../git/git.ts';
import { isShallow } from '../../git/head.ts';
import { hostWithoutDrivers } from '../../git/hosts.ts';
import { attributeOf, ignoreRules } from '../../git/path-rules.ts';
import { storePath } from '../../git/store-at.ts';
import { SelvedgeError } from '../../record/error.ts';
import { shortId } from '../../record/record.ts';
import { hasLog, INCOMING_NAME, LOG_NAME, lookAt, type Store } from '../../store/locate.ts';
import { LogFiles } from '../../store/log-files.ts';
import { CONFIG_NAME, readSettings, type Settings } from '../../store/settings.ts';
import { ATTRIBUTES_LINE, ATTRIBUTES_NAME, hasUnionAttribute } from '../../store/write.ts';
import { census } from '../census.ts';
import { unheldVerdicts } from '../journal/unheld.ts';
import { driverState } from '../merging/register.ts';
import { type Answer, read } from '../reading.ts';
import type { Status } from './checks.ts';
import { verify } from './verify.ts';

export interface Diagnosis {
  label: string;
  status: Status;
  detail: string;
  /** The command that mends it, as words that are still to be quoted for a shell. */
  fix?: string[];
}

interface Patient {
  store: Store;
  git: Git | undefined;
  settings: Settings;
}

type Finding = Omit<Diagnosis, 'label'>;
/** Returns nothing where the question does not arise. */
type Examination = (patient: Patient) => Finding | undefined | Promise<Finding | undefined>;

const INIT = ['selvedge', 'init'];
const MIB = 1024 * 1024;
/** GitHub warns of a file over the first, and refuses one over the second. */
const [LARGE_BYTES, REFUSED_BYTES] = [50 * MIB, 100 * MIB];
const MANY_UNFOLDED = 100;

const EXAMINATIONS: Record<string, Examination> = {
  log,
  settings,
  git: gitAccess,
  'merge driver': driver,
  attributes,
  'ignore rules': ignored,
  remote,
  'log size': logSize,
  'unfolded files': unfolded,
  'path case': pathCase,
  'unheld verdicts': unheld,
};

/** Examines the store and its clone, and changes nothing. */
export async function doctor(store: Store): Promise<Answer<{ checks: Diagnosis[] }>> {
  const patient = { store, git: await openGit(store), settings: await readSettings(store) };
  const checks: Diagnosis[] = [];
  for (const [label, examine] of Object.entries(hasLog(store.dir) ? EXAMINATIONS : { log })) {
    try {
      const finding = await examine(patient);
      if (finding) checks.push({ label, ...finding });
    } catch (error) {
      if (!(error instanceof SelvedgeError)) throw error;
      checks.push({ label, status: 'FAIL', detail: error.message });
    }
  }
  return { result: { checks }, warnings: [] };
}

const pass = (detail: string): Finding => ({ status: 'PASS', detail });
const warn = (detail: string, fix?: string[]): Finding => ({ status: 'WARN', detail, ...(fix && { fix }) });
const fail = (detail: string, fix: string[]): Finding => ({ status: 'FAIL', detail, fix });
const andMore = (count: number): string => (count > 1 ? ` (and ${count - 1} more)` : '');

async function log({ store }: Patient): Promise<Finding> {
  const { checks, chain_manifest } = (await verify(store)).result;
  const failures = checks.filter(({ status }) => status === 'FAIL');
  const count = failures.reduce((sum, check) => sum + check.count, 0);
  const first = failures[0]?.findings[0];
  if (first?.code === 'no_log' && count === 1) return fail(`There is no Selvedge log in ${store.root}.`, INIT);
  return first
    ? fail(`${first.message}${andMore(count)}.`, ['selvedge', 'repair'])
    : pass(`${join(store.dir, LOG_NAME)} verifies: ${counted(chain_manifest.records, 'record')}.`);
}

function settings({ settings: { problems } }: Patient): Finding {
  return problems.length > 0 ? warn(problems.join(' ')) : pass(`${CONFIG_NAME} and the environment have no problem.`);
}

function gitAccess({ store, git }: Patient): Finding {
  if (!git) return warn('The store is not in a git repository, so nothing shares it or witnesses it.', ['git', 'init']);
  if (!git.hasProgram)
    return warn('git is not on PATH, so history is read slowly and ignore rules are not checked. Install git.');
  if (isShallow(store)) return warn('History is missing: the clone is shallow.', ['git', 'fetch', '--unshallow']);
  return pass('git is on PATH, and the clone is not shallow.');
}

function driver({ store }: Patient): Finding | undefined {
  const findings = {
    registered: pass('Registered in this clone.'),
    unregistered: warn('Not registered in this clone, so a cherry-pick can bring records that it should not.', INIT),
    program_gone: warn('It names a Node or a Selvedge that is no longer there.', INIT),
    no_repository: undefined,
  };
  return findings[driverState(store)];
}

async function attributes({ store, git }: Patient): Promise<Finding | undefined> {
  if (!git) return undefined;
  if (!hasUnionAttribute(store))
    return fail(
      `${ATTRIBUTES_NAME} lacks "${ATTRIBUTES_LINE}", so merges conflict where Selvedge is not installed.`,
      INIT,
    );
  const path = storePath(store, LOG_NAME);
  const filter = git.hasProgram ? await attributeOf(store, 'filter', path) : undefined;
  if (filter && !/^(unspecified|unset)$/.test(filter)) {
    const line = `Add the line "*.jsonl -filter" to ${storePath(store, ATTRIBUTES_NAME)}, then add the log again.`;
    return fail(`The filter ${filter} keeps git from seeing the log's lines. ${line}`, [
      'git',
      'add',
      '--renormalize',
      fromHere(store, LOG_NAME),
    ]);
  }
  return pass('A clone without Selvedge merges the log as a union.');
}

async function ignored({ store, git, settings }: Patient): Promise<Finding | undefined> {
  if (!git?.hasProgram) return undefined;
  const names = [LOG_NAME, ATTRIBUTES_NAME, CONFIG_NAME].filter((name) => lookAt(join(store.dir, name)));
  const paths = [...names, ...(settings.hosted ? [`${INCOMING_NAME}/next.jsonl`] : [])].map((name) =>
    storePath(store, name),
  );
  const rules = await ignoreRules(store, paths);
  const [rule] = rules;
  if (!rule) return pass('git sees the log.');
  const hidden = names.filter((name) => rules.some(({ path }) => path === storePath(store, name)));
  const detail = `Line ${rule.line} of ${rule.source} hides ${rule.path}, so no record reaches the team.`;
  // Forcing a file in lasts; in hosted mode every commit has a new one.
  if (hidden.length < rules.length)
    return fail(`${detail} Delete that line, then add the store.`, ['git', 'add', fromHere(store, '')]);
  return fail(detail, ['git', 'add', '--force', ...hidden.map((name) => fromHere(store, name))]);
}

async function remote({ git, settings }: Patient): Promise<Finding | undefined> {
  const host = await hostWithoutDrivers(git);
  if (!host) return undefined;
  if (settings.hosted) return pass(`Hosted mode is on, so pull requests on ${host} do not conflict on the log.`);
  return warn(`${host} runs no merge driver, so pull requests that both log can conflict there.`, [
    ...INIT,
    '--hosted',
  ]);
}

function logSize({ store }: Patient): Finding {
  const size = lookAt(join(store.dir, LOG_NAME))?.size ?? 0;
  if (size <= LARGE_BYTES) return pass(`${formatSize(size)}.`);
  const detail = `${formatSize(size)}. GitHub warns of a file over 50 MiB and refuses one over 100 MiB.`;
  return (size > REFUSED_BYTES ? fail : warn)(detail, ['selvedge', 'prune', '--include-events', '--event-days', '365']);
}

function unfolded({ store, settings }: Patient): Finding | undefined {
  const count = new LogFiles(store.dir).files.filter(({ name }) => name !== LOG_NAME).length;
  if (count === 0 && !settings.hosted) return undefined;
  const detail = `${count} in ${INCOMING_NAME}/.`;
  return count > MANY_UNFOLDED
    ? warn(`${detail} Fold them on the default branch.`, ['selvedge', 'fold'])
    : pass(detail);
}

/** Paths are compared exactly, so `Users.email` does not find what was decided on `users.email`. */
async function pathCase({ store }: Patient): Promise<Finding> {
  const { result: clashes } = await read(store, 'branch', (reading) => {
    const totals = census(reading);
    const renamed = new Set(totals.renamed);
    const newest = new Map<string, string>();
    const older = new Map<string, string>();
    for (const [path] of totals.paths.toSorted(([, a], [, b]) => b[0] - a[0] || b[1] - a[1])) {
      const spelling = remember(newest, path.toLowerCase(), () => path);
      if (spelling !== path) older.set(path, spelling);
    }
    return [...older].filter((pair) => !pair.some((path) => renamed.has(path)));
  });
  const [[older, newer] = []] = clashes;
  if (!older || !newer) return pass('No two entity paths differ only by case.');
  const detail = `${older} and ${newer} differ only by case${andMore(clashes.length)}. If they are one thing, join them.`;
  return warn(detail, [
    'selvedge',
    'log',
    `--rename-from=${older}`,
    '--reasoning',
    'One entity was logged under two spellings',
    '--',
    newer,
    'rename',
  ]);
}

async function unheld({ store, git }: Patient): Promise<Finding | undefined> {
  if (!git) return undefined;
  const { result: verdicts } = await read(store, 'known', (reading) => unheldVerdicts(store, reading));
  const [first] = verdicts;
  if (!first) return pass("No verdict is only in this clone's journal.");
  const what = `The ${first.record.change_type} on ${first.record.entity_path}${andMore(verdicts.length)}`;
  const ids = verdicts.map(({ record }) => shortId(record.id));
  return warn(`${what} is on no branch, so only this clone knows of it.`, ['selvedge', 'recover', '--apply', ...ids]);
}

const fromHere = (store: Store, name: string): string => relative(store.cwd, join(store.dir, name)) || '.';
