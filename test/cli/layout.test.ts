import assert from 'node:assert/strict';
import { test } from 'node:test';
import { storyLines, toStories } from '../../src/cli/record/story-lines.ts';
import { oneLine, table } from '../../src/cli/style.ts';
import { startThatFits, widthOf, wrap } from '../../src/cli/width.ts';
import { priorAttempts } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { DAY, project } from '../helpers/store.ts';

const WIDTHS = { a: 1, ' ': 1, 'e\u0301': 1, 語: 2, '👩‍💻': 2, '🇯🇵': 2, '❤️': 2, '—': 1 };

test('columns line up around wide, combined and coloured characters', () => {
  assert.deepEqual(
    table([
      ['日本語', 'x'],
      ['e\u0301', 'y'],
      ['\x1b[1mab\x1b[22m', 'z'],
    ]),
    ['日本語  x', 'e\u0301       y', '\x1b[1mab\x1b[22m      z'],
  );
});

test('cut and wrapped text fits its width, and wrapping loses nothing', () => {
  const random = seeded(1);
  for (let round = 0; round < 200; round++) {
    const characters = ['a', ...Array.from({ length: random.below(60) }, () => random.pick(Object.keys(WIDTHS)))];
    const [text, width] = [characters.join(''), 2 + random.below(30)];
    assert.equal(
      widthOf(text),
      characters.reduce((sum, character) => sum + WIDTHS[character], 0),
    );
    const lines = wrap(text, width);
    for (const line of [...lines, oneLine(text, width)]) assert.ok(widthOf(line) <= width && line.isWellFormed(), line);
    assert.equal(lines.join('').replaceAll(' ', ''), text.replaceAll(' ', ''));
  }
});

const tell = async (store, entity_path) => storyLines(toStories((await priorAttempts(store, { entity_path })).result));

test('a change to several files that was undone as a whole is one story', async () => {
  const { repo, store, log, clock } = project();
  const onBoth = async (type, reasoning, git_commit) => {
    clock.now += DAY;
    const fields = { reasoning, git_commit: git_commit.repeat(40), changeset_id: 'spawn' };
    return [await log('src/a.c', type, fields), await log('src/b.c', type, fields)].map(({ id }) => id.slice(0, 8));
  };
  await onBoth('modify', 'Use posix_spawn\n\nfork is slow.', 'a');
  const [a, b] = await onBoth('revert', 'It broke the build.', 'b');
  await onBoth('supersede', 'Fixed upstream.', 'c');
  assert.deepEqual(await tell(store, 'src'), [
    `src/b.c and 1 more  re-opened  ${b}`,
    '  tried       2027-01-02  aaaaaaa  Use posix_spawn. fork is slow.',
    '  reverted    2027-01-03  bbbbbbb  It broke the build.',
    '  re-opened   2027-01-04  ccccccc  Fixed upstream.',
    `  also on     src/a.c (${a})`,
  ]);
  assert.match(repo.cli('prior-attempts', 'src', '-n', '1').stdout, /and 1 more/);
  assert.equal(repo.json('prior-attempts', 'src', '-n', '1').length, 1);
});

test('a story says when its verdict has expired, is contested, or was only inferred', async () => {
  const { store, log } = project();
  await log('deps/redis', 'reject', { expires_when: 'date:2026-01-01', constraint: 'One process' });
  const added = await log('deps/redis', 'add');
  const story = (await tell(store, 'deps/redis')).join('\n');
  assert.match(story, /^deps\/redis {2}rejected {2}\w{8} {2}\[contested\] {2}\[expired\]\n {2}rejected/);
  assert.match(story, new RegExp(`One process[^]*2026-01-01 has passed[^]*${added.id.slice(0, 8)}`));
  await log('a.ts', 'add');
  await log('a.ts', 'remove');
  assert.match((await tell(store, 'a.ts')).join('\n'), /inferred from a removal\]\n {2}tried.*\n {2}removed/);
});

test('text of wide and narrow runs is cut at the last character that fits', () => {
  const text = 'ab日本語🔥한글 cd';
  assert.deepEqual(
    [3, 4, 7, 9, 10, 13, 16, 17].map((width) => startThatFits(text, width)),
    ['ab', 'ab日', 'ab日本', 'ab日本語', 'ab日本語🔥', 'ab日本語🔥한', 'ab日本語🔥한글 c', text],
  );
});
