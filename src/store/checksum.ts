/** Tells words that have changed by accident. It is no defence against someone who knows the seed. */
export function checksum(words: Uint32Array, start: number, end: number, seed: number): number {
  let sum = seed | (1 << 30);
  for (let at = start; at < end; at++)
    sum = Math.imul(((sum << 13) | (sum >>> 19)) ^ (words[at] as number), 0x01000193);
  return sum >>> 0;
}
