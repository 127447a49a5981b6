import assert from 'node:assert/strict';
import { test } from 'node:test';
import { graftFor, link } from '../../src/chain/link.ts';
import { anchor, verify } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { Folder } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';
import { append, assertOutcome, attempt, NO_GIT, plainRepo, storeOf } from './scene.ts';

const against = { anchor: 'anchor.json' };
const lines = (records) => records.map((record) => JSON.stringify(record));

async function anchored(...paths) {
  const folder = new Folder().writeLog([]);
  const records = append(folder, ...paths);
  await anchor(storeOf(folder), { output: 'anchor.json' });
  return { folder, records };
}

test('an anchor holds as the log grows, and counts what it does not cover', () => {
  const folder = new Folder().writeLog([]);
  const [, head] = append(folder, 'a', 'b');
  const { count, heads } = folder.json('anchor', '-o', 'anchor.json');
  assert.deepEqual([count, heads], [2, [head.hash]]);
  append(folder, 'c', 'd', 'e');
  const check = folder.json('verify', '--anchor', 'anchor.json').checks.at(-1);
  assert.deepEqual([check.status, check.unanchored], ['PASS', 3]);
  assert.match(check.detail, /3 records unanchored/);
});

test('a rewrite with every hash computed again, and a cut, fail only against the anchor', async () => {
  const { folder, records } = await anchored('a', 'b', 'c');
  const forged = chained(
    records.map(({ v, seq, prev, hash, ...fields }, at) => (at === 0 ? { ...fields, reasoning: 'Else' } : fields)),
  );
  for (const log of [forged, records.slice(0, 2)]) {
    await assertOutcome(folder.writeLog(lines(log)), [0]);
    await assertOutcome(folder, [1, 'FAIL rewritten'], against);
  }
});

test('a graft made after the anchor excuses no deletion, and one made before it stands', async () => {
  const {
    folder,
    records: [a, b, c],
  } = await anchored('a', 'b', 'c');
  const grafted = [a, c, graftFor(c.hash, b.hash)];
  await assertOutcome(folder.writeLog(lines(grafted)), [1, 'FAIL rewritten'], against);
  await anchor(storeOf(folder), { output: 'anchor.json' });
  await assertOutcome(folder, [0], against);
  await assertOutcome(folder.writeLog(lines([...grafted, b])), [0], against);
});

test('a later tombstone is reported, and fails if it misstates what it removed', async () => {
  const {
    folder,
    records: [a, b, c],
  } = await anchored('a', 'b', 'c');
  const tombstone = (prev) =>
    link({ kind: 'tombstone', id: 't', removed: [{ id: b.id, seq: b.seq, prev, hash: b.hash }] }, [c]);
  await assertOutcome(folder.writeLog(lines([c, tombstone([])])), [1, 'FAIL rewritten', 'WARN removed_since'], against);
  await assertOutcome(folder.writeLog(lines([a, c, tombstone(b.prev)])), [0, 'WARN removed_since'], against);
  await anchor(storeOf(folder), { output: 'anchor.json' });
  await assertOutcome(folder, [0], against);
});

test('a broken log is not anchored, and no other file is overwritten', async () => {
  const { folder, records } = await anchored('a', 'b');
  for (const output of ['.selvedge/log.jsonl', 'no/such.json', '.selvedge'])
    await assert.rejects(anchor(storeOf(folder), { output }), { code: 'bad_input' });
  assert.equal(folder.logLines().length, 2);
  await assert.rejects(anchor(storeOf(folder.writeLog(lines(records.slice(1))))), /Only a log that verifies/);
});

test('an anchor file reads the same with a BOM, CRLF or UTF-16; a mangled one never passes for another', async () => {
  const { folder, records } = await anchored('a', 'b');
  const text = folder.read('anchor.json');
  const saved = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const bytes of [saved, Buffer.from(saved, 'utf16le')])
    await assertOutcome(folder.write({ 'anchor.json': bytes }), [0], against);
  await assert.rejects(verify(storeOf(folder), { anchor: 'nope' }), { code: 'not_found' });

  folder.writeLog(lines(records.slice(0, 1)));
  const random = seeded(1);
  for (let round = 0; round < 100; round++) {
    const at = random.below(text.length);
    folder.write({
      'anchor.json': text.slice(0, at) + random.pick([...'"{}[],0a ']) + text.slice(at + random.below(90)),
    });
    const ending = await verify(storeOf(folder), against).then(
      ({ result }) => result.exit_code,
      ({ code }) => code,
    );
    assert.ok(ending === 1 || ending === 'bad_input', folder.read('anchor.json'));
  }
});

test('a tag reaches clones, outlives a rewrite of git history, and is not shadowed by a file', async () => {
  const repo = plainRepo();
  attempt(repo, 'a');
  const { tag } = repo.json('anchor', '--tag');
  await assertOutcome(repo.clone(), [0], { anchor: tag });
  await assert.rejects(anchor(storeOf(repo), { tag }), /already exists/);
  await assert.rejects(anchor(storeOf(repo), { tag: '--delete' }), { code: 'bad_input' });
  repo.git('reset', '--hard', 'HEAD~');
  append(repo, 'b');
  assert.match((await anchor(storeOf(repo), { output: tag })).warnings[0], /uncommitted/);
  await assertOutcome(repo, [1, 'FAIL rewritten'], { anchor: tag });
  await assertOutcome(repo, [1, 'FAIL rewritten'], { anchor: tag }, NO_GIT);
});

test('a signed tag passes only where git trusts its signer', async (context) => {
  const keys = new Folder();
  if (keys.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', 'key']).status !== 0)
    return context.skip('needs ssh-keygen');
  const repo = plainRepo();
  attempt(repo, 'a');
  repo.git('config', 'gpg.format', 'ssh');
  repo.git('config', 'user.signingKey', `${keys.path}/key`);
  repo.git('config', 'gpg.ssh.allowedSignersFile', `${keys.write({ signers: '' }).path}/signers`);
  await anchor(storeOf(repo), { tag: 'signed', sign: true });
  await assertOutcome(repo, [1, 'FAIL bad_signature'], { anchor: 'signed' });
  keys.write({ signers: `test@example.com ${keys.read('key.pub')}` });
  const { checks, exit_code } = (await verify(storeOf(repo), { anchor: 'signed' })).result;
  assert.equal(exit_code, 0);
  assert.match(checks.at(-1).detail, /Good .* signature for test@example\.com/);
});
