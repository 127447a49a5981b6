import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { graftFor } from '../../src/chain/link.ts';
import { verify } from '../../src/index.ts';
import { parentsLeftBehind } from '../../src/operations/history/left-behind.ts';
import { lostRecords } from '../../src/operations/history/lost.ts';
import { withSnapshot } from '../../src/store/read.ts';
import { Folder, gitRepo, tempDir } from '../helpers/sandbox.ts';
import { chained, DAY, START } from '../helpers/store.ts';
import { append, assertOutcome, asText, attempt, event, NO_GIT, plainRepo, storeOf } from './scene.ts';

const cutLastLine = (repo) => repo.writeLog(repo.logLines().slice(0, -1));

test('outside git, an edit exits 1 and names the seq, line, id, entity and next step', () => {
  const folder = new Folder().writeLog([]);
  const [, second] = append(folder, 'a', 'users.email', 'c');
  const good = folder.json('verify');
  assert.deepEqual(Object.keys(good), ['strict', 'db_path', 'checks', 'exit_code', 'chain_manifest']);
  assert.deepEqual([good.chain_manifest.records, good.chain_manifest.excluded_fields], [3, ['hash']]);
  folder.writeLog(folder.logLines().map((line) => line.replace('Why users', 'Not users')));
  const { status, stdout } = folder.cli('verify');
  assert.equal(status, 1);
  assert.ok(stdout.includes(`line 2 (seq 2, id ${second.id}, users.email) was edited`), stdout);
  assert.match(stdout, /selvedge repair/);
});

test('text from the log cannot act on the terminal', () => {
  const folder = new Folder().writeLog([JSON.stringify(event('a\x1b[2J\nPASS'))]);
  assert.match(folder.cli('verify').stdout, /a\\u001b\[2J PASS/);
});

test('reformatting, CRLF, a BOM, blank lines and no last newline change nothing, committed or not', async () => {
  const repo = plainRepo();
  append(repo, 'é', 'b', 'c');
  repo.commit('Log');
  const reformat = (line) =>
    JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse()), null, 1)
      .replaceAll('\n', '')
      .replace('é', '\\u00e9');
  repo.write({ '.selvedge/log.jsonl': `\ufeff${repo.logLines().map(reformat).join('\r\n\r\n')}` });
  await assertOutcome(repo, [0], { deep: true });
  repo.commit('Reformat');
  await assertOutcome(repo, [0], { deep: true, strict: true });
});

test('committed conflict markers are called an unresolved merge, with the line and the fix', async () => {
  const repo = plainRepo();
  const [a, b] = append(repo, 'a', 'b').map((record) => JSON.stringify(record));
  repo.writeLog(['<<<<<<< HEAD', a, '=======', b, '>>>>>>> side']).commit('Merge');
  const { result } = await verify(storeOf(repo));
  assert.equal(result.exit_code, 1);
  assert.match(result.checks[0].detail, /line 1 is a conflict marker of an unresolved merge.*selvedge repair/);
});

test('strict fails on unchained lines, lone changesets and events that no commit holds after an hour', async () => {
  const repo = plainRepo();
  append(repo, event('a', 'add', { changeset_id: 'pair' }), event('b', 'add', { changeset_id: 'pair' }));
  repo.commit('Log');
  append(repo, event('c', 'add', { changeset_id: 'lone' }));
  repo.writeLog([...repo.logLines(), JSON.stringify(event('typed', 'add', { git_commit: 'abc' }))]);
  const { result } = await verify(storeOf(repo, {}, START + DAY));
  const warned = result.checks.filter(({ status }) => status === 'WARN').map(({ id, count }) => `${id} ${count}`);
  assert.deepEqual(
    [result.exit_code, ...warned],
    [0, 'chain_coverage 1', 'orphan_changeset_id 1', 'missing_git_commit 1'],
  );
  await assertOutcome(repo, [1, 'WARN unchained', 'WARN lone_changeset 3'], { strict: true });
});

test('an imported revert that stands alone passes a strict check', async () => {
  const repo = plainRepo();
  repo.commit('fix: revert the sso rollout', { 'sso.ts': 'off\n' });
  assert.deepEqual(repo.json('import', '--from-git').by_type, { revert: 1 });
  await assertOutcome(repo, [0], { strict: true });
});

test('no log does not verify, and a deleted one is reported as lost', async () => {
  await assertOutcome(gitRepo(), [1, 'FAIL no_log']);
  const repo = plainRepo();
  attempt(repo, 'a');
  rmSync(join(repo.path, '.selvedge'), { recursive: true });
  await assertOutcome(repo, [1, 'FAIL no_log', 'FAIL lost 1']);
});

