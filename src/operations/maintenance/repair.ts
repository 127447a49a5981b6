// Mending a log: plan on a copy of its lines, with git and the journal as the only sources of what was there.
import { join } from 'node:path';
import { describeFinding, type Finding } from '../../chain/check.ts';
import { dangling, type Edge, edgesOf } from '../../chain/edges.ts';
import type { LazyLine } from '../../chain/version.ts';
import { readHead } from '../../git/head.ts';
import { SelvedgeError } from '../../record/error.ts';
import { formatLine } from '../../record/line.ts';
import { ensureFolder } from '../../store/files.ts';
import type { Snapshot } from '../../store/index/snapshot.ts';
import { openJournal, readJournal } from '../../store/journal.ts';
import { appendToJournal } from '../../store/journal-write.ts';
import { hasLog, INCOMING_NAME, LOG_NAME, type Store } from '../../store/locate.ts';
import { breathe } from '../../store/lock.ts';
import { withSnapshot } from '../../store/read.ts';
import { readSettings } from '../../store/settings.ts';
import { rewriteLog } from '../../store/write.ts';
import { parentsLeftBehind } from '../history/left-behind.ts';
import { lostRecords } from '../history/lost.ts';
import { incomingFile } from '../merging/hosted.ts';
import type { Answer } from '../reading.ts';
import { exclusively } from '../writing.ts';
import { bytesOf, type FileLines, readFileLines, recordsOf, toLine } from './file-lines.ts';
import { isSound, Mending, needsRepair, type Original, type RepairStep } from './mending.ts';
import { frozenFiles } from './removal.ts';
import { keepTakenOut } from './taken-out.ts';

export interface RepairInput {
  /** Without it, nothing is written. */
  apply?: boolean;
  /** Give up on what nobody can find: take out edited lines that have no original, and graft missing parents. */
  graft?: boolean;
  /** Look for lost records in every commit, as `verify --deep` does. It is done anyway when a needed line is not found. */
  deep?: boolean;
}

export interface Repair {
  applied: boolean;
  steps: RepairStep[];
  /** What `verify` will still fail on. Line numbers are those after the repair. */
  unresolved: (Finding & { message: string })[];
  /** The file that holds the lines which were taken out, as an absolute path. */
  taken_out?: string;
  /** The file that new lines went to, as an absolute path. */
  file?: string;
}

export async function repair(store: Store, input: RepairInput = {}): Promise<Answer<Repair>> {
  if (!hasLog(store.dir) && !store.worktree) {
    throw new SelvedgeError('no_store', `There is no log in ${store.root} to repair. Run: selvedge init`);
  }
  const { hosted } = await readSettings(store);
  const head = await readHead(store);
  return (input.apply ? exclusively : withSnapshot)(store, async (snapshot): Promise<Answer<Repair>> => {
    const files = readFileLines(snapshot.log);
    const mending = new Mending(files, hosted ? incomingFile(store, snapshot, head) : LOG_NAME);
    const warnings = await mend(store, snapshot, mending, input);
    mending.putInOrder(new Set([...files.values()].flat()));
    const unresolved = mending
      .check()
      .findings.filter(needsRepair)
      .map((finding) => ({ ...finding, message: describeFinding(finding) }));
    const planned = { applied: false, steps: mending.steps, unresolved };
    if (!input.apply) return { result: planned, warnings };
    await breathe();
    const paths = save(store, snapshot, files, mending);
    if (mending.chained.length > 0) await appendToJournal(store, head.branch ?? '', mending.chained.map(formatLine));
    return { result: { ...planned, applied: true, ...paths }, warnings };
  });
}

