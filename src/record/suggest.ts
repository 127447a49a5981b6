import { distance } from 'fastest-levenshtein';

/** " Did you mean X?" for the choice that `typed` is likely a slip for, or "" when none is near. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  const word = typed.slice(0, 40).toLowerCase();
  const isStart = (choice: string): boolean => word.length > 2 && (choice.startsWith(word) || word.startsWith(choice));
  const [best] = choices
    .map((choice) => ({ choice, gap: isStart(choice) ? 1 : distance(word, choice) }))
    .sort((a, b) => a.gap - b.gap);
  return best && best.gap <= Math.max(2, word.length / 3) ? ` Did you mean ${best.choice}?` : '';
}
