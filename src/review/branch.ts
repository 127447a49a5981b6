// A branch as each part of a review sees it.
import type { Git } from '../git/git.ts';
import type { Reading } from '../operations/reading.ts';
import type { Change } from '../recall/edits/edit.ts';
import type { EventEntry } from '../record/lookup.ts';
import type { Event } from '../record/record.ts';
import type { Store } from '../store/locate.ts';
import type { Settings } from '../store/settings.ts';
import type { Base } from './base.ts';
import type { Rollbacks } from './rollbacks.ts';

/** Its `records` are the working tree's log, with the base's newer events and its reverts that only git knows of. */
export interface Branch extends Reading {
  store: Store;
  git: Git;
  base: Base;
  /** The base's. */
  settings: Settings;
  change: Change;
  rollbacks: Rollbacks;
  /** The supersedes that its own commits stand for. `records` lacks them. */
  retries: readonly Event[];
  /** The events that the branch adds, by id, newest first, less those imported from git's history. */
  own: ReadonlyMap<string, EventEntry>;
}
