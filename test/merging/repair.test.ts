import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { history, repair } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { Folder } from '../helpers/sandbox.ts';
import { chained, project } from '../helpers/store.ts';
import { assertFails, assertVerifies, LOG, pathsIn, started } from './helpers.ts';

const forgetJournal = (repo) => rmSync(join(repo.path, '.git/selvedge'), { recursive: true, force: true });
const forge = (line) => line.replace('"reasoning":"', '"reasoning":"forged ');

/** Four records, of which the last three are committed only if asked. */
async function four({ commit = true, journal = true } = {}) {
  const at = await started();
  for (const path of ['second', 'third', 'fourth']) await at.log(path, 'add');
  if (commit) at.repo.commit('More');
  if (!journal) forgetJournal(at.repo);
  return { ...at, lines: at.repo.logLines() };
}

/** Checks that the plan changes nothing, and that applying it does what it said, once. */
async function repaired({ repo, store }, options = {}) {
  const before = repo.read(LOG);
  const { result: plan } = await repair(store, options);
  assert.equal(repo.read(LOG), before);
  const { result } = await repair(store, { ...options, apply: true });
  assert.deepEqual(result.steps, plan.steps);
  assert.deepEqual(result.unresolved, []);
  await assertVerifies(store, { deep: true });
  assert.deepEqual((await repair(store)).result.steps, []);
  return {
    ...result,
    told: result.steps.map(({ action, why, line }) => [action, why, line].filter(Boolean).join(' ')),
  };
}

describe('repair restores', () => {
  test('the last committed line after it was cut', async () => {
    const at = await four({ journal: false });
    at.repo.writeLog(at.lines.slice(0, -1)).commit('Cut');
    await assertFails(at.store);
    assert.deepEqual((await repaired(at)).told, ['restore lost']);
    assert.deepEqual(at.repo.logLines(), at.lines);
  });

  test('what merge -s ours left out', async () => {
    const { repo, store, log } = await started();
    repo.git('switch', '-qc', 'topic');
    await log('deps/redis', 'reject');
    repo.commit('No');
    repo.git('switch', '-q', 'main');
    repo.git('merge', '-s', 'ours', '--no-edit', 'topic');
    const clone = project(repo.clone());
    await assertFails(store);
    await repaired(clone);
    assert.deepEqual(pathsIn(clone.repo), ['first', 'deps/redis']);
  });

  test('a log that was deleted', async () => {
    const { repo, store, lines } = await four({ journal: false });
    rmSync(join(repo.path, '.selvedge'), { recursive: true });
    await repair(store, { apply: true });
    assert.deepEqual(repo.logLines(), lines);
  });

  for (const [source, options] of [
    ['git', { journal: false }],
    ['the journal', { commit: false }],
  ]) {
    test(`an edited line and deleted ones in their places, from ${source}`, async () => {
      const at = await four(options);
      const edited = forge(at.lines[3]);
      at.repo.writeLog([at.lines[0], edited]);
      const { told, taken_out } = await repaired(at);
      assert.deepEqual(told, ['restore lost', 'restore lost', 'restore edited 2']);
      assert.deepEqual(at.repo.logLines(), at.lines);
      assert.equal(readFileSync(taken_out, 'utf8'), `${edited}\n`);
    });

    test(`a line that was edited and stripped of its chain fields, from ${source}`, async () => {
      const at = await four(options);
      const { v, seq, prev, hash, ...bare } = JSON.parse(forge(at.lines[3]));
      at.repo.writeLog([...at.lines.slice(0, 3), JSON.stringify(bare)]);
      await repaired(at);
      assert.deepEqual(at.repo.logLines(), at.lines);
    });

    test(`a torn last line, from ${source}`, async () => {
      const at = await four(options);
      at.repo.write({ [LOG]: at.repo.read(LOG).slice(0, -90) });
      assert.deepEqual((await repaired(at)).told, ['remove not_json 4', 'restore lost']);
      assert.deepEqual(at.repo.logLines(), at.lines);
    });
  }

  test('an edit of the same length in an old commit', async () => {
    const at = await four({ journal: false });
    at.repo.commit('Edit', { [LOG]: at.repo.read(LOG).replace('add of second', 'add of SECOND') });
    await at.log('fifth', 'add');
    at.repo.commit('Later');
    await repaired(at);
    assert.deepEqual(at.repo.logLines().slice(0, 4), at.lines);
  });

  test('the log after any random damage to its committed lines', async () => {
    const at = await four({ journal: false });
    const random = seeded(7);
    for (let round = 0; round < 12; round++) {
      const bytes = Buffer.from(`${at.lines.join('\n')}\n`);
      for (let hits = 1 + random.below(4); hits > 0; hits--)
        bytes[random.below(bytes.length)] = random.pick([0, 10, 34, 48, 255]);
      at.repo.write({ [LOG]: bytes });
      assert.deepEqual((await repair(at.store, { apply: true })).result.unresolved, []);
      assert.deepEqual(at.repo.logLines(), at.lines);
    }
  });
});

