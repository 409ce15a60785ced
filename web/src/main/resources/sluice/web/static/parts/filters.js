// Controls that narrow a page. Each keeps its value in the address.
import { h } from '../shell/dom.js';
import { current, linkWith, replaceFilters } from '../shell/route.js';
import { number } from './format.js';

const TYPING_PAUSE_MS = 150;
let typing;

export function filterBar(...controls) {
  return h('div.filters', { role: 'search' }, controls);
}

export function searchBox(label) {
  return h('input', {
    type: 'search',
    name: 'q',
    placeholder: label,
    'aria-label': label,
    'aria-keyshortcuts': '/',
    autocomplete: 'off',
    spellcheck: 'false',
    '.value': current().filters.q ?? '',
    oninput: ({ target }) => {
      clearTimeout(typing);
      const q = target.value.trim();
      typing = setTimeout(() => target.isConnected && replaceFilters({ q }), TYPING_PAUSE_MS);
    },
  });
}

/** One of `values`, or any. */
export function choice(name, values) {
  const chosen = current().filters[name] ?? '';
  return h(
    'select',
    {
      name,
      'aria-label': `Filter by ${name}`,
      '.value': chosen,
      onchange: ({ target }) => location.assign(linkWith({ [name]: target.value })),
    },
    [...new Set(['', ...values, chosen])].map(value => h('option', { key: value, value }, value || `Any ${name}`)),
  );
}

/** Links of which one is current. An option is { value, name, count? }, and an empty value leaves the filter out. */
export function tabs(name, label, options, usual = options[0].value) {
  const chosen = current().filters[name] ?? usual;
  return h(
    'nav.tabs',
    { 'aria-label': label },
    options.map(option =>
      h(
        'a',
        { href: linkWith({ [name]: option.value }), 'aria-current': option.value === chosen && 'true' },
        option.name,
        option.count != null && h('span.count', number(option.count)),
      ),
    ),
  );
}

/** A filter that a link has set and that has no control of its own. */
export function chip(name) {
  const value = current().filters[name];
  return (
    value &&
    h(
      'a.button.chip',
      { href: linkWith({ [name]: null }), 'aria-label': `Remove the filter ${name}: ${value}` },
      `${name}: ${value}`,
      h('span', '×'),
    )
  );
}

/** `total` is null where counting would take long. */
export function pager({ offset, limit, total, more }, shown) {
  if (!offset && !more) return null;
  const step = (name, to, possible) =>
    h(
      'a.button',
      { href: linkWith({ offset: (possible ? to : offset) || null }), 'aria-disabled': !possible && 'true' },
      name,
    );
  return h(
    'nav.pager',
    { 'aria-label': 'Pages' },
    h(
      'span',
      shown > 0 && `${number(offset + 1)}–${number(offset + shown)}`,
      shown > 0 && total != null && ` of ${number(total)}`,
    ),
    step('Previous', Math.max(0, offset - limit), offset > 0),
    step('Next', offset + limit, more),
  );
}
