// Local counters: a line for each MCP call and each hook that ran, in a file for each day. They never leave the clone.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../record/time.ts';
import { ifPossible, localFolder } from '../../store/files.ts';
import { hasLog, lookAt, type Store } from '../../store/locate.ts';
import { appendLocal, readLocal } from './local-lines.ts';

const FOLDER = 'usage';
const MAX_TEXT_LENGTH = 200;

export interface Use {
  via: 'mcp' | 'hook';
  /** The tool or the hook. */
  name: string;
  agent?: string;
  entity_path?: string;
  /** What a hook did, unless it kept quiet. */
  outcome?: 'delivered' | 'denied' | 'reminded';
  /** Why it failed. Keep recorded text out of it. */
  error?: string;
}

export interface CountedUse extends Use {
  /** Milliseconds since 1970. */
  time: number;
}

/** Counts one use. It never fails, and does nothing where there is no log. */
export function countUse(store: Store, use: Use): void {
  const time = store.now();
  const [entity_path, error] = [use.entity_path, use.error].map((text) =>
    typeof text === 'string' ? text.slice(0, MAX_TEXT_LENGTH) : undefined,
  );
  appendLocal(store, FOLDER, `${dayOf(time)}.jsonl`, [{ time, ...use, entity_path, error }]);
}

/** The uses at or after a time, oldest first. */
export function usesSince(store: Store, since = 0): CountedUse[] {
  return dayFiles(store)
    .filter(({ day }) => day >= dayOf(since))
    .flatMap(({ day }) => usesOn(store, day))
    .filter(({ time }) => time >= since);
}

/** Drops the counters of the days that ended more than `days` ago, and returns how many. 0 days keeps everything. */
export function pruneUsage(store: Store, days: number, { dryRun = false } = {}): number {
  const cutoff = days > 0 ? dayOf(store.now() - days * DAY) : 0;
  let count = 0;
  for (const { day, path } of dayFiles(store).filter(({ day }) => day < cutoff)) {
    count += usesOn(store, day).length;
    if (!dryRun) rmSync(path, { force: true });
  }
  return count;
}

/** Days since 1970. Formatting a date would cost the gate more than the rest of this file. */
const dayOf = (time: number): number => Math.floor(time / DAY);

function dayFiles(store: Store): { day: number; path: string }[] {
  const folder = hasLog(store.dir) ? ifPossible(() => localFolder(store.dir, FOLDER)) : undefined;
  if (folder === undefined) return [];
  return readdirSync(folder)
    .filter((name) => /^\d{1,6}\.jsonl$/.test(name))
    .map((name) => ({ day: Number.parseInt(name, 10), path: join(folder, name) }))
    .filter(({ path }) => lookAt(path)?.isFile())
    .sort((a, b) => a.day - b.day);
}

/** A cloned repository may have committed anything there. */
const usesOn = (store: Store, day: number): CountedUse[] =>
  readLocal<CountedUse>(store, FOLDER, `${day}.jsonl`).filter(
    ({ time, ...texts }) =>
      texts.name && dayOf(time) === day && Object.values(texts).every((text) => typeof text === 'string'),
  );
