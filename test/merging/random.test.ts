// Random work in two clones, on real git. After each step the log must hold what a model of sets says, once, and verify.
// SELVEDGE_TEST_STEPS (for each seed), SELVEDGE_TEST_SEED (the first) and SELVEDGE_TEST_SEEDS (how many) lengthen the run.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { remember } from '../../src/common/collections.ts';
import { init, redact, registerDriver, verify } from '../../src/index.ts';
import { seeded } from '../helpers/random.ts';
import { Folder } from '../helpers/sandbox.ts';
import { project } from '../helpers/store.ts';

const STEPS = Number(process.env.SELVEDGE_TEST_STEPS ?? 40);
const FIRST_SEED = Number(process.env.SELVEDGE_TEST_SEED ?? 1);
const SEEDS = Number(process.env.SELVEDGE_TEST_SEEDS ?? 1);
const LOG = '.selvedge/log.jsonl';
const MAX_BRANCHES = 4;
const MAX_REPLAYED = 6;

/** The hashes that a log must hold, and those that it may. They differ only by what a revert or a redaction took out. */
const exactly = (hashes) => ({ must: hashes, may: hashes });
const minus = (hashes, others) => new Set([...hashes].filter((hash) => !others.has(hash)));
const plus = (hashes, others) => new Set([...hashes, ...others]);

/** ours ∪ (theirs − base). Where ours is base, git takes theirs unmerged, so what theirs took out may be gone. */
function applied({ must, may }, base, theirs) {
  const news = minus(theirs, base);
  return { must: minus(plus(must, news), minus(base, theirs)), may: plus(may, news) };
}

const recordsIn = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const hashesOf = (records) => new Set(records.filter(({ kind }) => kind !== 'graft').map(({ hash }) => hash));

class Clone {
  branches = ['main'];
  branch = 'main';

  constructor(world, repo) {
    Object.assign(this, project(repo), { world, random: world.random });
    this.repo.git('config', 'gc.auto', '0');
    this.repo.git('config', 'maintenance.auto', 'false');
  }

  records = () => recordsIn(this.repo.read(LOG));
  held = () => hashesOf(this.records());
  heldAt = (commit) =>
    remember(this.world.held, commit, () => hashesOf(recordsIn(this.repo.git('show', `${commit}:${LOG}`))));
  otherBranch = () => this.random.pick(this.branches.filter((name) => name !== this.branch));

