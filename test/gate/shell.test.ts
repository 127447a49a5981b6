import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { changeFromShell, checkChange, editsFromApplyPatch, workspaceOf } from '../../src/index.ts';
import { Folder } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';
import { lines, outcomeOf, reject, reverted, workspaceWith } from './setup.ts';

const PATCH = lines('--- a/a.txt', '+++ b/a.txt', '@@ -1,2 +1,2 @@', ' one', '-two', '+deux');
const FILES = { 'a.txt': 'one\ntwo\n', 'sub/b.txt': 'b\n', 'sub/c.txt': 'c\n', 'fix.patch': PATCH };
const playing = (command) => changeFromShell(command, workspaceWith(FILES));

for (const command of [
  'echo x>f.sql',
  `echo "a  b" 'c;d' e\\ f >> a.txt; echo done`,
  "printf '%s\\n' one 'two > three' > 'new file.txt'",
  'cat > new.txt <<EOF\n$ > x\n\\$HOME\nEOF\necho after >> new.txt',
  "cat <<-'END' | tee -a a.txt sub/b.txt >/dev/null\n\trm a.txt \\$x\n\tEND",
  'cat a.txt > out 2>&1',
  'cat < a.txt | cat - sub/b.txt > both',
  'tee here <<< "a string"',
  'cd sub && echo x > b.txt && cd .. && echo y > top',
  '(cd sub; rm c.txt); echo x > c.txt',
  'cp a.txt sub',
  'mv a.txt sub/moved.txt',
  'rm -f sub/*.txt # rm a.txt',
  'touch new a.txt',
  "sed -i.bak -e 's/two/2 &/' -e 's|one|1|g' a.txt && rm a.txt.bak",
  "sed -i.bak '/one/a\\\nbetween' a.txt; rm a.txt.bak",
  "sed 's/two/2/' a.txt > copy",
  'git apply fix.patch',
  `git apply <<'EOF'\n${PATCH}EOF`,
  'git apply fix.patch && git apply -R fix.patch',
  'git apply --check fix.patch',
  'A=1 env B=2 bash -c \'echo "in side" > inner\'',
  'if true; then echo x > f; fi',
  'echo one \\\n  two > joined',
]) {
  test(`a command's edits are what bash does: ${JSON.stringify(command).slice(0, 60)}`, {
    skip: process.platform === 'win32',
  }, () => {
    const folder = new Folder().write(FILES);
    assert.equal(folder.run('bash', ['-c', command]).status, 0);
    const names = folder.run('find', ['.', '-type', 'f']).stdout.trim().split('\n');
    const expected = { ...FILES };
    for (const { path, deleted, after } of playing(command).edits) {
      if (deleted) delete expected[path];
      else expected[path] = after();
    }
    assert.deepEqual(expected, Object.fromEntries(names.map((name) => [name.slice(2), folder.read(name)])));
  });
}

const WATCHED = 'migrations/2.sql';
const onWatched = (command) =>
  outcomeOf(reverted(WATCHED), changeFromShell(command, workspaceWith({ [WATCHED]: 'a\n' })));

test('commands that only read a reverted watched file pass', async () => {
  for (const command of [
    `cat ${WATCHED}`,
    `cat ${WATCHED} > out`,
    `git diff -- ${WATCHED}`,
    `pytest ${WATCHED} 2>&1 | tee log`,
    `sed -n 1,5p ${WATCHED}`,
    `cp ${WATCHED} /tmp/copy`,
    `git restore --staged ${WATCHED}`,
    `git commit -m "rm ${WATCHED}; echo > ${WATCHED}"`,
    `git commit -m "$(cat <<'EOF'\nDon't "fix" it :)\nrm ${WATCHED}\nEOF\n)"`,
    `[[ a > ${WATCHED} ]] && true`,
    `selvedge prior-attempts ${WATCHED}`,
    `selvedge supersede ${WATCHED} -r "needed > ever; rm ${WATCHED}"`,
    `cd "$OTHER" && rm ${WATCHED}`,
  ]) {
    assert.equal(await onWatched(command), 'pass', command);
  }
});

