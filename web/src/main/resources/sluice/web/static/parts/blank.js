// What stands in a page's place, or a list's, when there is nothing else to show.
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';

const HEADINGS = new Map([
  [400, 'That address is not right'],
  [403, 'You may not see this'],
  [404, 'Not found'],
]);

export function loading() {
  return h('p.blank', { role: 'status' }, 'Loading…');
}

export function empty(heading, ...advice) {
  return h('div.blank', h('p.lead', heading), advice.length > 0 && h('p', advice));
}

export function loggedOut() {
  return whole(
    'You are not logged in',
    h('p', 'Your login has expired, or this browser never had one. On the cluster, run'),
    h('pre.command', 'sluice dashboard'),
    h('p', 'and open the link that it prints.'),
  );
}

export function failed({ status, message }, retry) {
  const refusal = HEADINGS.get(status);
  return whole(
    refusal ?? 'This page could not be loaded',
    h('p', message),
    refusal ? wayHome() : h('button', { onclick: retry }, 'Try again'),
  );
}

export function noSuchPage() {
  return whole('There is no such page', wayHome());
}

function wayHome() {
  return h('a.button', { href: link('') }, 'Go to the overview');
}

function whole(heading, ...content) {
  return h('div.blank.whole', h('h1', heading), content);
}
