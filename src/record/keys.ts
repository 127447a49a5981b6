// The keys under which a record can be looked up. A key is a 32-bit hash, so a lookup may also yield strangers:
// whoever looks up a key checks what comes back.
import { ancestorLengths } from './entity.ts';
import {
  type Event,
  hasCondition,
  isAddition,
  isAmend,
  isEvent,
  isFuture,
  isRemoval,
  isTombstone,
  isVerdict,
  type LogRecord,
  renamedFrom,
  SHORT_ID_LENGTH,
} from './record.ts';

export type Key = number;

/** Keys below FIRST_HASHED_KEY are never shared, so their counts are exact. */
export const EVENTS: Key = 1;
export const VERDICTS: Key = 2;
/** Events with expires_when, stale_when or revisit_after. */
export const CONDITIONED: Key = 4;
/** Records that are not events. */
export const OTHER_KINDS: Key = 5;
export const UNCHAINED: Key = 6;
/** Amends and redactions: records that change how another is served. */
export const REWRITES: Key = 7;
export const WITH_COMMIT: Key = 8;
export const IN_CHANGESET: Key = 9;
export const FUTURE: Key = 10;
/** Lines that are not records. */
export const DAMAGED: Key = 11;
const FIRST_HASHED_KEY = 64;

/** FNV-1a of a stretch of text. `hash` is that of what came before it. */
function fnv(text: string, start = 0, end: number = text.length, hash = 0x811c9dc5 | 0): number {
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

function inSpace(space: number, hash: number): Key {
  const mixed = Math.imul(hash ^ (hash >>> 15) ^ Math.imul(space, 0x9e3779b1), 0x85ebca6b);
  // 31 bits stay a small integer in V8.
  const key = (mixed ^ (mixed >>> 13)) >>> 1;
  return key < FIRST_HASHED_KEY ? key + FIRST_HASHED_KEY : key;
}

const keysIn =
  (space: number) =>
  (text: string): Key =>
    inSpace(space, fnv(text));

export const idKey = keysIn(1);
export const shortIdKey = (id: string): Key => inSpace(2, fnv(id, 0, Math.min(id.length, SHORT_ID_LENGTH)));
/** Events whose `supersedes` or `closes` names this id. */
export const linkKey = keysIn(3);
export const changesetKey = keysIn(4);
export const projectKey = keysIn(5);
export const kindKey = keysIn(6);
/** For key families that are built on demand. */
export const textKey = keysIn(8);

/**
 * The groups of events that can be looked up by path. `arrivals` are the `create` halves of renames, and `departures` the
 * same under the old path.
 */
const PATH_SPACES = { events: 16, removals: 18, arrivals: 20, additions: 22, departures: 24 };
export type PathGroup = keyof typeof PATH_SPACES;

/** Events of a group on exactly this path. */
export const onKey = (group: PathGroup, path: string): Key => inSpace(PATH_SPACES[group], fnv(path));
/** Events of a group strictly under this path. Additions and departures are filed by exact path only. */
export const underKey = (group: PathGroup, path: string): Key => inSpace(PATH_SPACES[group] + 1, fnv(path));

/** The ids that a record speaks for: its own, and those a tombstone removes. */
export const idsOf = (record: LogRecord): string[] =>
  isTombstone(record) ? [record.id, ...record.removed.map((line) => line.id)] : [record.id];

export function keysOf(record: LogRecord): Key[] {
  const keys = [idKey(record.id), shortIdKey(record.id)];
  if (record.hash === undefined) keys.push(UNCHAINED);
  if (isEvent(record)) addEventKeys(record, keys);
  else if (isFuture(record)) keys.push(FUTURE);
  else keys.push(OTHER_KINDS, kindKey(record.kind ?? ''));
  if (isTombstone(record)) for (const line of record.removed) keys.push(idKey(line.id));
  if (isAmend(record) || (isTombstone(record) && record.kept)) keys.push(REWRITES);
  return keys;
}

function addEventKeys(event: Event, keys: Key[]): void {
  const path = event.entity_path;
  const removes = isRemoval(event);
  const from = renamedFrom(event);
  const group = removes ? PATH_SPACES.removals : from === undefined ? undefined : PATH_SPACES.arrivals;
  let hash = fnv('');
  let hashed = 0;
  for (const length of ancestorLengths(event)) {
    hash = fnv(path, hashed, length, hash);
    hashed = length;
    keys.push(inSpace(PATH_SPACES.events + 1, hash));
    if (group) keys.push(inSpace(group + 1, hash));
  }
  hash = fnv(path, hashed, path.length, hash);
  keys.push(EVENTS, inSpace(PATH_SPACES.events, hash));
  if (group) keys.push(inSpace(group, hash));
  if (isVerdict(event)) keys.push(VERDICTS);
  if (isAddition(event)) keys.push(inSpace(PATH_SPACES.additions, hash));
  if (from !== undefined) keys.push(onKey('departures', from));
  if (hasCondition(event)) keys.push(CONDITIONED);
  if (event.git_commit) keys.push(WITH_COMMIT);
  if (event.changeset_id) keys.push(IN_CHANGESET, changesetKey(event.changeset_id));
  if (event.project) keys.push(projectKey(event.project));
  if (event.supersedes) keys.push(linkKey(event.supersedes));
  if (event.closes) for (const id of event.closes) keys.push(linkKey(id));
}
