// Which entities a merge left contested. No index covers the files that git hands to a driver, so this picks out
// the few lines that bear on the entities that arrived, and asks recall about those.
import type { MergedLog } from '../../chain/merge.ts';
import type { LazyLine } from '../../chain/version.ts';
import { remember } from '../../common/collections.ts';
import { STANDING } from '../../recall/verdicts/standing.ts';
import { type Event, isAddition, isAmend, isEvent, isTombstone, isVerdict, renamedFrom } from '../../record/record.ts';
import { recordsInMemory } from '../../record/served.ts';

const EVENT_HEAD = /^\{"change_type":"(\w+)","entity_path":"([ !#-[\]-~]*)"/;
const HEAD_BYTES = 160;

export function contestedBy({ lines, arrived }: MergedLog): string[] {
  const news = arrived.flatMap((line) => eventOf(line) ?? []).filter((event) => isAddition(event) || isVerdict(event));
  if (news.length === 0) return [];
  const paths = new Set(news.map((event) => event.entity_path));
  const heads = lines.map(headOf);
  const links = lines.filter((line, at) => isLink(line, heads[at]?.[0]));
  addOtherNames(paths, links);
  const amended = links.flatMap(({ record }) => (record && isAmend(record) ? record.paths : []));
  // Most of these have no verdict under any name, and need not be read. An amend or a redaction could give them one.
  const judged = new Set(heads.flatMap((head) => (head?.[0] === 'reject' || head?.[0] === 'revert' ? head[1] : [])));
  if (!links.some(({ record }) => record && (isAmend(record) || isTombstone(record)))) {
    for (const path of paths) if (!judged.has(path)) paths.delete(path);
    addOtherNames(paths, links);
  }
  const amendedIds = new Set(amended.filter(({ entity_path }) => paths.has(entity_path)).map(({ id }) => id));
  const bearing = lines.filter(
    (line, at) => paths.has(heads[at]?.[1] ?? '') || (amendedIds.size > 0 && amendedIds.has(line.record?.id ?? '')),
  );
  const records = recordsInMemory([...new Set([...bearing, ...links])].flatMap(({ record }) => record ?? []));
  const ids = new Set(news.map(({ id }) => id));
  return [...paths].sort().filter((path) => {
    const { defiedBy, verdicts = [] } = STANDING.compute(records, path) ?? {};
    return defiedBy && [...defiedBy, ...verdicts.map(([id]) => id)].some((id) => ids.has(id));
  });
}

const eventOf = ({ record }: LazyLine): Event | undefined => (record && isEvent(record) ? record : undefined);

function headOf(line: LazyLine): [type: string, path: string] | undefined {
  const head = line.isPlainEvent && EVENT_HEAD.exec(line.bytes.toString('latin1', line.start, line.start + HEAD_BYTES));
  if (head) return [head[1] as string, head[2] as string];
  const event = eventOf(line);
  return event && [event.change_type, event.entity_path];
}

/** Whether a line can bear on an entity other than its own. */
const isLink = (line: LazyLine, type: string | undefined): boolean =>
  type === undefined || type === 'supersede' || (type === 'create' && line.raw.includes('renamed_from'));

function addOtherNames(paths: Set<string>, links: LazyLine[]): void {
  const otherNames = new Map<string, string[]>();
  for (const event of links.flatMap((line) => eventOf(line) ?? [])) {
    const from = renamedFrom(event);
    if (from === undefined) continue;
    remember(otherNames, from, () => []).push(event.entity_path);
    remember(otherNames, event.entity_path, () => []).push(from);
  }
  for (const path of paths) for (const other of otherNames.get(path) ?? []) paths.add(other);
}