  /** Commits that have one parent, oldest first. */
  commits(...range) {
    const lines = this.repo.git(
      'rev-list',
      '--parents',
      '--topo-order',
      '--reverse',
      '--min-parents=1',
      '--max-parents=1',
      ...range,
    );
    return lines
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' '));
  }

  replayed = (start, commits) =>
    commits.reduce(
      (model, [commit, parent]) => applied(model, this.heldAt(parent), this.heldAt(commit)),
      exactly(start),
    );

  merged(theirs) {
    const bases = this.repo.git('merge-base', '--all', 'HEAD', theirs).split('\n');
    const [ours, held] = [this.held(), this.heldAt(theirs)];
    const model = applied(exactly(ours), bases.map(this.heldAt).reduce(plus), held);
    return bases.length > 1 ? { ...model, may: plus(ours, held) } : model;
  }

  /** Writes, and returns the model: all that was there, the new record, and whatever else a write restores or records. */
  async write() {
    const before = this.held();
    const events = this.records().filter(({ kind }) => kind === undefined);
    this.clock.now = this.world.now += 10_000;
    const type = this.random.pick(['add', 'add', 'modify', 'modify', 'reject', 'revert']);
    if (events.length > 0 && this.random.chance(0.04)) await redact(this.store, { id: this.random.pick(events).id });
    const { id } = await this.log(`src/${this.random.below(12)}.ts`, type);
    assert.ok(this.records().some((record) => record.id === id));
    return { must: before, may: this.held() };
  }

  commitAll() {
    const name = `change-${++this.world.changes}`;
    this.repo.write({ [name]: `${name}\n` }).git('add', '-A');
    this.repo.git('commit', '-q', '-m', name);
  }

  /** A pick or a revert that changes nothing stops, and is given up. */
  pick(...args) {
    const { status, stdout, stderr } = this.repo.run('git', args);
    if (status === 0) return;
    assert.match(stdout + stderr, /nothing to commit|now empty/);
    this.repo.run('git', [args[0], '--abort']);
  }

  /** Replays the last commits as `edit` rearranges them. */
  rewrite(edit, verb = () => 'pick') {
    const commits = this.commits('--first-parent', `-${2 + this.random.below(3)}`, 'HEAD');
    if (commits.length < 2 || commits.some(([, parent], at) => at > 0 && parent !== commits[at - 1][0]))
      return undefined;
    const onto = commits[0][1];
    const todo = edit(commits);
    const model = this.replayed(this.heldAt(onto), todo);
    this.world.scratch.write({ todo: todo.map(([commit], at) => `${verb(at)} ${commit}\n`).join('') });
    const editor = `sequence.editor=cp '${join(this.world.scratch.path, 'todo')}'`;
    const { status, stdout, stderr } = this.repo.run('git', ['-c', editor, 'rebase', '-i', '--empty=drop', onto]);
    if (status === 0) return model;
    // Squashing a commit into its own revert leaves nothing, and git asks what to do.
    assert.doesNotMatch(stdout + stderr, /CONFLICT/);
    this.repo.git('rebase', '--abort');
    return undefined;
  }

  rebaseOnto(upstream, ...command) {
    const commits = this.commits('--cherry-pick', '--right-only', `${upstream}...HEAD`);
    if (commits.length > MAX_REPLAYED) return undefined;
    const isAhead = this.repo.git('merge-base', 'HEAD', upstream) === upstream;
    const model = this.replayed(this.heldAt(upstream), commits);
    const ours = this.held();
    this.repo.git(...command);
    // A branch that is ahead already may be left as it is.
    return isAhead ? { must: minus(model.must, minus(model.must, ours)), may: plus(model.may, ours) } : model;
  }

  switchTo(name, ...flags) {
    this.repo.git('switch', '-q', ...flags, name);
    this.branch = name;
  }

  tipOf = (name) => name && this.repo.git('rev-parse', name);
}

