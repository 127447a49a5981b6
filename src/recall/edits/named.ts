// What a verdict without a diff rules out, read from its words: "Redis" in "Rejected Redis; the LRU is enough".
import type { Event } from '../../record/record.ts';
import { type Term, termsOf, wordsOf } from '../words/words.ts';
import { addedCode, codeOf, isDocument, withoutSentences } from './code.ts';
import type { Edit } from './edit.ts';

export interface Named {
  terms: Term[];
  /** Products and identifiers, any one of which is the thing. Plain words only describe it together. */
  isProper: boolean;
}

const CLAUSE_END =
  /[;:,.!?](?:\s|$)|[(\n—–]| -+ | (?=(?:because|since|as|so|but|when|after|which|due|for|in favou?r)\b)/i;
const REFUSAL =
  /(?:^no|^not|\b(?:reject(?:ed|ing)?|revert(?:ed|ing)?|tried|considered|dropped|removed|avoid|never|against|ruled out|rolled back|backed out|do not|don't|won't|will not))\s+(.+)/i;
const KEPT = /^(?:we(?:'ll| will)? )?(?:keep|kept|stay|stick|prefer|chose|use|using)\b/i;
const SUBJECT =
  /^(.+?)\s+(?:is|are|was|were|would|will|has|had|did|does|can|could|broke|made|adds|needs|puts|[a-z]{3,}ed|[a-z]{3,}ks|causes|makes|requires)\b/;
/** What follows these is what stays. */
const ALTERNATIVE = /\s(?:instead of|rather than|over|to replace)\s.*/i;
/** Stems that name a symptom, or any change at all: "Timeouts doubled", "Reverted the change". */
const GENERAL =
  'approach attempt build chang ci code commit deploy error idea latenc memori perform request test timeout user'.split(
    ' ',
  );
const FILLER = /^(?:(?:add|switch|mov|introduc|try|tri|stor|put|bring|keep|go|migrat)(?:e|ed|ing|ting)?\s+)/i;

/** Words of the file's own path name nothing: all of its code is about them. */
export function namedBy(verdict: Event, attempts: readonly Event[], path: string): Named {
  const clauses = clausesOf(verdict.reasoning);
  const refused = [...clauses, ...clausesOf(verdict.constraint)].flatMap((clause) => REFUSAL.exec(clause)?.[1] ?? []);
  const own = wordsOf(path);
  const namedIn = (phrase: string): Named | undefined => {
    const text = phrase.replace(ALTERNATIVE, '').replace(FILLER, '');
    const terms = termsOf(text).filter(({ word }) => !own.has(word) && !GENERAL.includes(word));
    // A capital that opens a sentence shows nothing.
    const capitals = (refused.includes(phrase) || text !== phrase ? text : text.replace(/^\w+/, '')).match(
      /\b[A-Z]\w+|`\w+/g,
    );
    const marked = new Set(capitals?.map((word) => word.replace('`', '').toLowerCase()));
    const proper = terms.filter((term) => term.parts.length > 0 || marked.has(term.text));
    if (proper.length > 0) return { terms: proper, isProper: true };
    return terms.length > 0 ? { terms, isProper: terms.length === 1 } : undefined;
  };
  for (const phrase of [
    ...refused.slice(0, 1),
    ...attempts.flatMap(({ reasoning }) => clausesOf(reasoning)[0] ?? []),
  ]) {
    const named = namedIn(phrase);
    if (named) return named;
  }
  const subject = SUBJECT.exec(clauses.find((clause) => !KEPT.test(clause)) ?? '')?.[1] ?? '';
  return namedIn(subject) ?? { terms: [], isProper: false };
}

/** The named words that an edit brings into the file's code, if they amount to the thing. */
export function namesAdded({ terms, isProper }: Named, edit: Edit): string[] {
  const inCode = (lines: readonly string[]): string => {
    const likely = lines.filter(mayHold(terms));
    return (isDocument(edit.path) ? likely : likely.map(withoutSentences)).join('\n');
  };
  const holding = (text: string): Term[] => {
    const words = wordsOf(text);
    const lower = text.toLowerCase();
    // Clients are often named after their product: ioredis, pymongo.
    const endsWord = (name: string): boolean =>
      name.length >= 5 &&
      lower
        .split(name)
        .slice(1)
        .some((next) => !/^[a-z]/.test(next));
    return terms.filter((term) => words.has(term.word) || (isProper && endsWord(term.text)));
  };
  const added = holding(inCode(addedCode(edit)));
  if (added.length === 0 || (!isProper && 3 * added.length < 2 * terms.length)) return [];
  const present = holding(inCode(codeOf(edit.path, edit.before()).split('\n')));
  const fresh = added.filter((term) => !present.includes(term));
  return fresh.length === 0 ? [] : (isProper ? fresh : added).map(({ text }) => text);
}

/** Splitting a whole file into words is slow. A stem keeps all but its last letter, unless accents were folded. */
function mayHold(terms: readonly Term[]): (line: string) => boolean {
  const starts = terms.map(({ word }) => [...word.slice(0, Math.max(1, word.length - 1))].join('_*'));
  const pattern = new RegExp([...starts, '[^\\0-~]'].join('|'), 'i');
  return (line) => pattern.test(line);
}

const clausesOf = (text = ''): string[] =>
  text
    .slice(0, 1000)
    .replace(/^(rejected|reverted|tried):/i, '$1')
    .split(CLAUSE_END)
    .flatMap((clause) => clause.trim() || []);