for (const [name, flags, env] of [
  ['', [], {}],
  [' with SHA-256', ['--object-format=sha256'], {}],
  [' with no git on PATH', [], NO_GIT],
]) {
  test(`a cut last line fails, before and after the cut is committed${name}`, async () => {
    const repo = plainRepo(...flags);
    attempt(repo, 'a');
    append(repo, 'b');
    repo.commit('Only a record');
    await assertOutcome(repo, [0], {}, env);
    const [, line] = repo.logLines();
    cutLastLine(repo);
    await assertOutcome(repo, [1, 'FAIL lost 2'], {}, env);
    const cut = repo.commit('Tidy');
    attempt(repo, 'c');
    await assertOutcome(repo, [1, 'FAIL lost 2'], {}, env);
    const store = storeOf(repo, env);
    const { lost } = await withSnapshot(store, (snapshot) => lostRecords(store, snapshot));
    assert.deepEqual(
      lost.map(({ text, removedBy }) => [text, removedBy]),
      [[line, cut]],
    );
    repo.writeLog([...repo.logLines(), line]);
    await assertOutcome(repo, [0], { deep: true }, env);
  });

  test(`merge -s ours fails, where a true merge passes${name}`, async () => {
    const repo = plainRepo(...flags);
    repo.git('switch', '-qc', 'side');
    attempt(repo, 'theirs');
    repo.git('switch', '-q', 'main');
    attempt(repo, 'ours');
    repo.git('merge', 'side');
    await assertOutcome(repo, [0], {}, env);
    repo.git('reset', '--hard', 'HEAD~');
    repo.git('merge', '-s', 'ours', 'side');
    attempt(repo, 'later');
    await assertOutcome(repo, [1, 'FAIL lost 1'], {}, env);
  });
}

test('without git, a repository that the library cannot read is an error that says what to do', async () => {
  await assert.rejects(verify(storeOf(plainRepo('--object-format=sha256'), { PATH: '' })), {
    code: 'git',
    message: /Put git on PATH/,
  });
});

test('a loss that growth hides is found in the last commit, and later by a base and by a deep check', async () => {
  const repo = plainRepo();
  const { commit: base } = attempt(repo, 'a');
  append(cutLastLine(repo), 'b', 'c');
  repo.commit('Replace');
  await assertOutcome(repo, [1, 'FAIL lost 1']);
  repo.commit('Change only code', { code: '' });
  await assertOutcome(repo, [1, 'FAIL lost 1']);
  attempt(repo, 'd');
  await assertOutcome(repo, [0]);
  await assertOutcome(repo, [1, 'FAIL lost 1'], { base });
  await assertOutcome(repo, [1, 'FAIL lost 1'], { deep: true });
  await assert.rejects(verify(storeOf(repo), { base: 'nope' }), { code: 'not_found' });
  await assert.rejects(verify(storeOf(repo), { base: '--all' }), { code: 'bad_input' });
});

test('a merge that swaps their line for one of the same length fails', async () => {
  const repo = plainRepo();
  repo.git('switch', '-qc', 'side');
  attempt(repo, 'a');
  repo.git('switch', '-q', 'main');
  attempt(repo, 'b');
  repo.git('merge', '-q', '--no-commit', 'side');
  repo.writeLog([repo.logLines()[0], JSON.stringify(chained([event('c')])[0])]).commit('Merge');
  await assertOutcome(repo, [1, 'FAIL lost 1']);
});

test('a base that has moved on is compared at the fork, and one that was overwritten as it is', async () => {
  const repo = plainRepo();
  repo.git('branch', 'feature');
  const { commit } = attempt(repo, 'a');
  repo.git('switch', '-q', 'feature');
  await assertOutcome(repo, [0], { base: 'main' });
  repo.git('branch', '-D', 'main');
  await assertOutcome(repo, [1, 'FAIL lost 1'], { base: commit });
});

test('a shallow clone says what it could not check, until it is deepened', async () => {
  const origin = plainRepo();
  attempt(origin, 'a');
  cutLastLine(origin).commit('Tidy');
  const clone = origin.clone('--depth=1');
  const { checks, exit_code } = (await verify(storeOf(clone), { deep: true })).result;
  assert.deepEqual([exit_code, checks[2].status], [0, 'WARN']);
  assert.match(checks[3].detail, /History is missing.*git fetch --unshallow/);
  await assertOutcome(clone, [1, 'WARN history_missing'], { strict: true });
  clone.git('fetch', '--unshallow');
  await assertOutcome(clone, [1, 'FAIL lost 1']);
});