describe('repair mends', () => {
  test('a conflict of a merge that ran no driver, with or without its markers', async () => {
    const origin = await started();
    for (const branch of ['theirs', 'ours']) {
      origin.repo.git('switch', '-qc', branch, 'main');
      await origin.log(branch, 'add');
      origin.repo.commit(branch);
    }
    const at = project(origin.repo.clone().write({ '.git/info/attributes': '* merge=text\n' }));
    assert.equal(at.repo.run('git', ['-c', 'merge.conflictStyle=diff3', 'merge', 'origin/theirs']).status, 1);
    const keptBoth = at.repo.logLines().filter((line) => line.startsWith('{'));
    at.repo.commit('Merge with markers');
    await assertFails(at.store);
    assert.deepEqual(
      (await repaired(at)).told,
      [2, 4, 5, 7].map((line) => `remove conflict_marker ${line}`),
    );
    assert.deepEqual(at.repo.logLines(), keptBoth);
    assert.deepEqual(pathsIn(at.repo), ['first', 'ours', 'theirs']);
  });

  test('duplicates and order, in a file with a BOM and CRLF', async () => {
    const at = await four();
    const [a, b, c, d] = at.lines;
    at.repo.write({ [LOG]: `\uFEFF${[c, a, b, d, b].join('\r\n')}` });
    assert.deepEqual((await repaired(at)).told, ['remove duplicate 5', 'reorder 3', 'reorder 2']);
    assert.deepEqual(at.repo.logLines(), at.lines);
  });

  test('typed events by chaining them under their ids, and a typed tombstone by taking it out', async () => {
    const at = await four();
    const { id, seq, prev, hash } = JSON.parse(at.lines[0]);
    const typed = [
      { change_type: 'reject', entity_path: 'typed', ticket: 7 },
      { kind: 'tombstone', removed: [{ id, seq, prev, hash }] },
    ];
    at.repo.writeLog([...typed.map((record) => JSON.stringify(record)), ...at.lines]).commit('Type');
    const rows = async () => (await history(at.store)).result.map(({ id, timestamp }) => [id, timestamp]);
    const before = await rows();
    assert.deepEqual((await repaired(at)).told, ['remove unchained 2', 'chain 1']);
    assert.deepEqual(await rows(), before);
    const last = JSON.parse(at.repo.logLines().at(-1));
    assert.deepEqual([last.seq, last.ticket], [5, 7]);
  });

  test('a pick made without the driver by a graft, not by bringing its parent', async () => {
    const at = await started();
    at.repo.git('switch', '-qc', 'topic');
    for (const path of ['left', 'picked']) await at.log(path, 'add');
    const [first, , picked] = at.repo.logLines();
    at.repo.commit('Both');
    at.repo.git('switch', '-q', 'main');
    at.repo.writeLog([first, picked]).commit('Pick');
    assert.deepEqual((await repaired(at)).told, ['graft left_behind']);
  });
});

describe('what nobody can find', () => {
  const lines = chained(
    ['a', 'b', 'c'].map((entity_path) => ({ change_type: 'add', entity_path, reasoning: 'why' })),
  ).map((record) => JSON.stringify(record));

  for (const [code, damaged] of [
    ['missing_parent', [lines[0], lines[2]]],
    ['edited', lines.with(1, forge(lines[1]))],
  ]) {
    test(`is left as it is (${code}) until --graft, outside git too`, async () => {
      const at = project(new Folder().writeLog(damaged));
      const { result } = await repair(at.store, { apply: true });
      assert.deepEqual(
        result.unresolved.map((finding) => finding.code),
        [code],
      );
      assert.deepEqual(at.repo.logLines(), damaged);
      await repaired(at, { graft: true });
      assert.deepEqual(pathsIn(at.repo), ['a', 'c', 'graft']);
    });
  }

  test('makes the command exit 1 and name the way out', () => {
    const repo = new Folder().writeLog([lines[0], '=======', lines[2]]);
    const { status, stdout } = repo.cli('repair', '--apply');
    assert.equal(status, 1);
    assert.match(stdout, /remove +log.jsonl:2 +a conflict marker.*kept in .selvedge.local.repair.*--apply --graft/s);
  });
});
