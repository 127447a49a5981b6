// What the gate notes of a change that it lets pass, so that capture can tell later whether the work mattered.
import { join } from 'node:path';
import { isGenerated } from '../../recall/edits/code.ts';
import type { Change, Edit } from '../../recall/edits/edit.ts';
import { entitiesOf } from '../../recall/edits/entities.ts';
import { type Key, textKey } from '../../record/keys.ts';
import { lookAt, STORE_NAME, type Store } from '../../store/locate.ts';
import type { Note } from './session.ts';

/** Rewriting fewer lines than this is polishing, not discarding. */
const MIN_DISCARDED_LINES = 5;
const MAX_MARKS = 8;
const MAX_ENTITIES = 20;

export async function notesOnWork(store: Store, change: Change): Promise<Note[]> {
  const entitiesIn = await structureOf(change);
  const notes = change.edits
    .filter(({ path }) => !path.startsWith(`${STORE_NAME}/`))
    .map(
      (edit): Note => ({
        kind: 'edit',
        path: edit.path,
        modified: modifiedAt(store, edit.path),
        lines: isGenerated(edit.path) ? 0 : Math.max(edit.added.length, edit.removed.length),
        entities: entitiesIn(edit.path),
        marks: marksOf(edit),
      }),
    );
  const entities = entitiesIn('');
  return entities.length > 0 ? [...notes, { kind: 'command', entities }] : notes;
}

/** The tables, columns and dependencies that a change touches in a file; for the empty path, by a command. */
export async function structureOf(change: Change): Promise<(path: string) => string[]> {
  const structural = (await entitiesOf(change)).filter(({ entity }) => !entity.startsWith('env/'));
  return (path) =>
    structural
      .filter(({ edit }) => (edit?.path ?? '') === path)
      .slice(0, MAX_ENTITIES)
      .map(({ entity }) => entity);
}

/** 0 where there is no such file. */
export const modifiedAt = ({ root }: Store, path: string): number => lookAt(join(root, path))?.mtimeMs ?? 0;

/** A formatter changes spaces, quotes and commas, and leaves this key as it is. */
export const markOf = (line: string): Key => textKey(line.slice(0, 500).replace(/\W+/g, ''));

function marksOf({ added }: Edit): Key[] {
  const telling = added.filter((line) => line.trim().length >= 12);
  const stride = Math.ceil(telling.length / MAX_MARKS);
  return telling.length < MIN_DISCARDED_LINES ? [] : telling.filter((_, at) => at % stride === 0).map(markOf);
}