test('a partial clone fetches nothing, and says what it could not check until the fix is run', async () => {
  const origin = plainRepo();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  attempt(origin, 'a');
  cutLastLine(origin).commit('Tidy');
  const clone = origin.clone('--filter=blob:none');
  await assertOutcome(clone, [0, 'WARN history_missing']);
  clone.git('fetch', '--refetch', '--no-filter');
  await assertOutcome(clone, [1, 'FAIL lost 1']);
});

test('a loss is found behind thousands of commits that leave the log alone', async () => {
  const repo = plainRepo();
  attempt(repo, 'a');
  cutLastLine(repo).commit('Tidy');
  const commit = 'commit refs/heads/main\ncommitter Test <test@example.com> 2000000000 +0000\ndata 0\n';
  repo.run('git', ['fast-import'], { input: `${commit}from refs/heads/main^0\n${commit.repeat(2100)}` });
  assert.equal(repo.git('rev-list', '--count', 'HEAD'), '2104');
  await assertOutcome(repo, [1, 'FAIL lost 1']);
});

test('a store in a subfolder of a linked worktree has its history', async () => {
  const repo = gitRepo();
  const sub = new Folder(join(repo.path, 'packages/a [b]')).writeLog([]);
  append(sub, 'a', 'b');
  repo.commit('Log');
  cutLastLine(sub);
  repo.commit('Tidy');
  const linked = join(tempDir(), 'linked');
  repo.git('worktree', 'add', '-q', linked);
  await assertOutcome(new Folder(join(linked, 'packages/a [b]')), [1, 'FAIL lost 2']);
});

test('a parent that stayed on another branch only warns, and may be grafted', async () => {
  const repo = plainRepo();
  repo.git('switch', '-qc', 'side');
  const [parent, child] = [attempt(repo, 'a'), attempt(repo, 'b')];
  const line = repo.logLines()[1];
  repo.git('switch', '-q', 'main');
  repo.writeLog([line]).commit('Pick b');
  const edges = [{ child: child.hash, parent: parent.hash }];
  await assertOutcome(repo, [0, 'WARN missing_parent 2']);
  repo.git('branch', '-D', 'side');
  assert.deepEqual(await parentsLeftBehind(storeOf(repo), edges), edges);
  const clone = repo.clone();
  await assertOutcome(clone, [1, 'FAIL missing_parent 2']);
  assert.deepEqual(await parentsLeftBehind(storeOf(clone), edges), []);
});

test('neither another branch nor a graft excuses a loss that history shows', async () => {
  const repo = plainRepo();
  repo.git('switch', '-qc', 'side');
  const [parent, child] = [attempt(repo, 'a'), attempt(repo, 'b')];
  repo.git('switch', '-q', 'main');
  repo.git('merge', '--squash', 'side');
  repo.commit('Squash');
  append(repo.writeLog(repo.logLines().slice(1)), 'c', 'd');
  repo.commit('Hide the loss in growth');
  await assertOutcome(repo, [1, 'FAIL missing_parent 2', 'FAIL lost 1']);
  assert.deepEqual(await parentsLeftBehind(storeOf(repo), [{ child: child.hash, parent: parent.hash }]), []);
  repo.writeLog([...repo.logLines(), JSON.stringify(graftFor(child.hash, parent.hash))]);
  await assertOutcome(repo, [1, 'FAIL lost 1']);
});

test('deleting an inner line that was never committed fails', async () => {
  const repo = plainRepo();
  append(repo, 'a', 'b', 'c');
  repo.writeLog(repo.logLines().toSpliced(1, 1)).commit('Log');
  await assertOutcome(repo, [1, 'FAIL missing_parent 3']);
});

test('in hosted mode a parent missing from outside a file warns; a line gone from inside one, or a lost file, fails', async () => {
  const repo = plainRepo();
  const [a, b, c, d] = chained(['a', 'b', 'c', 'd'].map((path) => event(path)));
  const file = (name, ...records) => repo.write({ [`.selvedge/incoming/${name}.jsonl`]: asText(records) });
  await assertOutcome(file('second', b, d), [1, 'FAIL missing_parent 4', 'WARN missing_parent 2']);
  await assertOutcome(file('second', b, c, d), [0, 'WARN missing_parent 2']);
  file('first', a).commit('Log');
  repo.git('rm', '-r', '.selvedge/incoming');
  await assertOutcome(repo.write({ '.selvedge/log.jsonl': asText([a, b, c, d]) }), [0]);
  repo.commit('Fold');
  await assertOutcome(repo, [0], { deep: true });
  repo.git('reset', '--hard', 'HEAD~');
  repo.git('rm', '.selvedge/incoming/first.jsonl');
  repo.commit('Tidy');
  await assertOutcome(repo, [1, 'FAIL missing_parent 2', 'FAIL lost 1']);
});
