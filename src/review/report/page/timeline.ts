// One entity's card: its state, and its events from the first attempt to the last word.
import type { ReportReview, State } from '../data.ts';
import { amount, button, type Child, date, el, marked } from './dom.ts';
import { type Entity, kindOf, type Match, type Step, storyAround } from './model.ts';

const FIRST_STEPS = 4;
const MORE_STEPS = 100;
const FIRST_NAMES = 6;
const LONG_REASON = 420;

const STATES: Record<State, string> = {
  active: 'in use',
  removed: 'removed',
  reverted: 'reverted',
  rejected: 'rejected',
  reopened: 're-opened',
};

const VERBS = new Map(
  Object.entries({
    add: 'added',
    remove: 'removed',
    modify: 'modified',
    rename: 'renamed',
    retype: 'retyped',
    create: 'created',
    delete: 'deleted',
    index_add: 'indexed',
    index_remove: 'unindexed',
    migrate: 'migrated',
    revert: 'reverted',
    reject: 'rejected',
    supersede: 're-opened',
  }),
);

export interface Context {
  words: string[];
  /** Shows the entity with this path. */
  goTo(path: string): void;
}

export const waited = ({ flag, days }: ReportReview): string =>
  days > 0 ? `${flag} for ${amount(days, 'day')}` : flag;

/** `alike` are other entities with the very same story. */
export function card(match: Match, alike: Entity[], context: Context): HTMLElement {
  const { entity } = match;
  const list = el('ol', { className: 'steps', tabIndex: -1 });
  let count = FIRST_STEPS;
  const more = button('link more', () => {
    count += MORE_STEPS;
    draw();
    if (more.hidden) list.focus({ preventScroll: true });
  });
  const matching = new Set(match.steps);
  function draw(): void {
    const shown = mostTelling(match, count);
    const steps = entity.steps.filter((step) => shown.has(step)).reverse();
    list.replaceChildren(...steps.map((step) => stepItem(step, matching.has(step), context)));
    more.hidden = steps.length === entity.steps.length;
    more.textContent = `Show more of its ${amount(entity.steps.length, 'event')}`;
  }
  draw();
  const title = el('h3', {}, ...marked(entity.path, context.words));
  const heading = el('header', {}, title, el('span', `badge ${entity.state}`, STATES[entity.state]));
  return el(
    'article',
    { className: 'card', tabIndex: -1 },
    heading,
    alike.length > 0 && alsoOn(alike, context),
    list,
    more,
  );
}

/** About `count` steps, in whole stories: the newest match, then those that need review or stand. */
function mostTelling({ entity, steps }: Match, count: number): Set<Step> {
  const weight = (step: Step): number => (step.review ? 3 : step.stands ? 2 : Number(kindOf(step) !== 'change'));
  const others = count > FIRST_STEPS || entity.steps.length <= count ? entity.steps : [];
  const shown = new Set<Step>();
  for (const step of [...steps.slice(0, 1), ...steps.toSorted((a, b) => weight(b) - weight(a)), ...others]) {
    if (shown.size >= count) break;
    for (const part of storyAround(step)) shown.add(part);
  }
  return shown;
}

function alsoOn(alike: Entity[], { goTo, words }: Context): HTMLElement {
  const link = ({ path }: Entity): HTMLElement => button('link path', () => goTo(path), ...marked(path, words));
  const line = el('p', 'also', 'also on', ...alike.slice(0, FIRST_NAMES).map(link));
  const rest = button('link', () => {
    const links = alike.slice(FIRST_NAMES).map(link);
    rest.remove();
    for (const added of links) line.append(added);
    links[0]?.focus();
  });
  rest.textContent = `and ${alike.length - FIRST_NAMES} more`;
  if (alike.length > FIRST_NAMES) line.append(rest);
  return line;
}

function stepItem(step: Step, isMatch: boolean, { words, goTo }: Context): HTMLElement {
  const { review, renamedFrom } = step;
  const kind = kindOf(step);
  const verb = step.closer && kind === 'change' ? 'tried' : (VERBS.get(step.type) ?? step.type);
  const commit = step.commit && `commit\u00a0${step.commit.replace(/^([\da-f]{7})[\da-f]+$/, '$1')}`;
  const about = [date(step.time), step.agent, step.id.slice(0, 8), commit].filter(Boolean).join(' · ');
  return el(
    'li',
    `step ${kind}${isMatch ? '' : ' aside'}`,
    el(
      'p',
      'about',
      el('strong', {}, verb),
      kind === 'verdict' && el('span', 'tag', step.stands ? 'stands' : 'lifted'),
      el('span', {}, ...marked(about, words)),
      ...(step.marks ?? []).map((mark) => el('span', 'tag alert', mark)),
    ),
    step.why && reason(step.why.replace(/\n[\t\r ]*(?=\n)/g, ''), words),
    ...(step.facts ?? []).map(([name, value]) => fact(name, ...marked(value, words))),
    renamedFrom &&
      fact(
        'renamed from',
        button('link path', () => goTo(renamedFrom), renamedFrom),
      ),
    review && el('p', 'due', el('strong', {}, waited(review)), ' ', review.reason),
    particulars(step, words),
  );
}

const fact = (name: string, ...value: Child[]): HTMLElement => el('p', 'fact', el('span', {}, name), ' ', ...value);

const holdsAny = (text: string, words: string[]): boolean => words.some((word) => text.toLowerCase().includes(word));

/** A long reason is cut, unless the rest holds what is sought. */
function reason(text: string, words: string[]): HTMLElement {
  const whole = el('p', { className: 'why', tabIndex: -1 }, ...marked(text.trim(), words));
  const end = text.lastIndexOf(' ', LONG_REASON - 80);
  const start = text.slice(0, end > 0 ? end : LONG_REASON);
  if (text.length <= LONG_REASON || holdsAny(text.slice(start.length), words)) return whole;
  const expand = (): void => {
    short.replaceWith(whole);
    whole.focus({ preventScroll: true });
  };
  const short = el('p', 'why', ...marked(start.trim(), words), '… ', button('link', expand, 'Read on'));
  return short;
}

/** Folded, unless it holds what is sought. */
function particulars({ changeset, project, diff }: Step, words: string[]): Child {
  const given = Object.entries({ changeset, project, diff }).filter((pair): pair is [string, string] =>
    Boolean(pair[1]),
  );
  if (given.length === 0) return undefined;
  const tone = (line: string): string => (line[0] === '+' ? 'plus' : line[0] === '-' ? 'minus' : '');
  const lines = (text: string): Child[] =>
    text.split('\n').map((line) => el('span', tone(line), ...marked(`${line}\n`, words)));
  return el(
    'details',
    { open: given.some(([, text]) => holdsAny(text, words)) },
    el('summary', {}, given.map(([name]) => name).join(', ')),
    ...given.map(([name, text]) =>
      name === 'diff' ? el('pre', {}, ...lines(text)) : fact(name, ...marked(text, words)),
    ),
  );
}
