// The matcher over records and files in memory.
import { posix } from 'node:path';
import config from '../../schema/config.json' with { type: 'json' };
import { editFromTexts } from '../../src/recall/edits/edit.ts';
import { matchEdits } from '../../src/recall/edits/match.ts';
import { recordsInMemory } from '../../src/record/served.ts';
import { chained } from '../helpers/store.ts';

export const lines = (...texts) => `${texts.join('\n')}\n`;

export const reject = (entity_path, reasoning = 'No.', fields = {}) => [
  { change_type: 'reject', entity_path, reasoning, ...fields },
];

/** An attempt and the revert that closes it. */
export const reverted = (entity_path, attempt = {}, revert = {}) => [
  { change_type: 'modify', entity_path, id: `tried ${entity_path}`, ...attempt },
  { change_type: 'revert', entity_path, id: `reverted ${entity_path}`, closes: [`tried ${entity_path}`], ...revert },
];

export const hitsFor = (events, change) =>
  matchEdits(recordsInMemory(chained(events)), change, { watchGlobs: config.properties.hook.default.watch_globs });

/** `deny`, `context` or `pass`. */
export async function outcomeOf(events, change) {
  const [hit] = await hitsFor(events, change);
  return hit ? (hit.denies ? 'deny' : 'context') : 'pass';
}

export const judge = (events, path, before, after) =>
  outcomeOf(events, { edits: [editFromTexts(path, before, after)] });

/** A project at /repo. */
export function workspaceWith(files, cwd = '/repo') {
  const texts = new Map(Object.entries(files));
  const absolute = (typed) => posix.resolve(cwd, typed.replaceAll('\\', '/'));
  return {
    locate: (typed) => /^\/repo\/(.+)/s.exec(absolute(typed))?.[1],
    read: (path) => texts.get(path),
    list(typed) {
      const inside = [...texts.keys()].filter((path) => posix.dirname(`/repo/${path}`) === absolute(typed));
      return inside.length > 0 ? inside.map((path) => posix.basename(path)) : undefined;
    },
  };
}
