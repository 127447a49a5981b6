import assert from 'node:assert/strict';
import { test } from 'node:test';
import { graftFor, link } from '../../src/chain/link.ts';
import { Folder, PROJECT } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';

const script = /```python\n(.*?)```/s.exec(new Folder(PROJECT).read('docs/integrity.md'))[1];
const skip = new Folder().run('python3', ['--version']).status !== 0 && 'needs python3';

test("the manual's Python verifier accepts what Selvedge writes, and refuses what was tampered with", {
  skip,
}, async () => {
  const { repo, log } = project();
  await log('users.größe', 'add', { reasoning: 'Quotes " \\ / tabs\t, \x01\x7f\u0085\u2028\u202e and 🔥 数据库' });
  await log('users.größe', 'revert');
  await log('deps/left-pad', 'reject');
  const lines = repo.write({ 'check.py': script }).logLines();
  const [a, b, c] = lines.map((line) => JSON.parse(line));
  const check = (...log) => {
    const texts = log.map((line) => (typeof line === 'string' ? line : JSON.stringify(line)));
    const { status, stdout, stderr } = repo.writeLog(texts).run('python3', ['check.py', '.selvedge']);
    return `${status} ${stdout}${stderr}`.trim();
  };
  const tombstone = link(
    { kind: 'tombstone', id: 't', removed: [{ id: b.id, seq: b.seq, prev: b.prev, hash: b.hash }] },
    [c],
  );

  assert.equal(check(...lines), '0 3 records verify');
  assert.equal(check(a, c, tombstone), '0 4 records verify');
  assert.equal(check(a, c, graftFor(c.hash, b.hash)), '0 3 records verify');
  assert.equal(check(a, { ...b, change_type: 'modify' }, c), '1 log.jsonl line 2 does not match its hash');
  assert.equal(check(a, c), '1 seq 3 names a parent that is missing');
});
