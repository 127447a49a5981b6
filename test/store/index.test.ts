// Answers through the index equal answers from a plain read, whatever happens to the log or to the index.
import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { headsOf } from '../../src/chain/heads.ts';
import { graftFor, link } from '../../src/chain/link.ts';
import { diff } from '../../src/index.ts';
import { read } from '../../src/operations/reading.ts';
import { CHANGESETS } from '../../src/recall/changesets.ts';
import { filterEvents } from '../../src/recall/filter.ts';
import { STANDING } from '../../src/recall/verdicts/standing.ts';
import { Storyteller } from '../../src/recall/verdicts/stories.ts';
import { EVENTS, textKey, VERDICTS } from '../../src/record/keys.ts';
import { formatLine, parseLine } from '../../src/record/line.ts';
import { recordsInMemory } from '../../src/record/served.ts';
import { seeded } from '../helpers/random.ts';
import { chained, DAY, project, START } from '../helpers/store.ts';

const PATHS = ['users', 'users.email', 'src/a.ts', 'src/a.ts::f', 'src/b.ts', 'lib/c.ts', 'deps/x'];
const WORDS = ['cache', 'Retry', 'naïve', 'a/b', 'say "no"', '缓存'];
const LETTERS = { name: 'letters', keysOf: (record) => [...new Set(record.reasoning?.slice(0, 9))].map(textKey) };

function answers(records) {
  const brief = (entries) => [...entries].map(({ record, twin }) => [record.id, record.hash, record.entity_path, twin]);
  const stories = new Storyteller(records, { floor: 'proximity_low', window: DAY });
  return {
    all: brief(records.find([EVENTS])),
    counts: [records.count(EVENTS), records.count(VERDICTS)],
    scopes: ['src', ...PATHS].map((path) => brief(filterEvents(records, { path }))),
    stories: PATHS.map((path) =>
      stories.under(path, 5).map((story) => [story.subject.record.id, story.outcome, story.closer?.record.id]),
    ),
    text: WORDS.map((word) =>
      brief([...records.containing(word)].filter(({ record }) => record.reasoning?.includes(word))),
    ),
    weighed: brief(records.weigh(LETTERS, new Map([...'cRa'].map((letter, at) => [textKey(letter), 1 + at])), 3)),
    standing: records.view(STANDING),
    changesets: records.view(CHANGESETS),
  };
}

function storeFiles(repo) {
  const incoming = join(repo.path, '.selvedge/incoming');
  return ['log.jsonl', ...(existsSync(incoming) ? readdirSync(incoming).sort() : []).map((name) => `incoming/${name}`)];
}

const plainRead = (repo) =>
  storeFiles(repo)
    .flatMap((name) => repo.read(`.selvedge/${name}`).split('\n'))
    .map((line) => parseLine(line.trim()))
    .filter((record) => typeof record === 'object');

async function assertAgrees({ repo, store }, message) {
  const plain = plainRead(repo);
  const byHash = (heads) => heads.map(({ hash }) => hash).sort();
  const { result } = await read(store, 'branch', ({ records, snapshot }) => ({
    ...answers(records),
    heads: byHash(snapshot.heads()),
  }));
  assert.deepEqual(result, { ...answers(recordsInMemory(plain)), heads: byHash(headsOf(plain)) }, message);
}

function randomEvents(random, count, known) {
  return Array.from({ length: count }, () => {
    const change_type = random.pick(['add', 'add', 'modify', 'remove', 'reject', 'revert', 'supersede', 'create']);
    const other = known.length > 0 ? random.pick(known).id : 'none';
    return {
      change_type,
      entity_path: random.pick(PATHS),
      reasoning: `${random.pick(WORDS)} ${'.'.repeat(random.below(6000))}`,
      changeset_id: `task-${random.below(5)}`,
      ...{ revert: { closes: [other] }, supersede: { supersedes: other } }[change_type],
      ...(change_type === 'create' && random.chance(0.2) && { metadata: { renamed_from: random.pick(PATHS) } }),
      timestamp: new Date(START + random.below(50) * 3_600_000).toISOString(),
      id: `id-${random.below(2 ** 30)}`,
    };
  });
}

