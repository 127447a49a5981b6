import assert from 'node:assert/strict';
import { test } from 'node:test';
import { search } from '../../src/index.ts';
import { scanForText } from '../../src/store/index/scan.ts';
import { eachLine, LogFiles } from '../../src/store/log-files.ts';
import { seeded } from '../helpers/random.ts';
import { chained, project, START } from '../helpers/store.ts';

test('text is found at every offset, in either case and however it is escaped, and nowhere else', () => {
  const random = seeded(1);
  const { repo, store } = project();
  const some = (length) => Array.from({ length }, () => random.pick([...'aabAB_ /é'])).join('');
  const texts = Array.from({ length: 3000 }, () => some(1 + random.below(90)));
  const lines = texts.map((text) =>
    random.chance(0.5) ? text : text.replaceAll('/', '\\/').replaceAll('é', '\\u00e9'),
  );
  repo.write({ '.selvedge/log.jsonl': lines.join('\n') });
  let size = 0;
  const starts = lines.map((line) => {
    size += Buffer.byteLength(line) + 1;
    return size - Buffer.byteLength(line) - 1;
  });
  const log = new LogFiles(store.dir);
  for (let round = 0; round < 200; round++) {
    const length = 4 + random.below(12);
    const whole = random.pick(texts);
    const query = random.pick([whole.slice(0, length), whole.slice(-length), some(length)]);
    const expected = starts.filter((_, at) => texts[at].toLowerCase().includes(query.toLowerCase()));
    assert.deepEqual(scanForText(log, query), expected, query);
  }
  log.close();
});

test('a common word gives each of its records once, newest first, whatever the order of the file', async () => {
  const random = seeded(2);
  const { repo, store } = project();
  const events = Array.from({ length: 1500 }, (_, at) => ({
    change_type: 'add',
    entity_path: `file${at}`,
    reasoning: at % 3 === 0 ? 'Common' : 'Other',
    timestamp: new Date(START + 2000 * random.below(10_000) + at).toISOString(),
  }));
  repo.writeLog(chained(events).map((record) => JSON.stringify(record)));
  const expected = events.filter(({ reasoning }) => reasoning === 'Common').map(({ timestamp }) => timestamp);
  const { result } = await search(store, { query: 'common', limit: 1000 });
  assert.deepEqual(
    result.map(({ timestamp }) => timestamp),
    expected.sort().reverse(),
  );
});

test('a version of the log that is longer than any string is split into lines', () => {
  const bytes = Buffer.alloc(2 ** 29);
  for (let at = 1; at <= 512; at++) bytes[at * 2 ** 20 - 1] = 10;
  assert.equal(
    eachLine({ start: 0, end: bytes.length, bytes }, () => {}),
    512,
  );
});
