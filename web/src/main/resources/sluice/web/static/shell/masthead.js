// The bar above every page: the cluster's name, the sections, and whether the page is live.
import { SECTIONS } from '../pages/pages.js';
import { confirm } from '../parts/dialogs.js';
import { icon } from '../parts/icons.js';
import { logOut } from './api.js';
import { h, render } from './dom.js';
import { link } from './route.js';
import { toggleTheme } from './theme.js';

const state = { section: '', cluster: null, live: true };

export function showMasthead(changes) {
  const { section, cluster, live } = Object.assign(state, changes);
  render(
    document.getElementById('masthead'),
    h(
      'div.bar',
      h('span.brand', h('img', { src: 'icon.svg', alt: '' }), h('span', cluster?.name ?? 'Sluice')),
      h(
        'nav',
        { 'aria-label': 'Sections' },
        SECTIONS.map(({ path, name }) =>
          h('a', { href: link(path), 'aria-current': path === section && 'page' }, name),
        ),
      ),
      h(
        'span.session',
        cluster && h('span.pulse', { class: live ? 'live' : 'lost' }, live ? 'Live' : 'Offline'),
        cluster && h('a.me', { href: link('jobs', { user: cluster.user }), title: 'Your jobs' }, cluster.user),
        tool('theme', 'Switch between light and dark', toggleTheme),
        cluster && tool('leave', 'Log out', askToLogOut),
      ),
    ),
  );
}

function tool(name, label, onclick) {
  return h('button.quiet', { onclick, title: label, 'aria-label': label }, icon(name));
}

function askToLogOut() {
  confirm(
    {
      question: 'Log out?',
      consequence: 'To come back you will need a new link from “sluice dashboard”.',
      yes: 'Log out',
    },
    async () => {
      await logOut();
      location.reload();
    },
  );
}
