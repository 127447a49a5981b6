// A clone gets the calls that it names, if any. With UNTRUSTED_ALL=1 each gets every call.
import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { link } from '../../src/chain/link.ts';
import { Folder, gitRepo } from '../helpers/sandbox.ts';
import { assertRefused, contentsOf, LOG, linesOf, oldEvents, POSIX_ONLY, withLog } from './helpers.ts';
import { assertSurvives, callsFor } from './sweep.ts';

const PRIVATE = 'private-text-of-the-user';
const ESCAPES = '\x1b]0;title\x07\x1b[2J\x9b1m\r\u202e';
const TODAY = Math.floor(Date.now() / 86_400_000);
const now = () => new Date().toISOString();
const verdict = (entity_path, fields) => ({
  change_type: 'reject',
  entity_path,
  reasoning: 'It cannot keep the cache warm',
  id: 'verdict',
  ...fields,
});
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const renamed = (from, to) => ({ change_type: 'create', entity_path: to, metadata: { renamed_from: from } });

/** An attempt, its revert and a checkpoint with `text` in every field that takes any. */
function recordsFullOf(text) {
  const names = 'reasoning diff agent session_id project changeset_id git_commit constraint stale_when revisit_after';
  const fields = {
    ...Object.fromEntries(names.split(' ').map((name) => [name, text])),
    metadata: { [text]: text },
    [text]: { [text]: 1 },
  };
  const run = {
    name: text,
    argv: [text],
    kind: 'test',
    exit: 0,
    folder: text,
    signal: text,
    state: text,
    commit: text,
    uncommitted: { [text]: text },
  };
  const claim = { type: 'fact', id: `claim ${text}`, text, rationale: text, paths: [text], evidence: [{ run: text }] };
  return [
    { ...fields, change_type: 'add', entity_path: text, id: text, timestamp: text },
    verdict(text, {
      ...fields,
      change_type: 'revert',
      closes: [text],
      expires_when: `library:${text}>=1`,
      timestamp: now(),
    }),
    verdict(`./${text}//a`, { id: `${text} too`, expires_when: `entity:${text}:changes`, timestamp: now() }),
    verdict('src/a.ts', { ...fields, id: `a ${text}`, expires_when: `manual:${text}` }),
    { kind: 'checkpoint', task: 'main', claims: [claim], runs: [run], agent: text, session_id: text },
    { kind: text, id: `kind ${text}` },
  ];
}

const linking =
  (...names) =>
  (outside) =>
    Object.fromEntries(
      names.map((name) => [`.selvedge/${name}`, join(outside, /\.|manifest|numbers/.test(name) ? 'log.jsonl' : '')]),
    );
const LOCAL_FOLDERS = ['index', 'usage', 'sessions', 'runs', 'repair', 'backups', 'lock'].map(
  (name) => `local/${name}`,
);
const LOCAL_FILES = `.gitignore index/manifest usage/${TODAY}.jsonl usage/1.jsonl runs/r1.json repair/a.txt a.tmp claim-numbers session-numbers`;

