// Checks a chain, one line at a time, keeping a few words for each record.
import { hashRecord, sameContent, sha256 } from '../record/hash.ts';
import { idKey, type Key } from '../record/keys.ts';
import { DAMAGE_TEXT, type Damage, parseLine, parseLineQuickly } from '../record/line.ts';
import {
  type ChainedRecord,
  isChained,
  isEvent,
  isFuture,
  isGraft,
  isTombstone,
  type LogRecord,
} from '../record/record.ts';
import { type Edge, edgeName } from './edges.ts';
import type { Head } from './link.ts';
import { plainEventForm } from './plain-event.ts';

export interface SourceLine {
  /** Relative to the store: `log.jsonl` or `incoming/NAME.jsonl`. */
  file: string;
  /** From 1. */
  line: number;
  /** Trimmed, and not blank. */
  text: string;
}

export type FindingCode =
  Damage | 'edited' | 'missing_parent' | 'parent_below' | 'wrong_seq' | 'unchained' | 'twin' | 'future';

export interface Finding {
  code: FindingCode;
  file: string;
  line: number;
  seq?: number;
  id?: string;
  entity?: string;
  hash?: string;
  /** For `missing_parent` and `parent_below`: the edge that is at fault. */
  edge?: Edge;
  /** For `missing_parent`: nothing suggests that the parent stood in the same file. */
  outside?: boolean;
}

export interface ChainReport {
  /** Distinct chained records. */
  records: number;
  /** In the order of the files. Not all are failures: the caller decides what each code means. */
  findings: Finding[];
  /** Whether a line or a tombstone accounts for a hash. */
  holds(hash: string): boolean;
}

/** Where a line stands. `reread` gives its text again, so that the check need not keep it. */
export interface CheckedLine extends SourceLine {
  position: number;
}

interface OpenEdge {
  finding: Finding;
  /** The edge belongs to a removed line, which has no place in the file. */
  removed: boolean;
}

/** `visit` sees each record once, however often its line repeats. */
export function checkChain(
  lines: Iterable<CheckedLine>,
  reread: (position: number) => string,
  visit?: (record: LogRecord, line: CheckedLine) => void,
): ChainReport {
  const findings: Finding[] = [];
  const seqByHash = new Map<string, number>();
  /** By the id's key, which keeps no string alive; by the id itself where another has that key. */
  const positionById = new Map<Key | string, number>();
  const removed = new Set<string>();
  const grafted = new Set<string>();
  const openEdges: OpenEdge[] = [];
  /** Parents that were named before they were seen, and the file that each turned up in. */
  const awaited = new Map<string, string | undefined>();
  /** The latest entry of seqByHash, which is nearly always the parent. */
  let previous: Partial<Head> = {};
  let above: { record: LogRecord | Damage; file: string } | undefined;

  for (const source of lines) {
    const form = plainEventForm(source.text);
    const record = form ? parseLineQuickly(source.text) : parseLine(source.text);
    if (typeof record === 'string') findings.push(damageFinding(record, source));
    else checkRecord(record, source, form);
    above = { record, file: source.file };
  }
  for (const edge of openEdges) settle(edge);
  findings.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file > b.file ? -1 : 1));
  return { records: seqByHash.size, findings, holds: (hash) => seqByHash.has(hash) || removed.has(hash) };

  function checkRecord(record: LogRecord, source: CheckedLine, form: string | undefined): void {
    const report = (code: FindingCode): number => findings.push(findingFor(code, record, source));
    const earlier = namesake(record, source.position, idKey(record.id));
    if (!earlier) visit?.(record, source);
    else if (!sameContent(record, earlier)) report('twin');
    if (isFuture(record)) report('future');
    if (!isChained(record)) return void report('unchained');
    const intact = (form ? sha256(form) : hashRecord(record)) === record.hash;
    if (!intact) report('edited');
    if (seqByHash.has(record.hash)) return;
    // An edited line still stands in for the hash it claims, so that its children are not blamed as well.
    const seq = intact ? record.seq : Number.NaN;
    seqByHash.set(record.hash, seq);
    if (awaited.has(record.hash)) awaited.set(record.hash, source.file);
    if (intact && !hasRightSeq(record, source)) report('wrong_seq');
    previous = { hash: record.hash, seq };
    if (intact && isGraft(record)) grafted.add(edgeName(record.child, record.parent));
    if (intact && isTombstone(record)) {
      for (const line of record.removed) {
        removed.add(line.hash);
        for (const parent of line.prev) if (!seqByHash.has(parent)) openEdge(record, source, line.hash, parent);
      }
    }
  }

  /** The first record with this one's id, unless this is the first. */
  function namesake(record: LogRecord, position: number, key: Key | string): LogRecord | undefined {
    const taken = positionById.get(key);
    if (taken === undefined) return void positionById.set(key, position);
    const other = parseLine(reread(taken)) as LogRecord;
    return other.id === record.id || key === record.id ? other : namesake(record, position, record.id);
  }

  /** Also opens an edge for each parent that has not been seen; the seq cannot be checked then. */
  function hasRightSeq(record: ChainedRecord, source: SourceLine): boolean {
    let highest = 0;
    for (const parent of record.prev) {
      const seq = parent === previous.hash ? previous.seq : seqByHash.get(parent);
      if (seq === undefined) openEdge(record, source, record.hash, parent);
      highest = Math.max(highest, seq ?? Number.NaN);
    }
    return Number.isNaN(highest) || record.seq === highest + 1;
  }

  function openEdge(record: ChainedRecord, source: SourceLine, child: string, parent: string): void {
    if (!awaited.has(parent)) awaited.set(parent, undefined);
    const finding = { ...findingFor('missing_parent', record, source), edge: { child, parent } };
    const outside = child !== record.hash || above?.file !== source.file || !skipsALine(above.record, record);
    openEdges.push({ finding: { ...finding, outside }, removed: child !== record.hash });
  }

  function settle({ finding, removed: childIsRemoved }: OpenEdge): void {
    const { child, parent } = finding.edge as Edge;
    if (removed.has(parent) || grafted.has(edgeName(child, parent))) return;
    const parentFile = awaited.get(parent);
    if (parentFile === undefined) findings.push(finding);
    else if (parentFile === finding.file && !childIsRemoved) findings.push({ ...finding, code: 'parent_below' });
  }
}

