// Lists, maps and lazy sequences. Reads stop early, so nothing here consumes more than it must.

export function* filter<T>(items: Iterable<T>, test: (item: T) => boolean): Generator<T> {
  for (const item of items) if (test(item)) yield item;
}

export function take<T>(items: Iterable<T>, limit: number): T[] {
  const taken: T[] = [];
  if (limit > 0) for (const item of items) if (taken.push(item) >= limit) break;
  return taken;
}

export const first = <T>(items: Iterable<T>): T | undefined => take(items, 1)[0];

/** A Map or a WeakMap. */
interface Memory<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value for a key, made and stored if there is none. */
export function remember<K, V>(map: Memory<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/** A function that keeps its results, and forgets them all once it has `limit`, since a server lives long. */
export function memoized<K, V>(limit: number, make: (key: K) => V): (key: K) => V {
  const results = new Map<K, V>();
  return (key) => {
    const kept = results.get(key);
    if (kept !== undefined) return kept;
    if (results.size >= limit) results.clear();
    const made = make(key);
    results.set(key, made);
    return made;
  };
}

/** The items under each key, both in the order in which they come. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, T[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups as Map<K, [T, ...T[]]>;
}

/** The lines that are left when each of the others has cancelled one equal line. */
export function surplus(lines: readonly string[], others: readonly string[]): string[] {
  if (lines.length === 0 || others.length === 0) return [...lines];
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = counts.get(line);
    if (count) counts.set(line, count - 1);
    return !count;
  });
}

export function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}
