// The search box and the filters.
import { button, el } from './dom.ts';
import { type Model, type Query, VIEWS } from './model.ts';

export interface Controls {
  element: HTMLElement;
  show(query: Query): void;
}

export function controls({ events }: Model, change: (part: Partial<Query>) => void): Controls {
  const select = (all: string, values: (string | undefined)[]): HTMLSelectElement => {
    const element = el('select', {}, el('option', { value: '' }, all));
    for (const value of [...new Set(values)].sort()) if (value) element.append(el('option', { value }, value));
    return element;
  };
  const fields = {
    q: el('input', {
      type: 'search',
      placeholder: 'Search paths, reasons and diffs',
      ariaLabel: 'Search',
      spellcheck: false,
    }),
    agent: select(
      'Any',
      events.map((event) => event.agent),
    ),
    type: select(
      'Any',
      events.map((event) => event.type),
    ),
    from: el('input', { type: 'date' }),
    to: el('input', { type: 'date' }),
  };
  for (const [name, field] of Object.entries(fields)) field.oninput = () => change({ [name]: field.value });
  const views = Object.entries(VIEWS).map(([view, [label]]) =>
    Object.assign(
      button('', () => change({ view }), label),
      { value: view },
    ),
  );
  const labelled = Object.entries({ Agent: fields.agent, Type: fields.type, From: fields.from, To: fields.to });
  const filters = el(
    'div',
    { id: 'filters', hidden: true },
    ...labelled.map(([name, field]) => el('label', {}, name, field)),
  );
  const toggle = button('link', () => reveal(Boolean(filters.hidden)), 'Filters');
  function reveal(isOpen: boolean): void {
    filters.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
  }
  reveal(false);

  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    fields.q.select();
    fields.q.focus();
  });
  return {
    element: el(
      'div',
      { className: 'controls', role: 'search' },
      fields.q,
      el('div', 'row', el('div', { className: 'views', role: 'group', ariaLabel: 'Show' }, ...views), toggle),
      filters,
    ),
    show(query) {
      for (const [name, field] of Object.entries(fields)) {
        const value = query[name as keyof Query];
        // Setting it again would move the caret, and wipe a date that is half typed.
        if (field.value !== value) field.value = value;
      }
      for (const view of views) view.ariaPressed = String(view.value === query.view);
      if (query.agent || query.type || query.from || query.to) reveal(true);
    },
  };
}
