// Knowing a file that was imported under another name, so that its events keep their ids.
import { basename, join } from 'node:path';
import { groupBy } from '../../common/collections.ts';
import { read } from '../../operations/reading.ts';
import { draftEvent, type EventInput } from '../../record/draft.ts';
import { SelvedgeError } from '../../record/error.ts';
import { isEventEntry } from '../../record/lookup.ts';
import { lookAt, type Store } from '../../store/locate.ts';
import { readSettings } from '../../store/settings.ts';
import type { SourceFile } from './files.ts';
import type { Birth } from './first-commits.ts';

/**
 * The name in `metadata.source` under which `agent` imported each file that has moved since. That name must be gone, and
 * git must show the move, or the file must say the same as then, or keep its numbered name.
 */
export async function importedNames(
  store: Store,
  agent: string,
  events: ReadonlyMap<SourceFile, readonly EventInput[]>,
  births: ReadonlyMap<SourceFile, Birth>,
): Promise<Map<SourceFile, string>> {
  const { result: logged } = await read(store, 'branch', ({ records }) =>
    groupBy(
      [...records.containing(agent)]
        .filter(isEventEntry)
        .map(({ record }) => record)
        .filter((event) => event.agent === agent && typeof event.metadata?.source === 'string'),
      ({ metadata }) => String(metadata?.source),
    ),
  );
  const present = new Set([...events.keys()].map(({ name }) => name));
  const gone = new Set([...logged.keys()].filter((name) => !present.has(name) && !lookAt(join(store.root, name))));
  const names = new Map<SourceFile, string>();
  if (gone.size === 0) return names;

  const pair = (markOfGone: (name: string) => string, marksOfFile: (file: SourceFile) => string[]): void => {
    const byMark = groupBy(gone, markOfGone);
    for (const file of events.keys()) {
      if (names.has(file) || logged.has(file.name)) continue;
      const name = marksOfFile(file)
        .flatMap((mark) => byMark.get(mark) ?? [])
        .find((candidate) => gone.has(candidate));
      if (name !== undefined && gone.delete(name)) names.set(file, name);
    }
  };
  const rules = await readSettings(store);
  const asLogged = (event: EventInput): EventInput => {
    try {
      return draftEvent(event, rules).event;
    } catch (error) {
      if (error instanceof SelvedgeError) return event;
      throw error;
    }
  };
  pair(
    (name) => join(store.root, name),
    (file) => births.get(file)?.formerPaths ?? [],
  );
  pair(
    (name) => basename(name),
    ({ name }) => (/\d/.test(basename(name)) ? [basename(name)] : []),
  );
  pair(
    (name) => sayingOf(logged.get(name) ?? []),
    (file) => [sayingOf(events.get(file)?.map(asLogged) ?? [])],
  );
  return names;
}

/** What a file's events say, apart from its name: a migration's statements, or a decision record's words. */
const sayingOf = (events: readonly EventInput[]): string =>
  JSON.stringify(events.map(({ change_type, diff, reasoning }) => `${change_type} ${diff ?? reasoning}`).sort());
