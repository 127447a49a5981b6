import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatHunks, parsePatch, signedLines } from '../../src/common/patch.ts';
import { commitPatches } from '../../src/git/commit-patches.ts';
import { readRevert } from '../../src/git/revert-message.ts';
import { editsFromApplyPatch } from '../../src/recall/edits/apply-patch.ts';
import { editFromPatch, editFromTexts } from '../../src/recall/edits/edit.ts';
import { changeFromShell } from '../../src/recall/shell/shell.ts';
import { seeded } from '../helpers/random.ts';
import { project } from '../helpers/store.ts';
import { hitsFor, lines, reject, reverted, workspaceWith } from './setup.ts';

const [A, B] = ['1a2b3c4d5e6f', '9f8e7d6c5b4a'];

for (const [message, expected] of [
  [`Revert "Add x"\n\nThis reverts commit ${A}.`, { commits: [A], subjects: ['Add x'], reason: '' }],
  [
    `Revert "Add x"\r\n\r\nThis reverts commit ${A}.\r\n\r\nToo slow.\r\nSigned-off-by: T <t@example.com>`,
    { reason: 'Too slow.' },
  ],
  [`Revert "x"\n\nThis reverts commit ${A}, which leaks.`, { reason: `This reverts commit ${A}, which leaks.` }],
  [`Revert "Merge"\n\nThis reverts commit ${A}, reversing\nchanges made to ${B}.`, { commits: [A], reason: '' }],
  [`Go back\n\nThis reverts commit ${A} (Add x, 2027-01-01).`, { commits: [A], subjects: [], reason: 'Go back' }],
  [
    `Undo\n\nThis reverts the following commits:\n\n  ${A} one\n  ${B} two\n\nCrash.`,
    { commits: [A, B], reason: 'Undo\n\nCrash.' },
  ],
  [`Revert ${A} and ${B}`, { commits: [A, B] }],
  [`unix: revert ${A}, replaced by ${B}`, { commits: [A] }],
  [`Revert to ${A}`, { commits: [] }],
  ['Revert "Add x (#12)" (#15)', { pullRequest: 12, subjects: ['Add x (#12)'], reason: '' }],
  ['Revert "Add x" (#15)', { pullRequest: undefined }],
  ['Revert "Add x" (#15)\n\nReverts acme/shop#12\n\nBroke login.', { pullRequest: 12, reason: 'Broke login.' }],
  ['Revert "Revert "Add x""', { subjects: ['Revert "Add x"'] }],
  [`Reapply "Add x"\n\nThis reverts commit ${A}.`, { commits: [A], reason: '' }],
  ['revert: feat(ui): add x', { subjects: ['feat(ui): add x'] }],
  ['Partially revert "Add x"', { partial: true }],
  ['fix: revert the sso rollout', { subjects: ['the sso rollout'] }],
  ['feat(ui): add a revert button', undefined],
  ['feat: revert edits with one key', undefined],
  ['fix: revert button stays grey', undefined],
  ['Release 1.2\n\n* Revert "Add x"', undefined],
  ['Stop early\n\nOn old systems this reverts to polling.', undefined],
]) {
  test(`a commit message is read: ${JSON.stringify(message).slice(0, 70)}`, () => {
    const revert = readRevert(message);
    assert.deepEqual(
      revert && Object.fromEntries(Object.keys(expected ?? {}).map((key) => [key, revert[key]])),
      expected,
    );
  });
}

test('a loose diff gives its lines, and formatted hunks read back as they were', () => {
  const [loose] = parsePatch('Changed this:\r\n+ added\r\n- removed\r\n');
  assert.deepEqual([loose.path, signedLines(loose, '+'), signedLines(loose, '-')], ['', [' added'], [' removed']]);
  const hunks = '@@ -1,3 +1,2 @@ f()\n a\n--- a comment\n+++ count\n-- \n@@ -9,0 +9 @@\n+b';
  assert.deepEqual(parsePatch(`--- a/x\n+++ b/x\n${hunks}\n-- \n2.39.5\n`).map(formatHunks), [hunks]);
  assert.deepEqual(parsePatch('nothing like a patch'), []);
});

