// Meeting a word that names none of the choices.
import { distance } from 'fastest-levenshtein';
import { quoteInput } from '../common/wording.ts';
import { SelvedgeError } from './error.ts';

/** " Did you mean X?" for the choice that `typed` is likely a slip for, or "" when none is near. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  const word = typed.slice(0, 40).toLowerCase();
  const isStart = (choice: string): boolean => word.length > 2 && (choice.startsWith(word) || word.startsWith(choice));
  const [best] = choices
    .map((choice) => ({ choice, gap: isStart(choice) ? 1 : distance(word, choice) }))
    .sort((a, b) => a.gap - b.gap);
  return best && best.gap <= Math.max(2, word.length / 3) ? ` Did you mean ${best.choice}?` : '';
}

/** The choice that `typed` names, whatever its case. Throws if it names none. `what` is the word for a choice. */
export function parseChoice<Choice extends string>(what: string, typed: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((known) => known === typed.trim().toLowerCase());
  if (choice) return choice;
  throw new SelvedgeError(
    'bad_input',
    `Unknown ${what} ${quoteInput(typed, 40)}.${didYouMean(typed, choices)} Use one of: ${choices.join(', ')}.`,
  );
}
