import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkChange, editFromReplacements, editFromTexts, workspaceOf } from '../../src/index.ts';
import { project } from '../helpers/store.ts';
import { judge, lines, outcomeOf, reject, reverted } from './setup.ts';

const BASE = lines('export function load(key) {', '  return memory.get(key);', '}');
const ATTEMPT = [
  "const pool = createPool({ size: 8, name: 'cache' });",
  'const lease = await pool.acquire(timeout);',
  'const value = await lease.fetch(prefix + key);',
  'metrics.count(value ? hits : misses);',
  'await pool.release(lease, { reuse: true });',
  'return value ?? fallback.compute(key);',
];
const plus = (added) => added.map((line) => `+${line}`).join('\n');
const POOL = reverted('src/cache.ts', { diff: plus(ATTEMPT) });
const adding = (events, ...added) => judge(events, 'src/cache.ts', BASE, BASE + lines(...added));

test('reverted code is denied when it comes back whole, in half, or reformatted', async () => {
  assert.equal(await adding(POOL, ...ATTEMPT), 'deny');
  assert.equal(await adding(POOL, ...ATTEMPT.slice(0, 3), 'somethingElse(entirely);'), 'deny');
  assert.equal(
    await adding(POOL, ...ATTEMPT.map((line) => `\t${line.replaceAll("'", '"').slice(0, -1)} // again`)),
    'deny',
  );
});

test('a revert with a diff says nothing about other edits of its file, even a watched one', async () => {
  assert.equal(await adding(POOL, 'const other = somethingElse();'), 'pass');
  assert.equal(await adding(POOL, ATTEMPT[0]), 'pass');
  assert.equal(await judge(reverted('src/models.ts', { diff: plus(ATTEMPT) }), 'src/models.ts', BASE, 'x'), 'pass');
});

test('reverted code in a comment passes, and is denied when it is taken out of the comment', async () => {
  assert.equal(await adding(POOL, ...ATTEMPT.map((line) => `// ${line}`)), 'pass');
  assert.equal(await adding(POOL, '/*', ...ATTEMPT, '*/'), 'pass');
  assert.equal(
    await judge(POOL, 'src/cache.ts', lines(...ATTEMPT.map((line) => `// ${line}`)), lines(...ATTEMPT)),
    'deny',
  );
});

test('code that is already there, indented, removed or moved from another file is not coming back', async () => {
  const present = BASE + lines(...ATTEMPT);
  assert.equal(await judge(POOL, 'src/cache.ts', present, lines(...ATTEMPT.map((line) => `  ${line}`)) + BASE), 'pass');
  assert.equal(await judge(POOL, 'src/cache.ts', present, BASE), 'pass');
  const edits = [editFromTexts('src/old.ts', lines(...ATTEMPT), ''), editFromTexts('src/cache.ts', BASE, present)];
  assert.equal(await outcomeOf(POOL, { edits }), 'pass');
});

test('reverted code is recognised after renames, and in another file when much of it comes', async () => {
  const moved = [
    ...POOL,
    { change_type: 'create', entity_path: 'lib/store.ts', metadata: { renamed_from: 'src/cache.ts' } },
  ];
  assert.equal(await judge(moved, 'lib/store.ts', BASE, BASE + lines(...ATTEMPT.slice(0, 4))), 'deny');
  assert.equal(await judge(POOL, 'lib/store.ts', BASE, BASE + lines(...ATTEMPT.slice(0, 4))), 'pass');
  assert.equal(await judge(POOL, 'lib/store.ts', BASE, BASE + lines(...ATTEMPT)), 'deny');
  assert.equal(await judge(POOL, 'docs/history.md', '', lines(...ATTEMPT)), 'pass');
});

test('a new manifest that looks like a reverted one is not its return', async () => {
  const manifest = ['dev', 'build', 'debug', 'preview', 'lint', 'test'].map((name) => `"${name}": "tool ${name}",`);
  const events = reverted('a/package.json', { change_type: 'create', diff: plus(manifest) });
  assert.equal(await judge(events, 'b/package.json', undefined, lines(...manifest)), 'pass');
});

test("a revert's own diff stands for the lines that it took out", async () => {
  const diff = `${ATTEMPT.map((line) => `-${line}`).join('\n')}\n+return readFromDisk(key, options);`;
  const lone = [{ change_type: 'revert', entity_path: 'src/cache.ts', diff }];
  assert.equal(await adding(lone, ...ATTEMPT), 'deny');
  assert.equal(await adding(lone, 'return readFromDisk(key, options);'), 'pass');
});

