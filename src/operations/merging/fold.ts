// Hosted mode: moving the incoming files into the log.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeFinding } from '../../chain/check.ts';
import { type Edge, edgeName } from '../../chain/edges.ts';
import { graftFor } from '../../chain/link.ts';
import { parentsFirst } from '../../chain/order.ts';
import { hashesTombstonedBy, type LazyLine } from '../../chain/version.ts';
import { defaultBranch, openGit } from '../../git/git.ts';
import { SelvedgeError } from '../../record/error.ts';
import { createFile, syncFolder } from '../../store/files.ts';
import { hasLog, INCOMING_NAME, LOG_NAME, lookAt, type Store } from '../../store/locate.ts';
import { type LogFile, type LogFiles, Outdated, signatureOf } from '../../store/log-files.ts';
import { rewriteLog } from '../../store/write.ts';
import { checkLog } from '../integrity/log-pass.ts';
import { bytesOf, type FileLines, readFileLines, toLine } from '../maintenance/file-lines.ts';
import { needsRepair } from '../maintenance/mending.ts';
import type { Answer } from '../reading.ts';
import { exclusively } from '../writing.ts';

export interface Folded {
  /** Incoming files that were emptied into the log. */
  files: number;
  /** Lines that the log gained from them. */
  moved: number;
  /** Lines that a tombstone names. */
  deleted: number;
  grafts: number;
}

const NOTHING: Folded = { files: 0, moved: 0, deleted: 0, grafts: 0 };

/**
 * Moves every incoming line into the log unchanged, and deletes the files. The log is replaced before any file goes,
 * and a repeated line is one record, so a crash loses nothing and a second run finishes the job.
 */
export async function fold(store: Store): Promise<Answer<Folded>> {
  if (!hasLog(store.dir))
    throw new SelvedgeError('no_store', `There is no log in ${store.root}. Run: selvedge init --hosted`);
  const result = await exclusively(store, ({ log }) => {
    const incoming = log.files.filter(({ name }) => name !== LOG_NAME);
    const { lines, ...counts } = foldLines(readFileLines(log), incoming.length > 0 ? edgesToGraft(store, log) : []);
    if (incoming.length + counts.deleted === 0) return NOTHING;
    rewriteLog(store, log, LOG_NAME, bytesOf(lines));
    if (incoming.length > 0) deleteFiles(log, incoming);
    return { files: incoming.length, ...counts };
  });
  return { result, warnings: result.files > 0 ? await branchWarnings(store) : [] };
}

function foldLines(files: FileLines, edges: Edge[]): Omit<Folded, 'files'> & { lines: LazyLine[] } {
  const own = files.get(LOG_NAME) ?? [];
  const incoming = [...files].flatMap(([name, lines]) => (name === LOG_NAME ? [] : lines));
  const held = new Map(own.map((line) => [line.claim, line]));
  const arriving = incoming.filter((line) => !held.get(line.claim)?.isSameAs(line) && held.set(line.claim, line));
  const all = own.concat(arriving);
  const tombstoned = new Set(hashesTombstonedBy(all));
  const isKept = ({ claim }: LazyLine): boolean => !tombstoned.has(claim);
  const kept = all.filter(isKept);
  const grafts = edges.map(({ child, parent }) => toLine(graftFor(child, parent)));
  // A line of the log stays where it is, unless it has a parent that only now arrives.
  return {
    lines: parentsFirst(kept.concat(grafts)),
    moved: arriving.filter(isKept).length,
    deleted: all.length - kept.length,
    grafts: grafts.length,
  };
}

/** The edges whose parent a pick of an incoming file left behind. Any other fault in such a file stops the fold. */
function edgesToGraft(store: Store, log: LogFiles): Edge[] {
  const findings = checkLog(store, log).findings.filter(({ file }) => file !== LOG_NAME);
  const fault = findings.find(needsRepair);
  if (fault)
    throw new SelvedgeError('bad_input', `${describeFinding(fault)}. Nothing was folded. Run: selvedge repair`);
  const edges = findings.flatMap(({ edge }) => edge ?? []);
  return [...new Map(edges.map((edge) => [edgeName(edge.child, edge.parent), edge])).values()];
}

function deleteFiles({ dir }: LogFiles, files: LogFile[]): void {
  // Git takes the emptying of a folder for its rename, and would move other branches' files after it.
  createFile(join(dir, INCOMING_NAME, '.keep'), '');
  for (const file of files) {
    const now = lookAt(join(dir, file.name));
    if (now && signatureOf(now) !== signatureOf(file)) throw new Outdated('log');
    rmSync(join(dir, file.name), { force: true });
  }
  syncFolder(join(dir, INCOMING_NAME));
}

async function branchWarnings(store: Store): Promise<string[]> {
  const git = await openGit(store);
  const [main, branch] = git ? await Promise.all([defaultBranch(git), git.currentBranch()]) : [];
  if (!main || !branch || branch === main.name) return [];
  return [
    `This is ${branch}, not ${main.name}. Two folds conflict on a host, so merge this one before the next is made.`,
  ];
}
