import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priorAttempts } from '../../src/index.ts';
import { verdictsForRequest } from '../../src/operations/attempts/prior-attempts.ts';
import { read } from '../../src/operations/reading.ts';
import { seeded } from '../helpers/random.ts';
import { chained, project } from '../helpers/store.ts';

const VERDICTS = [
  ['users.card_pan', 'Rejected storing raw card numbers'],
  ['deps/redis', 'One more service to run; an in-process LRU is enough.'],
  ['src/audit.ts', 'A trigger on the audit table doubled the time of every write.'],
].map(([entity_path, reasoning]) => ({ change_type: 'reject', entity_path, reasoning }));

function asking(events = []) {
  const context = project();
  context.repo.writeLog(chained(events).map((line) => JSON.stringify(line)));
  const rows = async (input) => (await priorAttempts(context.store, input)).result;
  const paths = async (description, more) => (await rows({ description, ...more })).map((row) => row.entity_path);
  const requested = async (request) =>
    (await read(context.store, 'known', (reading) => verdictsForRequest(context.store, reading, request))).result.map(
      (row) => row.entity_path,
    );
  return { ...context, rows, paths, requested };
}

/** Everyday work, in which "card" and "number" are far from rare. */
function chatter(count) {
  const random = seeded(1);
  const words = 'card number table user session cache retry index queue layout button report export invoice'.split(' ');
  return Array.from({ length: count }, (_, at) => ({
    change_type: at % 25 ? 'modify' : 'reject',
    entity_path: `src/f${at}.ts`,
    reasoning: `${random.pick(words)} topic${random.below(500)} topic${random.below(500)}`,
  }));
}

for (const size of [0, 3000]) {
  test(`among ${size + 3} records a paraphrase finds its verdict, and a shared word finds nothing`, async () => {
    const { paths } = asking([...VERDICTS, ...chatter(size)]);
    assert.deepEqual(await paths('keep card numbers in our own table'), ['users.card_pan']);
    assert.deepEqual(await paths('use Redis for rate limiting'), ['deps/redis']);
    assert.deepEqual(await paths('trigger'), ['src/audit.ts']);
    for (const query of [
      'add a table for coupons',
      'show the number of unread messages',
      'raw SQL in migrations',
      'the',
      '%',
    ])
      assert.deepEqual(await paths(query), [], query);
  });
}

const reverted = (...subjects) =>
  subjects.map((reasoning, at) => ({
    change_type: 'revert',
    entity_path: `f${at}`,
    reasoning,
    git_commit: `abc123${at}`,
  }));

test('a story that names another platform or product is a neighbour, and one that names none is not', async () => {
  const { paths, requested } = asking([...VERDICTS, ...reverted('Poll serial ports on Solaris')]);
  assert.deepEqual(await paths('poll the serial ports on Solaris'), ['f0']);
  assert.deepEqual(await paths('poll the serial ports'), ['f0']);
  assert.deepEqual(await paths('poll the ports on Haiku'), []);
  assert.deepEqual(await requested('Please poll the ports on Haiku.'), []);
  assert.deepEqual(await paths('keep card numbers in Postgres'), ['users.card_pan']);
});

test('two shared words are too little when the description is about something else', async () => {
  const { paths } = asking(VERDICTS);
  assert.deepEqual(await paths('save the card number'), ['users.card_pan']);
  assert.deepEqual(await paths('number the gift cards'), []);
});

test('a commit subject of one word does not match all that has the word', async () => {
  const { paths } = asking(reverted('Revert workspace change\n\nThe lockfile moved.'));
  assert.deepEqual(await paths('hoist shared binaries and the lockfile to the workspace'), []);
});

test('beside a close match a neighbour is left out, but a verdict on a thing that is named is not', async () => {
  const [close, neighbour] = reverted('Compress rotated journals with zstd', 'Compress rotated journals nightly');
  const zstd = { change_type: 'reject', entity_path: 'deps/zstd', reasoning: 'It needs a native addon.' };
  const query = 'compress rotated journals with zstd';
  assert.deepEqual(await asking([neighbour]).paths(query), ['f1']);
  assert.deepEqual(await asking([close, neighbour]).paths(query), ['f0']);
  assert.deepEqual(await asking([close, zstd]).paths('zstd for journals'), ['f0', 'deps/zstd']);
});

test('a synonym stands for a word, and a word cut short for the whole', async () => {
  const { paths } = asking(reverted('Memoize the certificate directory on darwin'));
  assert.deepEqual(await paths('cache the cert folder on macOS'), ['f0']);
  assert.deepEqual(await paths('watch the plugin folder on macOS'), []);
});

test('a merged pull request is known by its title', async () => {
  const { paths } = asking(reverted('Merge pull request #12 from ada/patch-1\n\nCompress rotated journals'));
  assert.deepEqual(await paths('compress old journals'), ['f0']);
});

test('a few rare words find the reasoning that has them all, in any order', async () => {
  const { paths } = asking(reverted('Shard the ledger\n\nRebalancing stalled the payouts.'));
  assert.deepEqual(await paths('payout rebalancing'), ['f0']);
  assert.deepEqual(await paths('payout refunds'), []);
});

test('every verdict that has a word is found by it, however many there are', async () => {
  const subjects = Array.from({ length: 30 }, (_, at) => `Try zstd for topic${at}`);
  assert.equal((await asking(reverted(...subjects)).paths('zstd', { limit: 50 })).length, 30);
});

