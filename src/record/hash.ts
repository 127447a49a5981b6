// A record's hash is SHA-256 over the UTF-8 bytes of its RFC 8785 form, less the `hash` member.
// Every later format version must keep this rule, so that older readers can verify records they cannot interpret.
import { sha256 as scriptHash } from '@noble/hashes/sha2.js';
import type { ChainedRecord, LogRecord } from './record.ts';

/** Loading node:crypto takes a seventh of Node's own start: as long as hashing this much text without it. */
let scriptBudget = 4 * 1024;
let nativeHash: ((algorithm: string, data: string | Buffer, encoding: 'hex') => string) | undefined;

/** Says that about this many records are about to be hashed. */
export function expectToHash(records: number): void {
  if (records * 600 > scriptBudget) scriptBudget = 0;
}

export function sha256(data: string | Buffer): string {
  if (!nativeHash && data.length < scriptBudget) {
    scriptBudget -= data.length;
    return Buffer.from(scriptHash(Buffer.from(data))).toString('hex');
  }
  nativeHash ??= process.getBuiltinModule('node:crypto').hash;
  return nativeHash('sha256', data, 'hex');
}

/** RFC 8785. JSON.stringify already writes strings and numbers as section 3.2.2 asks; this sorts the members. */
export function canonicalJson(value: unknown, omit?: readonly string[]): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += `${text && ','}${canonicalJson(item)}`;
    return `[${text}]`;
  }
  for (const { key, label } of sortedMembers(Object.keys(value))) {
    if (!omit?.includes(key)) text += `${text && ','}${label}${canonicalJson((value as Record<string, unknown>)[key])}`;
  }
  return `{${text}}`;
}

interface Shape {
  keys: string[];
  members: { key: string; label: string }[];
}

/** Records come in a few shapes, so their keys are sorted once for each. */
const shapes: Shape[] = [];
const MAX_SHAPES = 32;

function sortedMembers(keys: string[]): Shape['members'] {
  for (const shape of shapes) {
    if (shape.keys.length === keys.length && shape.keys.every((key, at) => key === keys[at])) return shape.members;
  }
  const members = keys.toSorted().map((key) => ({ key, label: `${quoted(key)}:` }));
  if (shapes.push({ keys, members }) > MAX_SHAPES) shapes.length = 0;
  return members;
}

/** Most strings hold nothing to escape, and finding that out is far cheaper than a call to JSON.stringify. */
const quoted = (text: string): string => (/^[ !#-[\]-~]*$/.test(text) ? `"${text}"` : JSON.stringify(text));

const HASH = ['hash'];
const POSITION = ['seq', 'prev', 'hash'];

export const hashRecord = (record: object): string => sha256(canonicalJson(record, HASH));

const intact = new WeakSet<ChainedRecord>();

/** Records are never changed once they are read, so each is hashed once. */
export function isIntact(record: ChainedRecord): boolean {
  if (!intact.has(record) && hashRecord(record) === record.hash) intact.add(record);
  return intact.has(record);
}

/** Whether two lines are one record that was chained twice, as when two branches import the same thing. */
export const sameContent = (a: LogRecord, b: LogRecord): boolean => contentOf(a) === contentOf(b);

/** What a record says, wherever it stands in the chain. */
export const contentOf = (record: LogRecord): string => canonicalJson({ ...record, v: record.v ?? 1 }, POSITION);

/** An id must be unique, not secret. Random bytes from node:crypto would add a fifth to the time of a write. */
export const randomId = (): string =>
  derivedId(`${Math.random()} ${Math.random()} ${Date.now()} ${process.hrtime.bigint()} ${process.pid}`);

/** A UUID (version 8) that depends only on its parts, so that deriving a record twice gives one record. */
export function derivedId(...parts: string[]): string {
  const hex = sha256(JSON.stringify(parts));
  const variant = '89ab'.charAt(Number.parseInt(hex.charAt(16), 16) % 4);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
