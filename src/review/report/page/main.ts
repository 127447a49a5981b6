// The report's page: builds itself from the JSON beside it, and draws the results again whenever the query changes.
import type { ReportData } from '../data.ts';
import { chart } from './chart.ts';
import { controls } from './controls.ts';
import { amount, button, el, panel, visible } from './dom.ts';
import { countEvents, NO_QUERY, type Query, search, toModel, wordsOf } from './model.ts';
import { chainPanel, masthead, reviewPanel, totals } from './overview.ts';
import { resultList } from './results.ts';

function readData(): ReportData {
  const blocks = (kind: string) =>
    [...document.querySelectorAll(`script.${kind}`)].flatMap((block) => JSON.parse(block.textContent));
  return { ...blocks('summary')[0], events: blocks('events') };
}

function queryInAddress(): Query {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.keys(NO_QUERY).map((name) => [name, given.get(name) ?? ''])) as Query;
}

const model = toModel(readData());
let query = queryInAddress();
let pendingFrame = 0;

const filters = controls(model, (part) => change(part));
const activity = chart(model.events, (period) => change(period));
const count = el('span', { role: 'status', tabIndex: -1 });
const clear = button('link', () => go(NO_QUERY), 'Clear');
const results = el('div');

const givenParts = (): [string, string][] => Object.entries(query).filter(([, value]) => value);
const address = (): string => `#${new URLSearchParams(givenParts())}`;

/** Keys that come faster than frames cost one search. */
function change(part: Partial<Query>): void {
  query = { ...query, ...part };
  cancelAnimationFrame(pendingFrame);
  pendingFrame = requestAnimationFrame(() => {
    draw();
    history.replaceState(null, '', address());
  });
}

/** A step that the browser's Back undoes. */
function go(next: Query): void {
  query = next;
  history.pushState(null, '', address());
  draw();
  count.focus();
}

function draw(): void {
  const matches = search(model, query);
  const events = countEvents(matches);
  const nothing = model.events.length === 0 ? 'Nothing is recorded yet.' : 'Nothing matches.';
  count.textContent =
    matches.length === 0 ? nothing : `${amount(events, 'event')} on ${amount(matches.length, 'entity', 'entities')}`;
  clear.hidden = givenParts().length === 0;
  filters.show(query);
  activity.showPeriod(query);
  results.replaceChildren(resultList(matches, { words: wordsOf(query), goTo: (q) => go({ ...NO_QUERY, q }) }));
}

addEventListener('popstate', () => {
  query = queryInAddress();
  draw();
});

document.title = `Decisions in ${visible(model.name)}`;
document.body.replaceChildren(
  masthead(model),
  totals(model, go),
  el('aside', {}, reviewPanel(model, go), panel('activity', 'Activity', activity.element), chainPanel(model)),
  el('main', {}, el('h2', 'unseen', 'Entities'), filters.element, el('p', 'count', count, clear), results),
);
draw();