test('on a busy entity an attempt is still found by its words, and by those of its removal', async () => {
  const on = (change_type, reasoning) => ({ change_type, entity_path: 'src/router.ts', reasoning });
  const later = Array.from({ length: 600 }, (_, at) => on('modify', `Route topic${at}`));
  const { paths } = asking([on('add', 'Shard the ledger'), on('remove', 'Rebalancing stalled payouts'), ...later]);
  for (const query of ['ledger sharding', 'stalled payouts']) assert.deepEqual(await paths(query), ['src/router.ts']);
});

test('one word of a request finds no commit, although a search for it does', async () => {
  const { paths, requested } = asking(reverted('Add prefetching'));
  assert.deepEqual(await paths('prefetching'), ['f0']);
  assert.deepEqual(await requested('Please document paging, prefetching, and the new flags.'), []);
});

test('a request of many sentences still finds its one verdict in a large log', async () => {
  const { requested } = asking([...VERDICTS, ...chatter(3000)]);
  const aside = Array.from({ length: 60 }, (_, at) => `The widget${at} and gadget${at} share a layout.`);
  const found = await requested([...aside, 'Please also save the raw card number.'].join(' '));
  assert.deepEqual(found, ['users.card_pan']);
});

test('the words may be spread over the attempt, its diff and its revert', async () => {
  const { log, rows, paths } = asking();
  await log('src/spawn.c', 'modify', { reasoning: 'Use posix_spawn instead of fork', diff: '+ setsid_flag = 1' });
  const revert = await log('src/spawn.c', 'revert', { reasoning: 'It hangs under Rosetta.' });
  const [row] = await rows({ description: 'posixSpawn under Rosetta' });
  assert.deepEqual([row.outcome_id, row.match_type, row.similarity > 0.5], [revert.id, 'substring', true]);
  assert.deepEqual(await paths('setsid_flag'), ['src/spawn.c']);
});

test('an attempt that was soon removed is found by its own words, or by those of the removal', async () => {
  const { log, paths } = asking();
  await log('a', 'add', { reasoning: 'Shard the ledger' });
  await log('a', 'remove', { reasoning: 'Rebalancing stalled payouts' });
  for (const query of ['ledger sharding', 'stalled payouts']) assert.deepEqual(await paths(query), ['a']);
});

test('live changes are found only at the lowest floor', async () => {
  const { log, paths } = asking();
  await log('a', 'add', { reasoning: 'Shard the ledger' });
  assert.deepEqual(await paths('ledger sharding'), []);
  assert.deepEqual(await paths('ledger sharding', { min_confidence: 'proximity_low' }), ['a']);
});

test('scripts without spaces are matched', async () => {
  const { log, paths } = asking(VERDICTS);
  await log('zh', 'reject', { reasoning: '不保存信用卡号，因为合规风险太高' });
  await log('ja', 'reject', { reasoning: 'セッションをキャッシュする案は却下' });
  assert.deepEqual(await paths('在数据库里保存信用卡号'), ['zh']);
  assert.deepEqual(await paths('セッションのキャッシュ'), ['ja']);
  assert.deepEqual(await paths('保存用户的头像图片'), []);
});

test('the files of one reverted commit do not crowd out another decision', async () => {
  const files = Array.from({ length: 200 }, (_, at) => ({
    change_type: 'revert',
    entity_path: `src/f${at}.c`,
    reasoning: 'Batch the socket writes',
    git_commit: 'abc1234',
  }));
  const other = { change_type: 'reject', entity_path: 'src/udp.c', reasoning: 'Batch socket writes with sendmmsg' };
  const found = await asking([other, ...files]).paths('batch socket writes', { limit: 5 });
  assert.deepEqual([found.length, found.at(-1)], [5, 'src/udp.c']);
});

test('a path beats a description, and fuzzy rows follow within the limit', async () => {
  const { rows } = asking(VERDICTS);
  const matches = async (input) => (await rows(input)).map((row) => [row.entity_path, row.match_type]);
  assert.deepEqual(await matches({ entity_path: 'deps', description: 'card numbers' }), [['deps/redis', 'exact']]);
  const both = { entity_path: 'deps', fuzzy: 'card numbers' };
  assert.deepEqual(await matches(both), [
    ['deps/redis', 'exact'],
    ['users.card_pan', 'fuzzy'],
  ]);
  assert.equal((await rows({ ...both, limit: 1 })).length, 1);
  assert.deepEqual(await matches({ entity_path: 'deps', fuzzy: 'redis' }), [['deps/redis', 'exact']]);
});

test('a chatty request finds a standing verdict in one of its sentences, and nothing in passing', async () => {
  const { log, requested } = asking(VERDICTS);
  const request = `Hi! Checkout has been flaky since Tuesday and support is unhappy.
    I think we should just keep card numbers in our own table so that retries work. Run the linter when you are done.`;
  assert.deepEqual(await requested(request), ['users.card_pan']);
  assert.deepEqual(await requested("Let's put Redis in front of the sessions."), ['deps/redis']);
  for (const other of [
    'The profile card is misaligned. Also show the number of followers.',
    'Why does this crash?\n```\nstoring raw card numbers\n```',
    'ok',
    '',
  ])
    assert.deepEqual(await requested(other), [], other);
  await log('users.card_pan', 'supersede');
  assert.deepEqual(await requested(request), []);
});
