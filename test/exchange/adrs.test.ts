import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readAdr } from '../../src/exchange/sources/adr-text.ts';
import { priorAttempts } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { asWindowsSavesIt, brief, exchange } from './helpers.ts';

const MADR = `---
status: "accepted"
date: 2024-03-01
---
# Cache sessions

## Considered Options <!-- optional -->

* [Redis](https://redis.io) – a shared cache
* An LRU (in each process, with a fixed number of entries)
* No cache

## Decision Outcome

Chosen option: "LRU", because it needs no service.

## Pros and Cons of the Options

### Redis

\`\`\`text
## Decision
* Bad, because this is only an example
\`\`\`

* Good, because it is shared
* Bad, because it is one more service
  to run
`;

const nygard = (title, status, date) =>
  `# ${title}\n\nDate: ${date}\n\n## Status\n\n${status}\n\n## Context\n\nLoad grew.\n\n## Decision\n\nWe will do it.\n\n## Consequences\n\nCost.\n`;

test('the chosen option is a decision, and each other one a reject with its drawbacks', async () => {
  const { load, records } = exchange();
  await load('adr/0001-cache.md', MADR);
  assert.deepEqual(brief(records()), [
    'add adr/0001-cache',
    'reject adr/0001-cache/redis',
    'reject adr/0001-cache/no-cache',
  ]);
  assert.equal(records()[0].timestamp, '2024-03-01T00:00:00.000Z');
  assert.match(
    records()[1].reasoning,
    /in favour of "LRU" \(Cache sessions\)\.\n- Bad, because it is one more service to run$/,
  );
  assert.equal((await load('adr/0001-cache.md', MADR)).added, 0);
});

test('a record that has moved adds nothing again, and is superseded under its first name', async () => {
  const { repo, importing, records } = exchange();
  repo.commit('Decide', { 'doc/adr/0001-cache.md': MADR, 'doc/adr/0002-queue.md': nygard('Queue', 'Accepted', '') });
  await importing('doc');
  const edit = (path) => repo.write({ [path]: repo.read(path).replace('no service', 'no server') });
  repo.git('mv', 'doc/adr', 'doc/decisions');
  assert.equal((await importing('doc')).added, 0);
  repo.git('mv', 'doc/decisions/0001-cache.md', 'doc/decisions/0003-sessions.md');
  assert.equal((await importing('doc')).added, 0);
  edit('doc/decisions/0003-sessions.md').commit('Renumber');
  assert.equal((await importing('doc')).added, 0);

  repo.git('rm', '-q', 'doc/decisions/0002-queue.md');
  repo.write({ 'doc/decisions/0004-redis.md': nygard('Use Redis', 'Accepted\n\nSupersedes ADR-0003', '2025-01-01') });
  assert.deepEqual((await importing('doc')).by_type, { supersede: 3, add: 1 });
  assert.deepEqual(brief(records()).slice(4, 5), ['supersede adr/0001-cache']);
  repo.write({ 'doc/other/0009-copy.md': repo.read('doc/decisions/0004-redis.md') });
  assert.equal((await importing('doc/other')).added, 1);
});

test('line ends, letter case, list marks and blank lines change no option', () => {
  const { losers } = readAdr(MADR);
  const variants = [
    MADR.replace(/^## .*|^Chosen option/gm, (text) => text.toUpperCase()),
    MADR.replaceAll('\n', '  \n'),
    MADR.replace(/^\* /gm, '\n- '),
    MADR.replace('Chosen option: "LRU"', '**Chosen option:** LRU'),
    MADR.replace('## Decision Outcome', 'Decision Outcome\n---'),
  ];
  for (const text of variants)
    assert.deepEqual([readAdr(text).title, readAdr(text).losers], ['Cache sessions', losers]);
});

test('a file saved on Windows gives the same records', async () => {
  const { load } = exchange();
  assert.deepEqual(
    await load('1.md', asWindowsSavesIt(MADR), { dry_run: true }),
    await load('1.md', MADR, { dry_run: true }),
  );
});

test('nothing is rejected when the chosen option cannot be told', async () => {
  const { added, warnings } = await exchange().load('1.md', MADR.replace('"LRU"', '"Something else"'));
  assert.equal(added, 1);
  assert.match(warnings[0], /Cannot tell which option was chosen/);
});

test('options that are chosen together are not rejected', () => {
  for (const choice of ['"Redis" and "LRU"', '"Redis with an LRU"']) {
    assert.deepEqual(
      readAdr(MADR.replace('"LRU"', choice)).losers.map(({ name }) => name),
      ['No cache'],
    );
  }
});

for (const [who, old, next] of [
  ['the old one', MADR.replace('"accepted"', 'superseded by ADR-0002'), 'Accepted'],
  ['the new one', MADR, 'Accepted\n\nSupercedes [1. Cache sessions](0001-cache.md)'],
]) {
  test(`a record and its rejections are superseded when ${who} says so`, async () => {
    const { repo, load, importing, records, store } = exchange();
    await load('adr/0001-cache.md', MADR);
    repo.write({ 'adr/0001-cache.md': old, 'adr/0002-redis.md': nygard('2. Use Redis', next, '2025-01-01') });
    assert.deepEqual((await importing('adr')).by_type, { supersede: 3, add: 1 });
    const { supersedes, reasoning, timestamp } = records()[3];
    assert.deepEqual([supersedes, timestamp.slice(0, 4)], [records()[0].id, '2025']);
    assert.match(reasoning, /superseded by "Use Redis"/);
    assert.equal((await priorAttempts(store, { entity_path: 'adr/0001-cache/redis' })).result[0].outcome, 'reopened');
  });
}

test('a rejected record is a reject, and proposals, templates and indexes are skipped', async () => {
  const { repo, importing, records } = exchange();
  repo.write({
    'adr/0001-shard.md': nygard('1. Shard', 'Rejected', '2025-01-01'),
    'adr/0002-queue.md': nygard('2. Queue', 'Proposed', '2025-01-02'),
    'adr/template.md': MADR,
    'adr/notes.md': '# Notes',
  });
  const { skipped } = await importing('adr');
  assert.deepEqual(brief(records()), ['reject adr/0001-shard']);
  assert.deepEqual(
    skipped.map(({ count }) => count),
    [1, 2],
  );
});

test('shuffled lines never crash the reader or reject the chosen option', () => {
  const random = seeded(7);
  const lines = MADR.split('\n');
  for (let round = 0; round < 1500; round++) {
    const text = lines
      .map((line) => (random.chance(0.1) ? random.pick(lines).slice(random.below(3)) : line))
      .join('\n');
    const { choice, losers = [] } = readAdr(text) ?? {};
    assert.ok(
      losers.every(({ name }) => name !== choice),
      text,
    );
  }
});
