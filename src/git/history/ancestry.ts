import type { Past } from './past.ts';

/** The part of a past that some commits reach, themselves included. */
export function ancestry(past: Past, tips: readonly string[]): Past {
  const reached = new Set(tips);
  for (const id of reached) for (const parent of past.get(id)?.parents ?? []) reached.add(parent);
  return new Map([...past].filter(([id]) => reached.has(id)));
}
