// What the hooks remember of one agent session: notes, appended to a local file, since hooks run side by side.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { textKey } from '../../record/keys.ts';
import { DAY } from '../../record/time.ts';
import { ifPossible, localFolder } from '../../store/files.ts';
import { lookAt, type Store } from '../../store/locate.ts';
import { appendLocal, readLocal } from './local-lines.ts';

const FOLDER = 'sessions';
const KEPT_DAYS = 30;

export interface SessionInput {
  /** The client's id for the session. Without one, each day is a session. */
  session?: string;
  /** Decide, but remember nothing. */
  dryRun?: boolean;
}

/** An edit that passed the gate. The user may still have declined it. */
export interface EditNote {
  kind: 'edit';
  path: string;
  /** The file's modification time before the edit; 0 if there was no file. */
  modified: number;
  /** Lines changed. */
  lines: number;
  /** The tables, columns and dependencies that it changes. */
  entities: string[];
  /** Keys of the longest lines that it adds, to tell later whether it was taken back. */
  marks: number[];
}

export type Note =
  | EditNote
  | { kind: 'turn' | 'discard' | 'reminded' }
  | { kind: 'command'; entities: string[] }
  | { kind: 'told'; ids: string[] }
  | { kind: 'denied'; ids: string[]; via: string; call: string };

export type TimedNote = Note & { time: number };

export class Session {
  private readonly store: Store;
  private readonly file: string;
  private readonly dryRun: boolean;
  private loaded: TimedNote[] | undefined;

  constructor(store: Store, { session, dryRun = false }: SessionInput) {
    this.store = store;
    this.file = fileFor(session || `day-${Math.floor(store.now() / DAY)}`);
    this.dryRun = dryRun;
  }

  /** Oldest first. */
  get notes(): TimedNote[] {
    this.loaded ??= readLocal<TimedNote>(this.store, FOLDER, this.file);
    return this.loaded;
  }

  notesOf<Kind extends Note['kind']>(kind: Kind): (TimedNote & { kind: Kind })[] {
    return this.notes.filter((note): note is TimedNote & { kind: Kind } => note.kind === kind);
  }

  /** The verdicts that the agent has already been given in full. */
  known(): Set<string> {
    return new Set([...this.notesOf('told'), ...this.notesOf('denied')].flatMap(({ ids }) => ids));
  }

  /**
   * Whether an id is that of another session that runs beside this one. An id that an agent made up is not, nor is that
   * of a session which is over: a server keeps its first id when the conversation is cleared.
   */
  isAnother(id: string | undefined): boolean {
    if (!id || fileFor(id) === this.file) return false;
    const lastActive = lookAt(join(this.store.dir, 'local', FOLDER, fileFor(id)))?.mtimeMs ?? 0;
    return lastActive > (this.notes[0]?.time ?? 0);
  }

  /** Returns false where nothing can be written. A hook must then not block, or it would block for ever. */
  note(...notes: Note[]): boolean {
    const time = this.store.now();
    return (
      this.dryRun ||
      notes.length === 0 ||
      appendLocal(
        this.store,
        FOLDER,
        this.file,
        notes.map((note) => ({ time, ...note })),
      )
    );
  }
}

const fileFor = (id: string): string => `${id.slice(0, 64).replace(/[^\w-]/g, '_')}-${textKey(id)}.jsonl`;

export function forgetOldSessions(store: Store): void {
  ifPossible(() => {
    const folder = localFolder(store.dir, FOLDER);
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const stats = lookAt(path);
      if (stats?.isFile() && stats.mtimeMs < Date.now() - KEPT_DAYS * DAY) rmSync(path, { force: true });
    }
  });
}
