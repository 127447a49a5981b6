// The list of cards. Only a page of them is in the document at first, however many match.
import { amount, button, el } from './dom.ts';
import { type Entity, type Match, NOT_QUEUED } from './model.ts';
import { type Context, card } from './timeline.ts';

const CARDS_PER_PAGE = 25;
const MAX_SHARED_STEPS = 8;

interface Group {
  match: Match;
  alike: Entity[];
}

export function resultList(matches: Match[], context: Context): HTMLElement {
  const groups = grouped(matches);
  const cards = el('div', 'cards');
  const more = button('wide', () => addPage()?.focus());
  function addPage(): HTMLElement | undefined {
    const shown = cards.childElementCount;
    const page = groups.slice(shown, shown + CARDS_PER_PAGE).map(({ match, alike }) => card(match, alike, context));
    cards.append(...page);
    const left = groups.length - cards.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show more (${amount(left, 'timeline')} left)`;
    return page[0];
  }
  addPage();
  return el('div', {}, cards, more);
}

/** One commit that was reverted across ten files is told once. */
function grouped(matches: Match[]): Group[] {
  const groups = new Map<string | Entity, Group>();
  for (const match of matches) {
    const key = storyOf(match.entity) ?? match.entity;
    const group = groups.get(key);
    if (group) group.alike.push(match.entity);
    else groups.set(key, { match, alike: [] });
  }
  return [...groups.values()];
}

function storyOf({ steps, state, hasDecision, urgency }: Entity): string | undefined {
  const canShare = hasDecision && urgency === NOT_QUEUED && steps.length <= MAX_SHARED_STEPS;
  if (!canShare || steps.some((step) => !step.changeset || step.marks)) return undefined;
  return JSON.stringify([state, steps.map((step) => [step.type, step.changeset, step.why, step.stands, step.facts])]);
}
