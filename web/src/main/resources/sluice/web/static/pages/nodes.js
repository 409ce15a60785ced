// The map of the nodes, and a card for each.
import { empty } from '../parts/blank.js';
import { choice, filterBar, pager, searchBox, tabs } from '../parts/filters.js';
import { card, heading } from '../parts/layout.js';
import { RESOURCES } from '../parts/meter.js';
import { nodeCard } from '../parts/node-card.js';
import { nodeMap } from '../parts/node-map.js';
import { get } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { link, linkWith } from '../shell/route.js';

/** Fewer nodes than this are taken in at a glance from their cards. */
const MAPPED_FROM = 9;

export const nodes = {
  title: () => 'Nodes',
  load: ({ filters: { resource, ...filters } }, signal) => get('dashboard/nodes', filters, signal),
  view({ counts: { busy, idle, off, out }, partitions, map, cards, page }, { filters }) {
    const resource = RESOURCES.find(({ key }) => key === filters.resource) ?? RESOURCES[0];
    return [
      heading(
        'Nodes',
        tabs('condition', 'Conditions', [
          { value: '', name: 'All', count: busy + idle + off + out },
          { value: 'busy', name: 'Busy', count: busy },
          { value: 'idle', name: 'Idle', count: idle },
          { value: 'out', name: 'Out of service', count: out },
          ...(off ? [{ value: 'off', name: 'Powered down', count: off }] : []),
        ]),
      ),
      filterBar(searchBox('Search by name, host list or feature'), choice('partition', partitions)),
      page.total >= MAPPED_FROM &&
        card(
          'Map',
          tabs(
            'resource',
            'Resources',
            RESOURCES.map(({ key, name }) => ({ value: key, name })),
          ),
          h(
            'div.padded',
            nodeMap(map, resource, offset => linkWith({ offset })),
          ),
        ),
      cards.length > 0
        ? h(
            'ul.node-grid',
            cards.map(node => nodeCard(node)),
          )
        : h('div.card', empty('No node matches', h('a', { href: link('nodes') }, 'Clear the filters'))),
      pager(page, cards.length),
    ];
  },
};
