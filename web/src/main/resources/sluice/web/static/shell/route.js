// The address says all that a page shows, as #/SECTION[/ID][?FILTERS], so that any view can be linked to.
import { search } from './api.js';

let listener;

export function current() {
  const { pathname, searchParams } = new URL(`page:${location.hash.replace(/^#\/*/, '/')}`);
  const [, section = '', id = ''] = pathname.split('/');
  return { section, id: decoded(id), filters: Object.fromEntries(searchParams) };
}

export function link(section, filters = {}, id = '') {
  return `#/${section}${id && `/${encodeURIComponent(id)}`}${search(filters)}`;
}

/** This page with other filters, from its first row unless they say otherwise. */
export function linkWith(changes) {
  const { section, id, filters } = current();
  return link(section, { ...filters, offset: null, ...changes }, id);
}

/** For typing, of which each key should not be a step for the Back button. */
export function replaceFilters(changes) {
  history.replaceState(null, '', linkWith(changes));
  listener(current());
}

export function onRoute(callback) {
  listener = callback;
  addEventListener('hashchange', () => listener(current()));
  listener(current());
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