test("git's patches of random files give the edits that git made", async () => {
  const random = seeded(1);
  const { repo, store } = project();
  const names = [
    'a.txt',
    'with space.sql',
    'é/日本.c',
    'a b/a b',
    ...(process.platform === 'win32' ? [] : ['q"\t.txt']),
  ];
  const tricky = ['-- a', '++ b', '@@ -1 +1 @@', 'diff --git a b', '', ' ', '- ', '\\ No'];
  let count = 0;
  const states = [{}];
  const ids = Array.from({ length: 12 }, () => {
    const grow = (text = '') =>
      text
        .split('\n')
        .flatMap((line) =>
          (random.chance(0.8) ? line : []).concat(
            random.chance(0.4) ? `\n${random.pick(tricky)}\nline ${count++}` : [],
          ),
        );
    states.push(
      Object.fromEntries(
        names.map((name) => [
          name,
          lines(`first of ${name}`, ...grow(states.at(-1)[name]).filter((line) => !line.startsWith('first'))),
        ]),
      ),
    );
    return repo.commit('Edit', states.at(-1));
  });
  let checked = 0;
  for await (const [id, files] of commitPatches(store, ids, 1000)) {
    const [before, after] = states.slice(ids.indexOf(id));
    for (const file of files) {
      assert.equal(editFromPatch(file, (path) => before[path]).after(), after[file.path], file.path);
      checked++;
    }
  }
  assert.ok(checked > 40);
});

test('no input makes a parser or the matcher throw', async () => {
  const random = seeded(7);
  const pieces = [
    ...'\n \n \n ; | && > >> < << <<- 2>&1 ( ) $( ` \' " \\ # { } [ ] /* */ // """ -- + - @@ * = : , . é \0'.split(' '),
    ...'cd cp mv rm sed -i s/a/b/ tee cat echo printf %s git apply patch bash -c psql npm i EOF __proto__ a.sql'.split(
      ' ',
    ),
    ...['--- a/x', '+++ b/x', 'diff --git ', '@@ -1,2 +1 @@', 'rename to "\\303', '*** Add File: ', '*** Move to: x'],
    ...[
      'Revert "',
      'This reverts commit ',
      A,
      'ALTER TABLE users ADD',
      'class User',
      'def f(',
      '"dependencies": {',
      'env.X',
    ],
  ];
  const noise = () =>
    Array.from({ length: random.below(40) }, () => random.pick(pieces) + random.pick(['', ' '])).join('');
  const paths = ['a.sql', 'models.py', 'package.json', 'Cargo.toml', 'a.ts'];
  const workspace = workspaceWith({ 'a.sql': 'a\n' });
  for (let round = 0; round < 1500; round++) {
    const [text, path] = [noise(), random.pick(paths)];
    assert.ok(readRevert(text)?.commits.every((hash) => text.includes(hash)) ?? true);
    for (const { hunks } of parsePatch(text)) for (const line of hunks.flat()) assert.match(line, /^[ +-]/);
    const shell = changeFromShell(text, workspace);
    const edits = [...shell.edits, ...editsFromApplyPatch(text, workspace), editFromTexts(path, noise(), text)];
    const events = [...reject(path, noise()), ...reject(`${path}::f`), ...reverted('users.a', { diff: noise() })];
    const hits = await hitsFor(events, { ...shell, edits });
    assert.equal(new Set(hits.map(({ verdict }) => verdict.record.id)).size, hits.length);
  }
});

test('a wrapped subject in a list of reverts is no part of the reason', () => {
  const message =
    'Revert 1a2b3c4\n\nIt hangs.\n\nRevert "Add a flag for\n        detached children."\nRevert "Test it"';
  assert.equal(readRevert(message).reason, 'Revert 1a2b3c4\n\nIt hangs.');
});
