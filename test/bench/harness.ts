// Times one row: its runs interleaved with those of its baselines, as medians.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, ENV, Folder, PROJECT, tempDir } from '../helpers/sandbox.ts';
import { buildCorpus } from './corpus.ts';

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
/** A slow row stops early, after at least three runs. */
const ROW_BUDGET_MS = 3000;

async function elapsed(work) {
  const start = performance.now();
  return (await work())?.processMs ?? performance.now() - start;
}

export const starter = fork(join(PROJECT, 'test/bench/starter.cjs'), { execArgv: [], env: ENV });

/** Runs a program in a folder, which must exit with `status`, and gives its output and its time. */
export async function runProgram(folder, program, args, { input, env, status = 0 } = {}) {
  starter.send([program, args, { cwd: folder.path, input, env: { ...ENV, ...env } }]);
  const [result] = await once(starter, 'message');
  assert.equal(result.status, status, `${args.join(' ')}\n${result.stdout?.slice(0, 500)}${result.stderr}`);
  return result;
}

/** What each AREA.bench.ts gets: `export async function bench(context)`. */
export class Context {
  rows = [];
  #corpus;
  #copies = [];

  /** `kind` is plain or rough; `size` is the number of records. */
  constructor(kind, size, options) {
    Object.assign(this, { kind, size, options });
  }

  /** The corpus, committed. It is shared: a row that writes takes a `copy()`. */
  get repo() {
    this.#corpus ??= buildCorpus(this.kind, this.size);
    return this.#corpus.repo;
  }

  /** { reverts, rejects }: standing verdicts, as events. { hotPath } in the rough corpus. */
  get sample() {
    return this.repo && this.#corpus.sample;
  }

  /** The corpus as a fresh clone has it, with no index. */
  copy() {
    const copy = new Folder();
    cpSync(this.repo.path, copy.path, {
      recursive: true,
      filter: (path) => !path.endsWith(join('.selvedge', 'local')),
    });
    this.#copies.push(copy);
    return copy;
  }

  /** Whether --only lets a row through. Ask before costly set-up. */
  wants(name) {
    return this.options.only.test(name);
  }

  /**
   * Times a row. Give either `run` (any function) or `cli` (arguments, or a function from the run's number to them; with
   * `repo`, `bin`, `input`, `env`, `status` as needed). Optional: `before` (untimed, before each run), `check` (sees the
   * result, so that a wrong answer is never timed), `memory` (a goal in MB, for a `cli` row), `runs`, `repeat` (runs
   * between one round of baselines and the next), and `goal`, a sum
   * of baselines such as { N: 1.7 } or { N: 2, G: 2 } with `baselines: { G: () => … }`. N and P are built in.
   */
  async time(name, row) {
    if (!this.wants(name)) return;
    const { goal, before, check, repeat = 1, runs = this.options.runs } = row;
    const run = row.run ?? ((round) => this.#spawn(row, round));
    const baselines = {
      N: () => this.#node(['-e', '0']),
      ...(goal?.P && { P: () => this.#plainRead() }),
      ...row.baselines,
    };
    const times = Object.fromEntries(['row', ...Object.keys(baselines)].map((key) => [key, []]));
    await before?.(0);
    const warmUp = await run(0);
    check?.(warmUp);
    const deadline = performance.now() + ROW_BUDGET_MS;
    for (let round = 1; round <= runs && (round <= 3 || performance.now() < deadline); round++) {
      await before?.(round);
      for (const [key, baseline] of Object.entries(baselines)) times[key].push(await elapsed(baseline));
      for (let count = 0; count < repeat; count++) times.row.push(await elapsed(() => run(round)));
    }
    const ms = median(times.row);
    const unit = goal?.P ? 'P' : 'N';
    const allowed = goal && Object.entries(goal).reduce((sum, [key, factor]) => sum + factor * median(times[key]), 0);
    const result = { name, ms, unit, ratio: ms / median(times[unit]), goal: allowed && allowed / median(times[unit]) };
    this.report(result);
    if (row.memory) {
      await before?.(runs + 1);
      this.reportMemory(name, await this.#peakMemory(row, runs + 1), row.memory);
    }
  }

  reportMemory(name, megabytes, goal) {
    this.report({ name: `${name}: peak memory`, unit: 'MB', ratio: megabytes, goal });
  }

  report(row) {
    this.rows.push(row);
    const figure = (value) => `${value.toFixed(row.unit === 'MB' ? 0 : value < 0.5 ? 3 : 2)} ${row.unit}`;
    const verdict = row.goal ? `goal ${figure(row.goal)}${row.ratio > row.goal ? '  MISSED' : ''}` : '';
    const time = row.ms === undefined ? '' : `${row.ms.toFixed(1)} ms`;
    console.log(`${row.name.padEnd(58)} ${time.padStart(11)} ${figure(row.ratio).padStart(10)}  ${verdict}`);
  }

  /** Frees the disk that the copies take. */
  dropCopies() {
    for (const copy of this.#copies.splice(0)) rmSync(copy.path, { recursive: true, force: true });
  }

  #spawn({ cli, repo = this.repo, bin = CLI, input, env, status }, round, nodeFlags = []) {
    const at = (value) => (typeof value === 'function' ? value(round) : value);
    return runProgram(repo, process.execPath, [...nodeFlags, bin, ...at(cli)], { input: at(input), env, status });
  }

  async #peakMemory(row, round) {
    const file = join(tempDir(), 'peak');
    await this.#spawn({ ...row, env: { ...row.env, PEAK_MEMORY_FILE: file } }, round, [
      '-r',
      join(PROJECT, 'test/bench/peak-memory.cjs'),
    ]);
    return Number(readFileSync(file, 'utf8')) / 1024;
  }

  #node(args) {
    return runProgram(new Folder(PROJECT), process.execPath, args);
  }

  #plainRead() {
    return this.#node(['test/bench/plain-read.cjs', join(this.repo.path, '.selvedge/log.jsonl')]);
  }
}
