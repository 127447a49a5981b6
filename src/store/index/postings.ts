// A table from keys to lists of values, laid out so that a lookup reads two or three pages:
//
//   shift, key count | directory: for each bucket (key >>> shift), its first key | (key, first value) pairs | values
//
// The directory and the pairs each end with one more entry that closes the last.
import type { Key } from '../../record/keys.ts';
import type { Words } from './cache.ts';

const HEADER = 2;
const KEY_BITS = 31;
const KEYS_PER_BUCKET = 8;
const DIGIT_BITS = 11;

/** Where a key's values lie among the words. */
export interface Range {
  start: number;
  end: number;
}

export function lookUp(words: Words, key: Key): Range {
  const shift = words.at(0);
  const pairs = HEADER + 2 ** (KEY_BITS - shift) + 1;
  const bucket = HEADER + (key >>> shift);
  for (let at = words.at(bucket), end = words.at(bucket + 1); at < end; at++) {
    if (words.at(pairs + 2 * at) === key)
      return { start: words.at(pairs + 2 * at + 1), end: words.at(pairs + 2 * at + 3) };
  }
  return { start: 0, end: 0 };
}

/** Lays out `keys[i] → values[i]`. A key's values keep their order, less immediate repeats. Both arrays are overwritten. */
export function buildPostings(unsortedKeys: Uint32Array, unsortedValues: Uint32Array): Uint32Array {
  const [keys, values] = sortByKey(unsortedKeys, unsortedValues);
  let keyCount = 0;
  for (let at = 0; at < keys.length; at++) if (keys[at] !== keys[at - 1]) keyCount++;
  const shift = KEY_BITS - Math.ceil(Math.log2(1 + keyCount / KEYS_PER_BUCKET));
  const pairs = HEADER + 2 ** (KEY_BITS - shift) + 1;
  let next = pairs + 2 * (keyCount + 1);
  const words = new Uint32Array(next + keys.length);
  words.set([shift, keyCount]);
  let bucket = 0;
  for (let at = 0, keyIndex = 0, previous = -1; at < keys.length; at++) {
    const key = keys[at] as number;
    if (key !== previous) {
      while (bucket <= key >>> shift) words[HEADER + bucket++] = keyIndex;
      words[pairs + 2 * keyIndex] = key;
      words[pairs + 2 * keyIndex++ + 1] = next;
    } else if (values[at] === values[at - 1]) continue;
    words[next++] = values[at] as number;
    previous = key;
  }
  words.fill(keyCount, HEADER + bucket, pairs);
  words[pairs + 2 * keyCount + 1] = next;
  return words;
}

/** A stable radix sort. */
function sortByKey(keys: Uint32Array, values: Uint32Array): [Uint32Array, Uint32Array] {
  let from: [Uint32Array, Uint32Array] = [keys, values];
  let to: [Uint32Array, Uint32Array] = [new Uint32Array(keys.length), new Uint32Array(keys.length)];
  // Each pass walks every possible digit, so a short list takes short digits.
  const bits = keys.length < 2 ** DIGIT_BITS ? 8 : DIGIT_BITS;
  for (let shift = 0; shift < KEY_BITS; shift += bits) {
    sortByDigit(...from, ...to, shift, 2 ** bits - 1);
    [from, to] = [to, from];
  }
  return from;
}

function sortByDigit(
  keys: Uint32Array,
  values: Uint32Array,
  toKeys: Uint32Array,
  toValues: Uint32Array,
  shift: number,
  mask: number,
): void {
  const starts = new Uint32Array(mask + 2);
  for (let at = 0; at < keys.length; at++) (starts[(((keys[at] as number) >>> shift) & mask) + 1] as number)++;
  for (let digit = 0; digit < mask; digit++) (starts[digit + 1] as number) += starts[digit] as number;
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at] as number;
    const slot = (starts[(key >>> shift) & mask] as number)++;
    toKeys[slot] = key;
    toValues[slot] = values[at] as number;
  }
}