/** `events` are chained and `lines` follow them. `links` and `files` are committed too. */
const CLONES = {
  'a store that is a link': { links: (outside) => ({ '.selvedge': outside }) },
  'a log that is a link': { links: linking('log.jsonl'), calls: 'history' },
  'an incoming file that is a link': { links: linking('incoming/a.jsonl') },
  'links for settings, attributes and the incoming folder': {
    links: linking('config.toml', '.gitattributes', 'incoming'),
    calls: 'init, init --hosted',
  },
  'a link for the incoming folder in hosted mode': {
    links: linking('incoming'),
    files: { '.selvedge/config.toml': 'hosted = true' },
  },
  'a link for the local folder': { links: linking('local'), calls: 'log, rebuild' },
  'links for the folders in the local one': {
    links: linking(...LOCAL_FOLDERS),
    calls: 'run, prune',
  },
  'links for the files in the local one': {
    links: linking(...LOCAL_FILES.split(' ').map((name) => `local/${name}`)),
    calls: 'gate, redact',
  },
  'local files of other shapes': {
    files: {
      '.selvedge/local/index/manifest/a': '',
      '.selvedge/local/lock/a': '',
      '.selvedge/local/runs/r1.json': JSON.stringify({
        name: 'r1',
        argv: [ESCAPES],
        kind: 'test',
        exit: 0,
        commit: '--output=pwned',
      }),
      [`.selvedge/local/usage/${TODAY}.jsonl`]: `${JSON.stringify({ time: Date.now(), via: 'hook', name: ESCAPES, agent: '__proto__', error: ESCAPES })}\n{}\n`,
    },
    calls: 'stats',
  },
  'paths that lead out of the project': { text: '../outside/log.jsonl', calls: 'stale, resume' },
  'commits that look like options': { text: '--output=pwned', calls: 'blame' },
  '__proto__ for every name': { text: '__proto__', calls: 'status' },
  'constructor for every name': { text: 'constructor' },
  'terminal escapes in every field': {
    text: ESCAPES,
    lines: [JSON.stringify(verdict(ESCAPES, { id: `typed ${ESCAPES}` })), `{"id":"${ESCAPES}`],
    files: {
      '.selvedge/config.toml': `${JSON.stringify(ESCAPES)} = 1`,
      [`.selvedge/incoming/${ESCAPES}.jsonl`]: 'torn',
      [`src/${ESCAPES}.ts`]: 'a();\n',
    },
    calls: 'prior-attempts, verify, resume',
  },
  'slow patterns in its settings': {
    path: `src/${'a'.repeat(60)}.ts`,
    files: {
      '.selvedge/config.toml': `redaction_patterns = ['(a+)+$']
        hook.watch_globs = ['src/${'*a'.repeat(20)}?.t']
        audit.ignore = ['src/${'*a'.repeat(20)}?.t', '${'{a,a}'.repeat(40)}']`,
      ...Object.fromEntries(many(30, (at) => [`src/${'a'.repeat(60)}${at || ''}.ts`, 'a();\n'])),
    },
    calls: 'gate',
  },
  'a huge line and deeply nested ones': {
    lines: [
      JSON.stringify(verdict('huge', { id: 'huge', diff: 'x'.repeat(6 << 20) })),
      `{"change_type":"add","entity_path":"deep","id":"deep","metadata":${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}}`,
      `{"kind":"other","a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
    ],
    calls: 'verify',
  },
  'a path and words of a megabyte': {
    events: [
      verdict('src/a.ts', { reasoning: `${' '.repeat(1 << 20)}x`, stale_when: 'a'.repeat(1 << 20), timestamp: now() }),
      verdict('a/'.repeat(1 << 19), { id: 'long', timestamp: now() }),
    ],
    calls: 'status',
  },
  'thousands of twins of one id': {
    events: many(5000, (at) => verdict('src/a.ts', { reasoning: `The cache, take ${at}` })),
    calls: 'review',
  },
  'thousands of lines that claim one hash': {
    lines: many(5000, (at) => JSON.stringify({ ...link(verdict('src/a.ts'), []), id: `forged-${at}` })),
    calls: 'merge-driver',
  },
  'renames and links that go round in circles': {
    events: [
      verdict('src/a.ts'),
      ...many(3000, (at) => renamed(`src/${(at * 7) % 50}.ts`, at % 9 ? `src/${at % 50}.ts` : 'src/a.ts')),
      ...many(200, (at) => (at % 2 ? renamed('src/x', 'src') : renamed('src/y', 'src'))),
      { change_type: 'supersede', entity_path: 'src/a.ts', id: 'one', supersedes: 'two' },
      { change_type: 'supersede', entity_path: 'src/a.ts', id: 'two', supersedes: 'one' },
      verdict('src/a.ts', { change_type: 'revert', id: 'self', closes: ['self'] }),
    ],
    calls: 'blame',
  },
};

/** The clone, and beside it a folder of the user's that nothing may read or change. */
function cloneOf({ text, path = text ?? 'src/a.ts', events, lines = [], files = {}, links }) {
  const parent = new Folder();
  const outside = new Folder(join(parent.path, 'outside')).write({
    'log.jsonl': `${linesOf([verdict('src/a.ts', { reasoning: PRIVATE })])}\n`,
    '1.jsonl': `${JSON.stringify({ time: 86_400_000, via: 'hook', name: PRIVATE })}\n`,
    'old.tmp': PRIVATE,
  });
  const origin = gitRepo();
  const own = linesOf([...oldEvents(3), ...(events ?? (text ? recordsFullOf(text) : [verdict(path)]))]);
  origin.writeLog(own.slice(0, 3)).commit('Start');
  origin.writeLog([...own, ...lines]).write({ 'src/a.ts': 'a();\n', ...files });
  const merged = origin.read(LOG);
  for (const [name, target] of Object.entries(links?.(outside.path) ?? {})) {
    rmSync(join(origin.path, name), { recursive: true, force: true });
    mkdirSync(dirname(join(origin.path, name)), { recursive: true });
    symlinkSync(target, join(origin.path, name));
  }
  origin.commit(`Revert "${text ?? 'Start'}"`);
  parent.git('clone', '-q', origin.path, 'clone');
  const repo = new Folder(join(parent.path, 'clone')).write({
    base: '',
    ours: merged,
    theirs: `${merged.split('\n').reverse().join('\n')}\n`,
  });
  return { repo, outside, path };
}

for (const [what, clone] of Object.entries(CLONES).filter(([, { calls }]) => calls || process.env.UNTRUSTED_ALL)) {
  test(`a clone with ${what} harms nothing`, POSIX_ONLY, () => {
    const { repo, outside, path } = cloneOf(clone);
    const before = contentsOf(outside.path);
    const calls = callsFor(repo, { path, id: 'verdict' });
    const faults = [];
    for (const name of process.env.UNTRUSTED_ALL ? Object.keys(calls) : clone.calls.split(', ')) {
      try {
        const printed = assertSurvives(repo, calls[name]);
        // Whoever names a file to import means that file.
        if (name === 'import a log' && clone.links) continue;
        assert.ok(!printed.includes(PRIVATE), 'printed what lies outside');
        assert.deepEqual(contentsOf(outside.path), before);
      } catch (error) {
        faults.push(`${name}: ${error.message}`);
      }
    }
    assert.deepEqual(faults, []);
    assert.doesNotMatch(repo.git('status', '--porcelain', '-uall', '--ignored'), /pwned/);
  });
}

test('a revision that starts with a dash never reaches git as an option', async () => {
  const { repo } = await withLog(3);
  const options = [
    'verify --base',
    'verify --anchor',
    'review --base',
    'audit --base',
    'recover --from',
    'import --from-git --since',
    'anchor --tag',
  ];
  for (const words of options) {
    assertRefused(repo.cli(...`${words}=--output=pwned`.split(' ')), /error/);
    assert.equal(repo.git('status', '--porcelain'), '');
  }
});
