// Fuzzing for the parsers whose own tests have none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toIsoDate } from '../../src/exchange/sources/dates.ts';
import { openStore, SelvedgeError } from '../../src/index.ts';
import { isIntact } from '../../src/record/hash.ts';
import { readInstant } from '../../src/record/time.ts';
import { parseEntry } from '../../src/store/journal.ts';
import { readSettings } from '../../src/store/settings.ts';
import { seeded } from '../helpers/random.ts';
import { Folder } from '../helpers/sandbox.ts';
import { chained } from '../helpers/store.ts';

/** Copies of the samples, each with a few characters dropped, doubled or replaced. */
function* mangled(samples, count) {
  const random = seeded(11);
  const pieces = ['', ...'"\\{}[]=,.:/-0 \n\r\t\0\x1bé', '__proto__', '99999999999999999999'];
  for (let round = 0; round < count; round++) {
    let text = random.pick(samples);
    for (let edits = 1 + random.below(3); edits > 0; edits--) {
      const at = random.below(text.length);
      text = text.slice(0, at) + random.pick(pieces) + text.slice(at + random.below(3) - 1);
    }
    yield text;
  }
}

test('a mangled journal line is passed over, fails its hash, or holds the same record', () => {
  const [record] = chained([{ change_type: 'reject', entity_path: 'deps/redis', id: 'a' }]);
  const samples = ['main', 'a"b/é', ''].map((branch) => JSON.stringify({ branch, record }));
  for (const sample of samples) assert.deepEqual(parseEntry(sample), JSON.parse(sample));
  for (const line of mangled(samples, 5000)) {
    const entry = parseEntry(line);
    if (entry && isIntact(entry.record)) assert.deepEqual(entry.record, record);
  }
});

test('mangled settings keep their types, and change no prototype', async () => {
  const folder = new Folder();
  const store = openStore({ cwd: folder.path, env: {} });
  const shapeOf = ({ gate, hosted, diff_bytes, hook, audit }) =>
    [gate, hosted, diff_bytes, hook.watch_globs.join, audit.ignore.join].map((value) => typeof value);
  const expected = shapeOf(await readSettings(store));
  const samples = [
    'gate = "strict"\ndiff_bytes = 10\n[hook]\nwatch_globs = ["a/**"]\n',
    '[__proto__]\nhosted = true\n[audit.__proto__]\nhosted = true\n',
  ];
  for (const text of mangled(samples, 400)) {
    folder.write({ '.selvedge/config.toml': text });
    assert.deepEqual(shapeOf(await readSettings(store)), expected, text);
    assert.equal({}.hosted, undefined);
  }
});

test('a mangled date is refused, or read in a year that it names', () => {
  for (const text of mangled(['31/12/2026', '12/31/2026 11:59 PM', '1.2.2026 08:00', '2026-12-31 23:59:59'], 5000)) {
    try {
      const date = toIsoDate(text);
      if (readInstant(date) !== undefined) assert.ok(text.split(/\D+/).includes(date.slice(0, 4)), text);
    } catch (error) {
      if (!(error instanceof SelvedgeError)) throw error;
    }
  }
});