/** Returns what history could not say. */
async function mend(store: Store, snapshot: Snapshot, mending: Mending, input: RepairInput): Promise<string[]> {
  const restoreFromHistory = async (deep: boolean): Promise<string[]> => {
    const { lost, gaps } = await lostRecords(store, snapshot, { deep });
    const originals = lost.map(({ text, commit }) => ({ line: toLine(text), source: commit }));
    mending.restore(originals.filter(({ line }) => isSound(line)));
    return gaps.map(({ message, next }) => `${message} ${next}`);
  };
  const isWanting = (): boolean => missingParents(mending).length > 0 || mending.lines.some(({ damage }) => damage);

  const frozen = await frozenFiles(store);
  mending.removeClutter(frozen);
  let gaps = await restoreFromHistory(input.deep === true);
  const missing = missingParents(mending);
  // The journal may hold such a parent too, but the pick was meant to leave it where it is.
  if (missing.length > 0) mending.graft(await parentsLeftBehind(store, missing), 'left_behind');
  mending.restore(fromJournal(store, mending));
  mending.removeImpostors();
  if (!input.deep && isWanting()) {
    gaps = await restoreFromHistory(true);
    mending.removeImpostors();
  }
  // A tombstone may be among what was restored.
  mending.removeClutter(frozen);
  await breathe();
  if (input.graft) {
    mending.remove(({ damage }) => damage);
    mending.graft(missingParents(mending), 'not_found');
  }
  mending.chainTyped();
  return gaps;
}

/** What an edited line says of its parents is not believed. */
function missingParents({ lines }: Mending): Edge[] {
  return dangling(recordsOf(lines.filter(isSound)).flatMap(edgesOf), recordsOf(lines));
}

/** The journal's copies of missing parents and of damaged lines, and of their missing parents in turn. */
function fromJournal(store: Store, mending: Mending): Original[] {
  const { lines, takenOut } = mending;
  const suspects = recordsOf(lines.filter((line) => !isSound(line)));
  const torn = takenOut.filter(({ record, damage }) => !record && damage !== 'conflict_marker');
  const wanted = new Set(missingParents(mending).map(({ parent }) => parent));
  const journal = wanted.size + suspects.length + torn.length > 0 ? openJournal(store) : undefined;
  if (!journal) return [];
  const sound = new Set(lines.filter(isSound).map(({ claim }) => claim));
  const lacking = readJournal(journal).filter(({ record }) => !sound.has(record.hash));
  journal.close();
  const copies = new Map(
    lacking
      .map(({ record }) => toLine(record))
      .filter(isSound)
      .map((line) => [line.claim, line]),
  );
  const names = new Set(suspects.flatMap(({ hash, id }) => [hash, id]));
  for (const { claim, record } of copies.values()) if (names.has(claim) || names.has(record?.id)) wanted.add(claim);
  for (const line of torn) for (const { claim } of soleCopyOf(line, [...copies.values()])) wanted.add(claim);
  for (const hash of wanted) for (const parent of copies.get(hash)?.record?.prev ?? []) wanted.add(parent);
  return [...copies.values()].filter(({ claim }) => wanted.has(claim)).map((line) => ({ line, source: 'journal' }));
}

/** The one copy that starts as a torn line does, or has its hash. Where several would fit, none is taken. */
function soleCopyOf({ text: torn }: LazyLine, copies: LazyLine[]): LazyLine[] {
  const hash = /"hash":"(\w{64})"/.exec(torn)?.[1];
  const namesItsEntity = /"entity_path":"[^"]*"|"kind":"\w+",".{40}/.test(torn);
  const fitting = copies.filter(({ claim, text }) => claim === hash || (namesItsEntity && text.startsWith(torn)));
  return fitting.length === 1 ? fitting : [];
}

/** Whatever goes is saved first, and the file that gains lines is written before those that lose them. */
function save(
  store: Store,
  { log }: Snapshot,
  before: FileLines,
  mending: Mending,
): Pick<Repair, 'taken_out' | 'file'> {
  const changed = [...mending.files].filter(([name, lines]) => {
    const old = before.get(name) ?? [];
    return lines.length !== old.length || lines.some((line, at) => line !== old[at]);
  });
  const takenOut = mending.takenOut.length > 0 ? keepTakenOut(store, mending.takenOut) : undefined;
  if (mending.target !== LOG_NAME) ensureFolder(join(store.dir, INCOMING_NAME));
  for (const [name, lines] of changed) rewriteLog(store, log, name, bytesOf(lines));
  const hasGrown = changed.some(([name]) => name === mending.target);
  return { taken_out: takenOut, file: hasGrown ? join(store.dir, mending.target) : undefined };
}
