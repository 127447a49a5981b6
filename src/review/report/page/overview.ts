// The parts of the page that no search changes: the heading, the totals, the review queue and the chain.
import { amount, button, date, el, number, panel } from './dom.ts';
import { entityOf, type Model, NO_QUERY, type Query } from './model.ts';
import { waited } from './timeline.ts';

const FIRST_REVIEWS = 5;

/** Starts a new search, and moves to its results. */
type Go = (query: Query) => void;

export function masthead({ name, revision, made, warnings }: Model): HTMLElement {
  const about = [revision, `as of ${date(made)}`].filter(Boolean).join(' · ');
  return el(
    'header',
    'masthead',
    el('p', 'brand', 'Selvedge'),
    el('h1', {}, `Decisions in ${name}`),
    el('p', 'quiet', about),
    ...warnings.map((warning) => el('p', 'due', warning)),
  );
}

export function totals({ events, entities, reviewTotal, isIntact, records }: Model, go: Go): HTMLElement {
  const standing = events.filter((event) => event.stands).length;
  const tile = (tone: string, figure: string, label: string, action: () => void): HTMLElement =>
    button(`tile ${tone}`, action, el('strong', {}, figure), ' ', el('span', {}, label));
  const view = (name: string) => () => go({ ...NO_QUERY, view: name });
  const toChain = (): void => document.querySelector<HTMLElement>('#chain summary')?.focus();
  const onEntities = `${events.length === 1 ? 'event' : 'events'} on ${amount(entities.length, 'entity', 'entities')}`;
  return el(
    'nav',
    { className: 'tiles', ariaLabel: 'Totals' },
    tile('', number(events.length), onEntities, view('')),
    tile('', number(standing), standing === 1 ? 'verdict stands' : 'verdicts stand', view('standing')),
    tile(reviewTotal > 0 ? 'WARN' : '', number(reviewTotal), 'to review', view('review')),
    tile(isIntact ? 'PASS' : 'FAIL', isIntact ? 'Intact' : 'Broken', `chain of ${amount(records, 'record')}`, toChain),
  );
}

export function reviewPanel(model: Model, go: Go): HTMLElement {
  const { review, reviewTotal } = model;
  const items = review.slice(0, FIRST_REVIEWS).map((item) => {
    const step = model.byId.get(item.id);
    const path = step && entityOf(model, step).path;
    const link = path && button('link path', () => go({ ...NO_QUERY, q: path }), path);
    return el('li', {}, link, el('span', 'WARN', waited(item)));
  });
  const all = review.length < reviewTotal ? `the first ${number(review.length)} of` : 'all';
  return panel(
    'review',
    'Needs review',
    reviewTotal === 0 ? el('p', 'quiet', 'No decision needs review.') : el('ul', 'queue', ...items),
    reviewTotal > items.length &&
      button('link', () => go({ ...NO_QUERY, view: 'review' }), `Show ${all} ${number(reviewTotal)}`),
  );
}

export function chainPanel({ checks, isIntact }: Model): HTMLElement {
  const item = ({ status, detail }: Model['checks'][number]): HTMLElement =>
    el('li', {}, el('strong', status, status.toLowerCase()), el('span', {}, detail));
  const isTrouble = ({ status }: Model['checks'][number]): boolean => status === 'FAIL' || status === 'WARN';
  const troubles = checks.filter(isTrouble);
  const others = checks.filter((check) => !isTrouble(check));
  const verdict = isIntact
    ? 'The log passed selvedge verify when this page was made.'
    : 'The log failed selvedge verify.';
  const summary = el('summary', {}, amount(others.length, troubles.length > 0 ? 'other check' : 'check'));
  return panel(
    'chain',
    'Chain',
    el('p', isIntact ? 'quiet' : 'FAIL', verdict),
    el('ul', 'checks', ...troubles.map(item)),
    el('details', {}, summary, el('ul', 'checks', ...others.map(item))),
  );
}