test('an attempt of one line is recognised when an edit changes only a part of that line', async () => {
  const events = reverted('a.ts', { diff: '-const timeoutMs = seconds(5);\n+const timeoutMs = seconds(300);' });
  const edit = (newText) =>
    editFromReplacements('a.ts', [{ oldText: '5', newText }], () => 'const timeoutMs = seconds(5);\n');
  assert.equal(await outcomeOf(events, { edits: [edit('300')] }), 'deny');
  assert.equal(await outcomeOf(events, { edits: [edit('10')] }), 'pass');
});

test('a slight part of an attempt on several files is only context', async () => {
  const inStory = { changeset_id: 'story', entity_type: 'file' };
  const story = ['src/cache.ts', 'src/b.ts'].flatMap((path) =>
    reverted(path, { diff: plus(ATTEMPT.slice(0, 3)) }, inStory),
  );
  assert.equal(await adding(story, ...ATTEMPT.slice(0, 2)), 'context');
  assert.equal(await adding(story, ...ATTEMPT.slice(0, 3)), 'deny');
});

test('a file whose creation was reverted is denied when it is created again, whatever it holds', async () => {
  const created = reverted('src/pool.ts', { change_type: 'create', diff: plus(ATTEMPT) });
  assert.equal(await judge(created, 'src/pool.ts', undefined, 'new'), 'deny');
  assert.equal(await judge(created, 'src/pool.ts', 'old', 'new'), 'pass');
  assert.equal(await judge(created, 'src/pool.tsx', undefined, 'new'), 'pass');
  assert.equal(
    await judge([{ change_type: 'delete', entity_path: 'src/pool.ts' }], 'src/pool.ts', undefined, 'new'),
    'pass',
  );
  assert.equal(await judge(reject('src/shim.ts', 'Rejected a separate layer.'), 'src/shim.ts', undefined, 'x'), 'deny');
  assert.equal(await judge(reject('src/cache.ts', 'Rejected Redis.'), 'src/cache.ts', undefined, BASE), 'context');
});

for (const reasoning of [
  'Rejected Redis',
  'Rejected Redis: one more service to run. The Map is enough.',
  'Rejected a Redis cache in favour of the Map.',
  'rejected redis for caching because the Map is enough',
  'Considered moving to Redis instead of the Map, but it costs too much.',
  'Redis adds a service to run; we keep the Map.',
  'We keep the Map. Redis was too slow.',
  "Don't use Redis here, use a Map.",
  'Redis was rejected because the Map is enough.',
  'Redis rejected: the Map is enough.',
]) {
  test(`a verdict on a whole file denies only what it names: ${reasoning}`, async () => {
    const events = reject('src/cache.ts', reasoning);
    assert.equal(await adding(events, "import { createClient } from 'redis';"), 'deny');
    assert.equal(await adding(events, "const Client = require('ioredis');"), 'deny');
    assert.equal(await adding(events, 'const cache = new Map(); // no Redis', 'runService(cost, slow);'), 'context');
    assert.equal(await adding(events, "log('we do not use Redis');", 'redistribute(keys);'), 'context');
    assert.equal(await judge(events, 'src/other.ts', '', 'new Redis();'), 'pass');
  });
}

test('plain words name a thing only together, and a name that the file already uses names nothing', async () => {
  const cards = reject('src/cache.ts', 'Rejected storing raw card numbers.');
  assert.equal(await adding(cards, 'save(rawCardNumber);'), 'deny');
  assert.equal(await adding(cards, 'let count: number;'), 'context');
  assert.equal(await judge(reject('a.ts', 'Rejected Redis'), 'a.ts', 'redis.get(1);\n', 'redis.get(2);\n'), 'context');
});

test("a revert without a diff is known by its attempt's words, and a folder's verdict covers its files", async () => {
  const events = reverted(
    'src/cache.ts',
    { reasoning: 'Add Memcached in front of the Map' },
    { reasoning: 'Timeouts doubled.' },
  );
  assert.equal(await adding(events, 'const client = new Memcached();'), 'deny');
  assert.equal(await adding(reject('src', 'Rejected Redis'), 'new Redis();'), 'deny');
  assert.equal(await adding(reject('src', 'Rejected Redis'), 'new Map();'), 'pass');
});