for (let seed = 1; seed <= Number(process.env.INDEX_SEEDS ?? 4); seed++) {
  test(`the index agrees with a plain read through random changes to the log (seed ${seed})`, async () => {
    const random = seeded(seed);
    const setting = project(undefined, { SELVEDGE_HOSTED: String(seed % 2 === 0) });
    const { repo, log } = setting;
    repo.writeLog([]);
    const append = (records) => repo.writeLog([...repo.logLines(), ...records.map(formatLine)]);
    const some = () =>
      random.pick(plainRead(repo).filter((record) => record.change_type)) ?? chained(randomEvents(random, 1, []))[0];
    const below = (fields) =>
      link(
        { ...fields, id: `id-${random.below(2 ** 30)}`, timestamp: new Date(START).toISOString() },
        headsOf(plainRead(repo)),
      );
    const changes = {
      write: () =>
        log(random.pick(PATHS), random.pick(['add', 'reject', 'revert']), { diff: 'x'.repeat(random.below(12_000)) }),
      pull: () => append(chained(randomEvents(random, random.below(50), plainRead(repo)), headsOf(plainRead(repo)))),
      merge: () => append(chained(randomEvents(random, 3, plainRead(repo)), [some()])),
      cut: () => repo.writeLog(repo.logLines().slice(0, -1 - random.below(12))),
      drop: () => repo.writeLog(repo.logLines().filter(() => random.chance(0.98))),
      repeat: () => append([some()]),
      twin: () => append([link({ ...randomEvents(random, 1, [])[0], id: some().id }, [some()])]),
      tombstone() {
        const { id, seq, prev, hash, entity_path } = some();
        const kept = random.chance(0.5) && { kept: { change_type: 'reject', entity_path, id } };
        append([below({ kind: 'tombstone', ...kept, removed: [{ id, seq, prev, hash }] })]);
      },
      amend: () => append([below({ kind: 'amend', paths: [{ id: some().id, entity_path: random.pick(PATHS) }] })]),
      graft: (child = some()) => append([graftFor(child.hash, child.prev[0] ?? 'absent')]),
      tear: () => repo.write({ '.selvedge/log.jsonl': `${repo.read('.selvedge/log.jsonl')}{"change_type":"a` }),
      resave: () =>
        repo.write({
          '.selvedge/log.jsonl': `\ufeff${repo
            .logLines()
            .map((line) => line.trim().replaceAll('ï', '\\u00EF'))
            .join('\r\n\r\n')}`,
        }),
      incoming: () =>
        repo.write({
          [`.selvedge/incoming/${random.below(9)}.jsonl`]: chained(randomEvents(random, 4, []), [some()])
            .map(formatLine)
            .join('\n'),
        }),
    };
    const names = [...Object.keys(changes), ...Array(6).fill('write'), 'pull', 'pull', 'cut'];
    const done = [];
    for (let step = 0; step < 45; step++) {
      done.push(step === 0 ? 'pull' : random.pick(names));
      await changes[done.at(-1)]();
      if (random.chance(0.7)) await assertAgrees(setting, done.join(' '));
    }
  });
}

function indexed(reasoning = 'No') {
  const setting = project();
  const events = Array.from({ length: 600 }, (_, at) => ({
    change_type: 'reject',
    entity_path: `src/${at}.ts`,
    reasoning,
    id: `id-${at}`,
  }));
  setting.repo.writeLog(chained(events).map(formatLine));
  const ask = (path = 'src') => setting.repo.json('diff', path, '-n', '1000').map((row) => row.id);
  const dir = join(setting.repo.path, '.selvedge/local/index');
  const expected = ask();
  assert.equal(expected.length, 600);
  return { ...setting, ask, expected, files: () => readdirSync(dir).map((name) => join(dir, name)) };
}

test('an index that is cut short, corrupt or missing a file gives the same answers', () => {
  const random = seeded(5);
  const { ask, expected, files } = indexed();
  const flipBits = (path) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte) => (random.chance(0.002) ? byte ^ 4 : byte)),
    );
  for (const spoil of [(path) => truncateSync(path, statSync(path).size >> 1), flipBits, rmSync]) {
    for (const part of ['manifest', 'segment']) {
      for (const path of files().filter((path) => path.includes(`index/${part}`))) spoil(path);
      assert.deepEqual(ask(), expected);
    }
  }
});

test('an edit that keeps the size and the modification time is seen', () => {
  const { repo, ask } = indexed();
  const path = join(repo.path, '.selvedge/log.jsonl');
  utimesSync(path, 1000, 1000);
  assert.deepEqual(ask('src/7.ts'), ['id-7']);
  writeFileSync(path, readFileSync(path, 'utf8').replace('src/7.ts', 'lib/7.ts'));
  utimesSync(path, 1000, 1000);
  assert.deepEqual([ask('src/7.ts'), ask('lib')], [[], ['id-7']]);
});

test('an index from another clone is not believed, even for the same log', () => {
  const [theirs, ours] = [indexed(), indexed()];
  const local = (setting) => join(setting.repo.path, '.selvedge/local');
  const segments = (setting) =>
    setting
      .files()
      .map((path) => path.split('/').at(-1))
      .filter((name) => name.startsWith('segment'));
  rmSync(local(ours), { recursive: true });
  cpSync(local(theirs), local(ours), { recursive: true });
  assert.deepEqual(ours.ask(), ours.expected);
  assert.ok(segments(ours).length > segments(theirs).length);
});

test('reads work where no index can be written', async () => {
  const { repo, store, ask, expected } = indexed();
  rmSync(join(repo.path, '.selvedge/local'), { recursive: true });
  repo.write({ '.selvedge/local': 'not a folder' });
  assert.deepEqual(ask(), expected);
  assert.equal((await diff(store, { entity_path: 'src/7.ts' })).result.length, 1);
});
