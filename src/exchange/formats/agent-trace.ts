// Events as Agent Trace 0.1.0 records (https://agent-trace.dev). What the format has no field for goes in metadata.
import { version } from '../../../package.json' with { type: 'json' };
import { groupBy, remember } from '../../common/collections.ts';
import { fileOf } from '../../record/entity.ts';
import { derivedId } from '../../record/hash.ts';
import { type Event, isVerdict, timeOf } from '../../record/record.ts';
import { toTimestamp } from '../../record/time.ts';
import { VENDOR_KEY } from '../sources/agent-trace.ts';
import { jsonArray, jsonLines, toData } from './json.ts';

const TRACE_VERSION = '0.1.0';
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const FULL_COMMIT = /^[0-9a-f]{40}([0-9a-f]{24})?$/i;

export interface TraceOptions {
  /** One record a line, with no wrapper. */
  ndjson?: boolean;
  /** One record for each session. */
  collapse_by_session?: boolean;
}

/** `events` are newest first. */
export function* toAgentTrace(
  events: readonly Event[],
  { ndjson, collapse_by_session }: TraceOptions,
): Generator<string> {
  const sessions = groupBy(events, (event) => (collapse_by_session && event.session_id) || event);
  const groups = [...sessions.values()];
  const toValue = (group: Event[]): object => toRecord(group, Boolean(collapse_by_session && group[0]?.session_id));
  if (ndjson) return yield* jsonLines(groups, toValue);
  const note = `Reasons, rejections and reverts are under metadata["${VENDOR_KEY}"].`;
  const wrapper = JSON.stringify(
    { producer: `selvedge/${version}`, agent_trace_version: TRACE_VERSION, note },
    null,
    2,
  );
  yield `${wrapper.slice(0, -2)},\n  "records": `;
  yield* jsonArray(groups, toValue);
  yield '}\n';
}

function toRecord(events: Event[], isCollapsed: boolean): object {
  const newest = events[0] as Event;
  const { git_commit: revision = '', session_id = '' } = newest;
  // Line numbers are those of the record's revision, so it has one only if all its events agree.
  const hasRevision = FULL_COMMIT.test(revision) && events.every(({ git_commit }) => git_commit === revision);
  const conversations = new Map<string, object[]>();
  for (const event of events) {
    const path = filePathOf(event);
    if (path) remember(conversations, path, () => []).push(toConversation(event));
  }
  const id = isCollapsed ? derivedId('session', ...events.map(({ id }) => id)) : newest.id;
  return {
    version: TRACE_VERSION,
    id: UUID.test(id) ? id : derivedId('agent-trace', id),
    timestamp: toTimestamp(Math.min(Math.max(timeOf(newest), 0), Date.UTC(9999, 0))),
    tool: { name: 'selvedge', version },
    ...(hasRevision && { vcs: { type: 'git', revision } }),
    files: [...conversations].map(([path, ofFile]) => ({ path, conversations: ofFile })),
    metadata: {
      [VENDOR_KEY]: isCollapsed
        ? { session_id, collapsed: true, event_count: events.length, events: events.map(toMetadata) }
        : toMetadata(newest),
    },
  };
}

function toMetadata(event: Event): object {
  const { entity_path, metadata, ...fields } = toData(event);
  const range_unknown = !filePathOf(event) || rangesOf(event).length === 0;
  return { entity: entity_path, ...fields, ...(event.metadata && { metadata }), range_unknown };
}

function toConversation(event: Event): object {
  const { session_id, id, agent } = event;
  const isAgent = agent && !/-import$|^(human|user)$/i.test(agent);
  return {
    url: `urn:selvedge:${session_id ? 'session' : 'event'}:${encodeURIComponent(session_id || id)}`,
    contributor: { type: isAgent ? 'ai' : 'unknown' },
    ranges: rangesOf(event),
  };
}

/** With no folder, `auth.py` is a file and `users.email` is not. */
const FILE_NAME =
  /\/[^/]*\.\w+$|\.(c|cc|cpp|cs|css|go|h|html|java|[cm]?[jt]sx?|json|kt|md|php|py|rb|rs|sh|sql|swift|toml|ya?ml)$/i;
const OUTSIDE = /^\/|^[a-z]:|(^|\/)\.\.(\/|$)/i;

/** The file in the repository that an event changed. A rejected idea changed none. */
function filePathOf({ entity_path, entity_type = 'other', change_type }: Event): string | undefined {
  const path = fileOf(entity_path);
  const isNamedLikeOne = path !== entity_path || (FILE_NAME.test(path) && !/^(deps|env|adr)\//.test(path));
  const isFile =
    entity_type === 'file' || (/^(function|class|schema|config|other)$/.test(entity_type) && isNamedLikeOne);
  return isFile && path !== '' && change_type !== 'reject' && !OUTSIDE.test(path) ? path : undefined;
}

/** The new side of each hunk header. None is made up for a diff that has no headers, or for a verdict. */
function rangesOf(event: Event): { start_line: number; end_line: number }[] {
  const headers = isVerdict(event)
    ? []
    : [...(event.diff ?? '').matchAll(/^@@ -[\d,]+ \+(\d{1,9})(?:,(\d{1,9}))? @@/gm)];
  return headers
    .map(([, start, count = 1]) => ({ start_line: Number(start), end_line: Number(start) + Number(count) - 1 }))
    .filter(({ start_line, end_line }) => start_line >= 1 && end_line >= start_line);
}