test('a diff too short to be recognised by counts as none', async () => {
  const events = reverted('src/cache.ts', { reasoning: 'Add Memcached', diff: '+ memcached' });
  assert.equal(await adding(events, 'const client = new Memcached();'), 'deny');
});

test('removing a folder says nothing about the unwatched files in it', async () => {
  assert.equal(await judge(reject('src/cache.ts', 'Rejected Redis'), 'src', undefined, undefined), 'pass');
});

test('in a watched file any edit runs into a verdict on the file', async () => {
  assert.equal(await judge(reverted('db/migrations/2.sql'), 'db/migrations/2.sql', 'a', 'b'), 'deny');
  assert.equal(await judge(reverted('db/migrations/2.sql'), 'db/migrations/3.sql', 'a', 'b'), 'pass');
  assert.equal(await judge(reverted('src/a.ts'), 'src/a.ts', 'a', 'b'), 'context');
});

for (const [symbol, ...definition] of [
  ['a.ts::retry', 'export async function retry(', '  task,', ') {', '  work(1);', '}'],
  ['a.ts::retry', 'const retry = async (task) => {', '  work(1);', '};'],
  ['a.ts::Client.retry', 'class Client {', '  private retry(task: Task): Promise<void> {', '    work(1);', '  }', '}'],
  ['a.py::Client.retry', 'class Client:', '    def retry(self):', '        work(1)'],
  ['a.go::Client.retry', 'func (c *Client) retry() error {', '\twork(1)', '}'],
  [
    'a.rs::Client::retry',
    'struct Client;',
    'impl Client {',
    '    pub fn retry(&self) {',
    '        work(1);',
    '    }',
    '}',
  ],
  ['a.c::retry', 'static int retry(struct task* t)', '{', '  work(1);', '}'],
  ['a.rb::retry', 'def retry', '  work(1)', 'end'],
]) {
  test(`a verdict on a symbol denies its definition and changes to it, but no call: ${definition[0]}`, async () => {
    const [events, path, text] = [reject(symbol), symbol.split('::')[0], lines(...definition)];
    const comment = /py|rb/.test(path) ? '#' : '//';
    assert.equal(await judge(events, path, '', text), 'deny');
    assert.equal(await judge(events, path, text, text.replace('work(1)', 'work(2)')), 'deny');
    assert.equal(await judge(events, path, text, `${text}other(3)\n`), 'pass');
    assert.equal(await judge(events, path, text, text.replace(/work.*/, `$& ${comment} why`)), 'pass');
    assert.equal(await judge(events, path, text, ''), 'pass');
    assert.equal(
      await judge(events, path, '', lines('x = retry(task);', 'if (retry(task)) {', '  retry(task);', '}')),
      'pass',
    );
  });
}

test("a method of the same name in another class is not the verdict's", async () => {
  const classes = (a, b) =>
    lines('class A:', '    def run(self):', `        ${a}`, 'class B:', '    def run(self):', `        ${b}`);
  assert.equal(await judge(reject('a.py::A.run'), 'a.py', classes('x', 'y'), classes('x', 'z')), 'pass');
  assert.equal(
    await judge(reject('a.py::A.run'), 'a.py', '', lines('class B:', '    def run(self):', '        y')),
    'pass',
  );
});

test('the library checks a change against the log on disk', async () => {
  const { repo, store, log } = project();
  repo.write({ 'src/cache.ts': BASE });
  await log('src/cache.ts', 'modify', { diff: plus(ATTEMPT) });
  const revert = await log('src/cache.ts', 'revert');
  const replacements = [{ oldText: 'return memory.get(key);', newText: ATTEMPT.join('\n') }];
  const edit = editFromReplacements('src/cache.ts', replacements, workspaceOf(store).read);
  const { result } = await checkChange(store, { edits: [edit] });
  assert.deepEqual(
    result.map(({ verdict, why }) => [verdict.id, why]),
    [[revert.id, 'brings back 6 of 6 reverted lines']],
  );
});

test('a named word is known in any ending, spelling or accent', async () => {
  for (const [name, code] of [
    ['retries', 'retry();'],
    ['polling', 'POLL(1);'],
    ['posixspawn', 'posix_spawn();'],
    ['probability', 'const probable = 1;'],
    ['Eclair', 'new Éclair();'],
  ])
    assert.equal(await adding(reject('src/cache.ts', `Rejected ${name}.`), code), 'deny', name);
});
