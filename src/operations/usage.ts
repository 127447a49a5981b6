// Local counters: a line for each MCP call and each hook that ran, in a file for each day. They never leave the clone.
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../record/time.ts';
import { ifPossible, localFolder, refuseLink } from '../store/files.ts';
import { hasLog, lookAt, type Store } from '../store/locate.ts';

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
  if (!hasLog(store.dir)) return;
  const time = store.now();
  const line = JSON.stringify({ time, ...use }, (_, value) =>
    typeof value === 'string' ? value.slice(0, MAX_TEXT_LENGTH) : value,
  );
  ifPossible(() => {
    const path = join(localFolder(store.dir, FOLDER), `${dayOf(time)}.jsonl`);
    refuseLink(path);
    appendFileSync(path, `${line}\n`);
  });
}

/** The uses at or after a time, oldest first. */
export function usesSince(store: Store, since = 0): CountedUse[] {
  return dayFiles(store)
    .filter(({ day }) => day >= dayOf(since))
    .flatMap(({ path }) => usesIn(path))
    .filter(({ time }) => time >= since);
}

/** Drops the counters of the days that ended more than `days` ago, and returns how many. 0 days keeps everything. */
export function pruneUsage(store: Store, days: number, { dryRun = false } = {}): number {
  const cutoff = days > 0 ? dayOf(store.now() - days * DAY) : 0;
  let count = 0;
  for (const { path } of dayFiles(store).filter(({ day }) => day < cutoff)) {
    count += usesIn(path).length;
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
    .filter((name) => /^\d+\.jsonl$/.test(name))
    .map((name) => ({ day: Number.parseInt(name, 10), path: join(folder, name) }))
    .filter(({ path }) => lookAt(path)?.isFile())
    .sort((a, b) => a.day - b.day);
}

function usesIn(path: string): CountedUse[] {
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        const { time, ...texts } = JSON.parse(line);
        const isUse = texts.name && Object.values(texts).every((text) => typeof text === 'string');
        return isUse && Math.abs(time) < 8.64e15 ? [{ time: Number(time), ...texts }] : [];
      } catch {
        return [];
      }
    });
}
