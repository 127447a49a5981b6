// Replays a repository's commits as edits, each against the reverts before it, through the gate and through a rough
// rule, and lists where each fires. Nothing is written to the clone but its index.
//   node --import tsx test/bench/replay.ts PATH_OF_A_CLONE
import { spawn } from 'node:child_process';
import config from '../../schema/config.json' with { type: 'json' };
import { parsePatch, signedLines } from '../../src/common/patch.ts';
import { importFromGit } from '../../src/exchange/from-git/index.ts';
import { commitPatches } from '../../src/git/commit-patches.ts';
import { requireGit } from '../../src/git/git.ts';
import { editFromPatch, openStore } from '../../src/index.ts';
import { matchEdits } from '../../src/recall/edits/match.ts';
import { recordsInMemory } from '../../src/record/served.ts';

const [clone] = process.argv.slice(2);
if (!clone) throw new Error('Give the path of a clone that has no Selvedge log.');
const store = openStore({ cwd: clone });
const git = await requireGit(store);
const commits = (await git.commits({ from: ['HEAD'] })).reverse().filter(({ parents }) => parents.length <= 1);
const byId = new Map(commits.map((commit) => [commit.id, commit]));
const { events } = (await importFromGit(store, { dry_run: true })).result;
const describe = (id) => `${id.slice(0, 7)} ${byId.get(id)?.message.split('\n')[0].slice(0, 70) ?? '(a merge)'}`;
const attempts = new Map(events.map((event) => [event.id, event]));
const closed = new Set(events.flatMap(({ closes = [] }) => closes));

/** Half of the attempt's added lines of 12 or more characters in one file, two at least. Each revert fires once. */
class RoughRule {
  #files = [];
  #fired = new Set();
  #longLines = (patch) =>
    new Set(signedLines(patch, '+').flatMap((line) => (line.trim().length >= 12 ? line.trim() : [])));

  learn(revert) {
    const attempt = attempts.get(revert.closes?.[0]);
    const [patch] = parsePatch(attempt?.diff ?? '');
    if (patch) this.#files.push({ revert, lines: [...this.#longLines(patch)] });
  }

  firesOn(patches) {
    const hits = this.#files.filter(({ revert, lines }) => {
      const patch = !this.#fired.has(revert.git_commit) && patches.find(({ path }) => path === revert.entity_path);
      const added = patch && this.#longLines(patch);
      return added && lines.filter((line) => added.has(line)).length >= Math.max(2, lines.length / 2);
    });
    for (const { revert } of hits) this.#fired.add(revert.git_commit);
    return hits.map(({ revert }) => ({ revert, note: revert.entity_path }));
  }
}

// One process serves every file: starting one for each would take most of the replay's time.
const objects = spawn('git', ['cat-file', '--batch'], { cwd: clone });
const chunks = objects.stdout[Symbol.asyncIterator]();

async function textOf(name) {
  objects.stdin.write(`${name}\n`);
  for (let bytes = Buffer.alloc(0); ; ) {
    bytes = Buffer.concat([bytes, (await chunks.next()).value]);
    const start = bytes.indexOf('\n') + 1;
    const size = / (\d+)\n$/.exec(bytes.toString('utf8', 0, start))?.[1];
    if (start > 0 && size === undefined) return undefined;
    if (start > 0 && bytes.length > start + Number(size)) return bytes.toString('utf8', start, bytes.length - 1);
  }
}

/** The matcher reads files synchronously, so it is run again until it has had all that it asks for. */
async function matchCommit(id, patches) {
  const texts = new Map();
  for (;;) {
    const asked = new Set();
    const read = (path) => (texts.has(path) ? texts.get(path) : void asked.add(path));
    const change = { edits: patches.map((patch) => editFromPatch(patch, read)) };
    const hits = await matchEdits(records, change, { watchGlobs: config.properties.hook.default.watch_globs });
    if (asked.size === 0) return hits;
    for (const path of asked) texts.set(path, await textOf(`${id}^:${path}`));
  }
}

const rough = new RoughRule();
const known = [];
let records = recordsInMemory(known);
const fired = { gate: [], rough: [] };
for await (const [id, patches] of commitPatches(store, [...byId.keys()], 3)) {
  const hits = await matchCommit(id, patches);
  const denials = hits.filter(({ denies }) => denies);
  const found = {
    gate: denials.map(({ verdict, path, why }) => ({ revert: verdict.record, note: `${path}: ${why}` })),
    rough: rough.firesOn(patches),
  };
  for (const rule of ['gate', 'rough']) if (found[rule].length > 0) fired[rule].push({ id, hits: found[rule] });

  // An attempt becomes known with its revert.
  const learnt = events.filter((event) => event.git_commit === id && !closed.has(event.id));
  for (const event of learnt) {
    known.push(...(event.closes ?? []).map((attempt) => attempts.get(attempt)), event);
    if (event.change_type === 'revert') rough.learn(event);
  }
  if (learnt.length > 0) records = recordsInMemory(known);
}
objects.stdin.end();

const reverts = new Set(events.filter((event) => event.change_type === 'revert').map((event) => event.git_commit));
console.log(`${commits.length} commits, ${reverts.size} of them reverts`);
for (const [rule, list] of Object.entries(fired)) {
  console.log(`\n${rule}: fires on ${list.length} (${((100 * list.length) / commits.length).toFixed(2)}%)`);
  for (const { id, hits } of list) {
    console.log(describe(id));
    for (const [revert, hit] of new Map(hits.toReversed().map((hit) => [hit.revert.git_commit, hit]))) {
      console.log(`    against ${describe(revert)} | ${hit.note}`);
    }
  }
}