test('commands that write a reverted watched file are denied', async () => {
  for (const command of [
    `sed -i 's/a/b/' ${WATCHED}`,
    `sed -i '' -E '/a/d' ${WATCHED}`,
    `sed -Ei 's/(a)/b/' ${WATCHED}`,
    `perl -pi -e 's/a/b/' ${WATCHED}`,
    `rm ${WATCHED}`,
    'rm -r migrations',
    `generate | sudo tee ${WATCHED}`,
    `echo x >> ${WATCHED}`,
    `echo x>${WATCHED}`,
    `cp /tmp/x ${WATCHED}`,
    `git mv ${WATCHED} elsewhere.txt`,
    'git -C migrations checkout HEAD~1 -- 2.sql',
    `F=${WATCHED}; echo x > "$F"`,
  ]) {
    assert.equal(await onWatched(command), 'deny', command);
  }
});

test('paths are taken from the working directory, and those outside the project are ignored', async () => {
  const { repo, store, log } = project();
  repo.write({ 'backend/migrations/2.sql': 'a\n' });
  await log('backend/migrations/2.sql', 'revert');
  const workspace = workspaceOf(store, join(repo.path, 'backend'));
  const denials = async (path) =>
    (await checkChange(store, changeFromShell(`echo x >> '${path}'`, workspace))).result.length;
  assert.equal(await denials(join(repo.path, 'backend/migrations/2.sql')), 1);
  assert.equal(await denials('migrations/2.sql'), 1);
  assert.equal(await denials('../other/migrations/2.sql'), 0);
  assert.equal(await denials('../../backend/migrations/2.sql'), 0);
});

test('package installs are found, with their names alone', () => {
  for (const [command, ...names] of [
    ['npm i -D lodash@4 @scope/kit@^1 -w web', 'lodash', '@scope/kit'],
    ['cd sub && pnpm --filter web add zod', 'zod'],
    ['yarn workspace web add left-pad', 'left-pad'],
    ["python3 -m pip install -r requirements.txt 'requests[socks]>=2'", 'requests'],
    ['uv pip install flask; uv add --group dev pytest', 'flask', 'pytest'],
    ['cargo add serde --features derive', 'serde'],
    ['go get github.com/pkg/errors@v0.9.1 example.com/gone@none', 'github.com/pkg/errors'],
    ['npm install'],
    ['npm uninstall lodash; npm view lodash; echo npm i lodash'],
    ['npm i -g lodash'],
    ['cd /tmp && npm i lodash'],
  ]) {
    assert.deepEqual(playing(command).installs, names, command);
  }
});

test('statements sent to a database are matched', async () => {
  const sql = 'ALTER TABLE users ADD COLUMN sso_token TEXT;';
  const sending = (command) => outcomeOf(reject('users.sso_token'), playing(command));
  assert.equal(await sending(`psql "$URL" -c "${sql}"`), 'deny');
  assert.equal(await sending(`sqlite3 app.db '${sql}'`), 'deny');
  assert.equal(await sending(`echo '${sql}' | docker compose exec -T db psql -U app`), 'deny');
  assert.equal(await sending(`mysql app <<SQL\n${sql}\nSQL`), 'deny');
  assert.equal(await sending("psql -c 'SELECT sso_token FROM users'"), 'pass');
  assert.equal(await sending(`grep -r '${sql}' .`), 'pass');
});

test("apply_patch's format gives an edit for each file, also inside a shell command", () => {
  const patch = lines(
    '*** Begin Patch',
    '*** Add File: new.txt',
    '+new',
    '*** Delete File: b.txt',
    '*** Update File: ../a.txt',
    '*** Move to: moved.txt',
    '@@ heading',
    ' one',
    '-two',
    '+deux',
    '*** End of File',
    '*** Add File: /elsewhere/x',
    '+x',
    '*** End Patch',
  );
  const edits = editsFromApplyPatch(patch, workspaceWith(FILES, '/repo/sub'));
  assert.deepEqual(
    edits.map(({ path, added, removed, created, deleted, movedFrom }) => [
      path,
      added,
      removed,
      created,
      deleted,
      movedFrom,
    ]),
    [
      ['sub/new.txt', ['new'], [], true, false, undefined],
      ['sub/b.txt', [], ['b'], false, true, undefined],
      ['sub/moved.txt', ['deux'], ['two'], false, false, 'a.txt'],
    ],
  );
  const viaShell = playing(`cd sub && apply_patch <<'EOF'\n${patch}EOF`).edits;
  assert.equal(viaShell.find(({ path }) => path === 'sub/moved.txt').after(), 'one\ndeux\n');
});
