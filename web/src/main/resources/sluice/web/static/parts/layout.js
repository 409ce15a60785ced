// The frames that pages are made of.
import { h } from '../shell/dom.js';

export function heading(title, ...beside) {
  return h('div.heading', h('h1', title), beside);
}

/** `aside` stands at the end of the title's line. */
export function card(title, aside, ...content) {
  return h('section.card', { 'aria-label': title }, h('header', h('h2', title), aside), content);
}

/** A column is { name, cell(row), class?, head? }; `head` stands in for the plain name. */
export function table(kind, columns, rows, keyOf) {
  const shown = columns.filter(Boolean);
  return h(
    'table',
    { class: kind },
    h(
      'thead',
      h(
        'tr',
        shown.map(column =>
          h('th', { scope: 'col', class: column.class, 'aria-sort': column.sorted }, column.head ?? column.name),
        ),
      ),
    ),
    h(
      'tbody',
      rows.map(row =>
        h(
          'tr',
          { key: keyOf(row) },
          shown.map(column => h('td', { class: column.class }, column.cell(row))),
        ),
      ),
    ),
  );
}

/** Pairs of a name and a value. Those without a value are left out. */
export function facts(pairs) {
  return h(
    'dl.facts',
    pairs.map(
      ([name, value]) => value != null && value !== '' && value !== false && h('div', h('dt', name), h('dd', value)),
    ),
  );
}
