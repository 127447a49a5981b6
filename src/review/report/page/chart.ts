// Activity over time: a bar for each day, week, month or year. Choosing one filters by its period.
import { amount, button, date, el } from './dom.ts';
import { DAY, type Kind, kindOf, type Query, type Step } from './model.ts';

const MAX_BARS = 40;
const KINDS: [Kind, string][] = [
  ['change', 'change'],
  ['verdict', 'verdict'],
  ['supersede', 're-opening'],
];

/** Numbers the periods of a length, and says when each starts. */
interface Scale {
  name: string;
  indexOf(time: number): number;
  startOf(index: number): number;
}

/** 1970 began three days after a Monday. */
const days = (name: string, length: number): Scale => ({
  name,
  indexOf: (time) => Math.floor((time / DAY + 3) / length),
  startOf: (index) => (index * length - 3) * DAY,
});

const months = (name: string, length: number): Scale => ({
  name,
  indexOf(time) {
    const moment = new Date(time);
    return Math.floor(((moment.getUTCFullYear() - 1970) * 12 + moment.getUTCMonth()) / length);
  },
  startOf: (index) => Date.UTC(1970, index * length),
});

const LONGEST = months('250 years', 3000);
const SCALES = [
  days('day', 1),
  days('week', 7),
  months('month', 1),
  months('quarter', 3),
  months('year', 12),
  months('decade', 120),
];

export interface Chart {
  element: HTMLElement;
  showPeriod(query: Query): void;
}

/** `events` are newest first. */
export function chart(events: Step[], choose: (period: Pick<Query, 'from' | 'to'>) => void): Chart {
  const dated = events.filter((event) => event.time > 0);
  const [newest, oldest] = [dated[0]?.time ?? 0, dated.at(-1)?.time ?? 0];
  if (!newest) return { element: el('p', 'quiet', 'No dated events.'), showPeriod() {} };
  const scale = SCALES.find(({ indexOf }) => indexOf(newest) - indexOf(oldest) < MAX_BARS) ?? LONGEST;
  const first = scale.indexOf(oldest);
  const periods = Array.from({ length: scale.indexOf(newest) - first + 1 }, (_, at) => ({
    from: date(scale.startOf(first + at)),
    to: date(scale.startOf(first + at + 1) - DAY),
    counts: { change: 0, verdict: 0, supersede: 0 },
  }));
  for (const event of dated) (periods[scale.indexOf(event.time) - first] as Period).counts[kindOf(event)]++;
  const peak = Math.max(...periods.map(({ counts }) => counts.change + counts.verdict + counts.supersede));
  const bars = periods.map((period) => bar(period, peak, choose));
  const legend = KINDS.map(([kind, name]) => el('span', kind, `${name}s`));
  return {
    element: el(
      'div',
      {},
      el('p', 'quiet', `By ${scale.name}; the busiest has ${amount(peak, 'event')}`),
      toolbar(bars),
      el('p', 'axis', el('span', {}, date(oldest)), el('span', {}, date(newest))),
      el('p', 'legend', ...legend),
    ),
    showPeriod(query) {
      periods.forEach(({ from, to }, at) => {
        bars[at]?.setAttribute('aria-pressed', String(from === query.from && to === query.to));
      });
    },
  };
}

interface Period extends Pick<Query, 'from' | 'to'> {
  counts: Record<Kind, number>;
}

function bar({ from, to, counts }: Period, peak: number, choose: Parameters<typeof chart>[1]): HTMLButtonElement {
  const parts = KINDS.filter(([kind]) => counts[kind] > 0).map(([kind]) => {
    const part = el('span', kind);
    part.style.height = `${(100 * counts[kind]) / peak}%`;
    return part;
  });
  const element = button(
    '',
    () => choose(element.ariaPressed === 'true' ? { from: '', to: '' } : { from, to }),
    ...parts,
  );
  const told = KINDS.map(([kind, name]) => amount(counts[kind], name)).join(', ');
  element.title = `${from === to ? from : `${from} to ${to}`}: ${told}`;
  return element;
}

/** One stop for Tab; the arrow keys move between the bars. */
function toolbar(bars: HTMLButtonElement[]): HTMLElement {
  const rove = (to: number): void => {
    for (const [at, each] of bars.entries()) each.tabIndex = at === to ? 0 : -1;
  };
  rove(bars.length - 1);
  const onkeydown = (event: KeyboardEvent): void => {
    const at = bars.indexOf(event.target as HTMLButtonElement);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key];
    if (to === undefined || !bars[to]) return;
    event.preventDefault();
    rove(to);
    bars[to].focus();
  };
  return el('div', { className: 'bars', role: 'toolbar', ariaLabel: 'Filter by period', onkeydown }, ...bars);
}
