// Agent Trace records as rows. One that Selvedge wrote holds its events; any other says that files were modified.
import { remember } from '../../common/collections.ts';
import { isObject } from '../../common/json.ts';
import { derivedId } from '../../record/hash.ts';
import type { Row } from './rows.ts';

export const VENDOR_KEY = 'dev.selvedge';

export const isTraceRecord = (value: unknown): value is Row =>
  isObject(value) && Array.isArray(value.files) && value.change_type === undefined && value.kind === undefined;

const rowIn = (value: unknown): Row => (isObject(value) ? value : {});
const rowsIn = (value: unknown): Row[] => (Array.isArray(value) ? value.map(rowIn) : []);

export function traceRows(record: Row): Row[] {
  const { id, timestamp } = record;
  const vcs = rowIn(record.vcs);
  const git_commit = vcs.type === 'git' ? vcs.revision : undefined;
  const own = rowIn(record.metadata)[VENDOR_KEY];
  if (isObject(own)) {
    return (own.collapsed ? rowsIn(own.events) : [own]).map(({ entity, range_unknown, ...event }, at) => ({
      id: own.collapsed ? derivedId('agent-trace', String(id), String(at)) : id,
      timestamp,
      git_commit,
      session_id: own.session_id,
      entity_path: entity,
      ...event,
    }));
  }

  const conversations = new Map<unknown, Row[]>();
  for (const file of rowsIn(record.files)) {
    for (const conversation of rowsIn(file.conversations))
      remember(conversations, file.path, () => []).push(conversation);
    remember(conversations, file.path, () => []);
  }
  return [...conversations].map(([path, ofFile]) => ({
    id: typeof id === 'string' && typeof path === 'string' ? derivedId('agent-trace', id, path) : undefined,
    timestamp,
    git_commit,
    entity_path: path,
    entity_type: 'file',
    change_type: 'modify',
    agent: rowIn(record.tool).name,
    metadata: {
      agent_trace: withoutGaps({
        id,
        tool: record.tool,
        vcs: git_commit ? undefined : record.vcs,
        conversations: ofFile,
        metadata: record.metadata,
      }),
    },
  }));
}

const withoutGaps = (row: Row): Row =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined));