/** Each returns the model of the log after it, or undefined if it cannot be taken now. */
const STEP = {
  async commit(clone) {
    const model = await clone.write();
    clone.commitAll();
    return model;
  },
  branch(clone) {
    const model = exactly(clone.held());
    if (clone.branches.length >= MAX_BRANCHES) {
      const old = clone.otherBranch();
      clone.repo.git('branch', '-D', old);
      clone.branches = clone.branches.filter((name) => name !== old);
    }
    clone.switchTo(`topic-${++clone.world.changes}`, '-c');
    clone.branches.push(clone.branch);
    return model;
  },
  switch(clone) {
    const name = clone.otherBranch();
    if (!name) return undefined;
    clone.switchTo(name);
    return exactly(clone.heldAt(clone.tipOf(name)));
  },
  merge(clone) {
    const theirs = clone.tipOf(clone.otherBranch());
    const model = theirs && clone.merged(theirs);
    if (model) clone.repo.git('merge', '--no-edit', clone.random.pick(['--ff', '--no-ff']), theirs);
    return model;
  },
  'merge --squash'(clone) {
    const theirs = clone.tipOf(clone.otherBranch());
    if (!theirs || clone.commits(`HEAD..${theirs}`).length === 0) return undefined;
    const model = clone.merged(theirs);
    clone.repo.git('merge', '--squash', theirs);
    clone.repo.git('commit', '-q', '--no-edit', '--allow-empty');
    return model;
  },
  rebase(clone) {
    const upstream = clone.tipOf(clone.otherBranch());
    return upstream && clone.rebaseOnto(upstream, 'rebase', upstream);
  },
  reorder: (clone) => clone.rewrite((commits) => [commits.at(-1), ...commits.slice(0, -1)]),
  drop: (clone) => clone.rewrite((commits) => commits.toSpliced(clone.random.below(commits.length), 1)),
  squash: (clone) =>
    clone.rewrite(
      (commits) => commits,
      (at) => (at === 0 ? 'pick' : 'squash'),
    ),
  'cherry-pick'(clone) {
    const name = clone.otherBranch();
    const picked = name && clone.random.pick(clone.commits('-5', `HEAD..${name}`));
    const model = picked && clone.replayed(clone.held(), [picked]);
    if (model) clone.pick('cherry-pick', picked[0]);
    return model;
  },
  revert(clone) {
    const reverted = clone.random.pick(clone.commits('-3', 'HEAD'));
    const model = reverted && clone.replayed(clone.held(), [reverted.toReversed()]);
    if (model) clone.pick('revert', '--no-edit', reverted[0]);
    return model;
  },
  async stash(clone) {
    const base = clone.held();
    await clone.write();
    const stashed = clone.held();
    clone.repo.git('stash', '-q');
    await STEP[clone.random.pick(['commit', 'switch'])](clone);
    const model = applied(exactly(clone.held()), base, stashed);
    clone.repo.git('stash', 'pop', '-q');
    clone.commitAll();
    return model;
  },
  pull(clone) {
    const other = clone.world.clones.find((candidate) => candidate !== clone);
    const source = [other.repo.path, clone.random.pick(other.branches)];
    clone.repo.git('fetch', '-q', ...source);
    const theirs = clone.tipOf('FETCH_HEAD');
    if (clone.random.chance(0.4)) return clone.rebaseOnto(theirs, 'pull', '--rebase', ...source);
    const model = clone.merged(theirs);
    clone.repo.git('pull', '--no-rebase', '--no-edit', ...source);
    return model;
  },
};
const CHOICES = [...Object.keys(STEP), 'commit', 'commit', 'commit', 'commit', 'switch', 'merge'];

async function check(clone, { must, may }) {
  const records = clone.records();
  const held = hashesOf(records);
  const tombstoned = new Set(records.flatMap(({ removed = [] }) => removed.map(({ hash }) => hash)));
  assert.equal(new Set(records.map(({ hash }) => hash)).size, records.length, 'a line is doubled');
  assert.deepEqual([...minus(minus(must, held), tombstoned)], [], 'records were lost');
  assert.deepEqual([...minus(held, may)], [], 'records came that should have stayed away');
  assert.deepEqual(
    [...tombstoned].filter((hash) => held.has(hash)),
    [],
    'removed lines came back',
  );
  const { result } = await verify(clone.store);
  assert.equal(result.exit_code, 0, JSON.stringify(result.checks.filter(({ status }) => status === 'FAIL')));
}

for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
  test(`${STEPS} random git steps never conflict, lose or double a record, and verify (seed ${seed})`, async (t) => {
    const world = { random: seeded(seed), held: new Map(), changes: 0, now: Date.now(), scratch: new Folder() };
    const first = new Clone(world, undefined);
    await init(first.store);
    first.repo.commit('Start');
    world.clones = [first, new Clone(world, first.repo.clone())];
    for (const { store } of world.clones) assert.equal(await registerDriver(store), 'registered');
    const taken = [];
    while (taken.length < STEPS) {
      const [clone, name] = [world.random.pick(world.clones), world.random.pick(CHOICES)];
      try {
        const model = await STEP[name](clone);
        if (!model) continue;
        taken.push(name);
        await check(clone, model);
      } catch (cause) {
        const history = clone.repo.git('log', '--graph', '--format=%h %s', '--shortstat', '-12');
        throw new Error(`${name} failed after ${taken.length} steps: ${cause.message}\n${history}`, { cause });
      }
    }
    t.diagnostic(
      [...new Set(taken)]
        .sort()
        .map((name) => `${name} ${taken.filter((step) => step === name).length}`)
        .join(', '),
    );
  });
}