/** Whether a record's place in the chain is further down than just below the line above it. */
function skipsALine(above: LogRecord | Damage, record: ChainedRecord): boolean {
  if (typeof above === 'string' || !isChained(above) || isGraft(above)) return false;
  return record.seq > above.seq + 1 && !record.prev.includes(above.hash);
}

function findingFor(code: FindingCode, record: LogRecord, { file, line }: SourceLine): Finding {
  return { code, file, line, ...namesOf(record) };
}

/** A damaged line often still shows which record it was. */
function damageFinding(code: Damage, { file, line, text }: SourceLine): Finding {
  const shown = (name: string, value: string) => new RegExp(`"${name}": ?${value}`).exec(text)?.[1];
  const [id, entity] = ['id', 'entity_path'].map((name) => shown(name, '"([^"]{1,200})"'));
  return { code, file, line, seq: Number(shown('seq', '(\\d{1,15})')) || undefined, id, entity };
}

/** What people know a record by. */
export function namesOf(record: LogRecord): Pick<Finding, 'seq' | 'id' | 'entity' | 'hash'> {
  const entity = isEvent(record) ? record.entity_path : undefined;
  return { seq: record.seq, id: record.id, entity, hash: record.hash };
}

const FINDING_TEXT: Record<FindingCode, string> = {
  ...DAMAGE_TEXT,
  edited: 'was edited: its content does not match its hash',
  missing_parent: 'names a parent that is not in the log',
  parent_below: 'stands above its parent',
  wrong_seq: "has a seq that does not follow its parents'",
  unchained: 'has no chain fields, so nothing protects it',
  twin: 'shares its id with a record that says something else',
  future: 'is of a later format, which this version verifies but does not read',
};

/** "log.jsonl line 7 (seq 7, id …, users.email) was edited: …" */
export const describeFinding = (finding: Finding): string => `${describeLine(finding)} ${FINDING_TEXT[finding.code]}`;

export function describeLine(finding: Omit<Finding, 'code'>): string {
  const details = describeRecord(finding);
  return `${finding.file} line ${finding.line}${details && ` (${details})`}`;
}

/** "seq 7, id …, users.email", as far as they are known. */
export const describeRecord = ({ seq, id, entity }: Pick<Finding, 'seq' | 'id' | 'entity'>): string =>
  [seq && `seq ${seq}`, id && `id ${id.slice(0, 64)}`, entity?.slice(0, 200)].filter(Boolean).join(', ');
